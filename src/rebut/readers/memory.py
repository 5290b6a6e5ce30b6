"""A bounded memory of results, so that one more turn of a conversation does not read the others again."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from threading import Lock
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")


class Memory(Generic[Key, Result]):
    """Unlike `lru_cache`, it works out all the missing results of a call in one batch."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: OrderedDict[Key, Result] = OrderedDict()
        self._lock = Lock()

    def recall(self, keys: Sequence[Key], work_out: Callable[[list[Key]], Iterable[Result]]) -> list[Result]:
        with self._lock:
            found = {key: self._kept[key] for key in keys if key in self._kept}
        if missing := [key for key in dict.fromkeys(keys) if key not in found]:
            found.update(zip(missing, work_out(missing), strict=True))
        with self._lock:
            for key, result in found.items():
                self._kept[key] = result
                self._kept.move_to_end(key)
            while len(self._kept) > self._size:
                self._kept.popitem(last=False)
        return [found[key] for key in keys]
