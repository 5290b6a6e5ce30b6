"""One NLI model for all requests, which answers the questions of several in one call.

The model's result for an item does not depend on the rest of its call, so neither does a report.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, cached_property
from itertools import islice
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rebut.models.embedding import load_embedder
from rebut.models.nli import NLI, TokenStates, load_nli
from rebut.models.runtime import Floats
from rebut.readers.local import LocalReader
from rebut.readers.local.judges import Judges
from rebut.server.work import require_time

#: Gives one result for each item.
Step: TypeAlias = Callable[[Sequence[Any]], Sequence[Any]]

SHARE = 16  # items of one request in a round: a long source delays the others by no more than this


class _Share(NamedTuple):
    step: Step
    items: Sequence[Any]
    results: Future[Sequence[Any]]


class Batcher:
    """Runs steps on one thread, in rounds. Whatever arrives during a round makes up the next."""

    def __init__(self) -> None:
        self._waiting: SimpleQueue[_Share] = SimpleQueue()
        self._thread = ThreadPoolExecutor(1, "rebut-model")

    def run(self, step: Step, items: Sequence[Any]) -> list[Any]:
        results: list[Any] = []
        for start in range(0, len(items), SHARE):
            require_time()
            share = _Share(step, items[start : start + SHARE], Future())
            self._waiting.put(share)
            self._thread.submit(self._round)
            results += share.results.result()
        return results

    def _round(self) -> None:
        shares = [self._waiting.get() for _ in range(self._waiting.qsize())]
        for step in dict.fromkeys(share.step for share in shares):
            _run_together([share for share in shares if share.step == step])


def _run_together(shares: list[_Share]) -> None:
    try:
        results = iter(shares[0].step([item for share in shares for item in share.items]))
    except Exception as error:
        if len(shares) == 1:
            shares[0].results.set_exception(error)
        else:  # one request's bad input must not fail its neighbours
            for share in shares:
                _run_together([share])
    else:
        for share in shares:
            share.results.set_result(list(islice(results, len(share.items))))


class SharedNLI(NLI):
    def __init__(self, nli: NLI) -> None:
        vars(self).update(vars(nli))
        self._alone, self._batcher = nli, Batcher()

    def judge(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        return np.array(self._batcher.run(self._judgements, pairs), np.float32).reshape(-1, 3)

    def features(self, pairs: Sequence[tuple[str, str]]) -> tuple[Floats, Floats]:
        if not pairs:
            return self._alone.features(pairs)
        logits, vectors = zip(*self._batcher.run(self._features, pairs), strict=True)
        return np.stack(logits), np.stack(vectors)

    def states(self, items: Sequence[tuple[str, str]]) -> list[TokenStates]:
        return self._batcher.run(self._alone.states, items)

    def _judgements(self, pairs: Sequence[tuple[str, str]]) -> list[Floats]:
        return list(self._alone.judge(pairs))

    def _features(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[Floats, Floats]]:
        return list(zip(*self._alone.features(pairs), strict=True))


@cache
def shared_nli() -> NLI:
    return SharedNLI(load_nli())


class SharedReader(LocalReader):
    """The local reader, on the shared model."""

    @cached_property
    def _judge(self) -> Judges:
        return Judges(shared_nli(), load_embedder())

    def load(self) -> None:
        """Fetch and load the models now, so that no request waits for them."""
        self._judge.embed([])
