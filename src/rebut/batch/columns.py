"""Which of a file's columns holds the source, the case and the answer."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from rebut.errors import InputError

T = TypeVar("T")

#: Rebut's own name first, then those of RAGAS, DeepEval and LLM-AggreFact. An earlier name wins.
NAMES = {
    "id": ("id",),
    "source": ("source", "policy", "retrieved_contexts", "contexts", "retrieval_context", "context", "doc"),
    "case": ("case", "user_input", "question", "input", "messages", "conversations", "conversation"),
    "answer": ("answer", "response", "actual_output", "claim"),
    "facts": ("facts",),
    "records": ("records",),
    "as_of": ("as_of",),
}


def _key(name: object) -> str:
    """The same for "Actual Output", "actualOutput" and "actual_output"."""
    return re.sub(r"[\W_]+", "", str(name)[:200]).casefold()


class Columns:
    """`chosen` maps a field to the user's name for its column. An empty name leaves the field out."""

    def __init__(self, chosen: Mapping[str, str] | None = None) -> None:
        self.chosen = dict(chosen or {})
        if unknown := [field for field in self.chosen if field not in NAMES]:
            raise InputError(
                f"{unknown[0]!r} is not a field; write FIELD=COLUMN with one of {', '.join(NAMES)}"
            )
        taken = {_key(name) for name in self.chosen.values()}
        self._wanted = {
            field: [_key(n) for n in names if _key(n) not in taken] for field, names in NAMES.items()
        }
        self._wanted |= {field: [_key(name)] if name else [] for field, name in self.chosen.items()}

    def find(self, field: str, names: Iterable[Any]) -> list[str]:
        """The names that could be this field's column, the likeliest first."""
        keyed = [(_key(name), name) for name in names]
        if field in self.chosen and (
            exact := [name for _, name in keyed if name == self.chosen[field] != ""]
        ):
            return exact
        return [name for wanted in self._wanted[field] for key, name in keyed if key == wanted]

    def fit(self, names: Iterable[Any]) -> int:
        """How many fields these names give; none without an answer."""
        listed = list(names)
        return sum(bool(self.find(field, listed)) for field in NAMES) if self.find("answer", listed) else 0

    def header(self, file: str, candidates: Sequence[tuple[list[Any], T]]) -> tuple[list[Any], T]:
        """The row that is the header, of those at the top of a table."""
        if not any(str(cell).strip() for cells, _ in candidates for cell in cells):
            raise InputError(f"{file}: has no rows")
        best = max(candidates, key=lambda each: (self.fit(each[0]), sum(cell != "" for cell in each[0])))
        if not self.fit(best[0]):
            first = next((cells for cells, _ in candidates if sum(cell != "" for cell in cells) > 1), best[0])
            raise self.missing(file, "answer", first)
        for field in ("source", "case", "answer"):
            found = self.find(field, best[0])
            if len(found) > 1 and _key(found[0]) == _key(found[1]):
                raise InputError(f"{file}: two columns are named {found[0]!r}; rename one")
        return best

    def missing(self, file: str, field: str, names: Iterable[Any]) -> InputError:
        found = ", ".join(repr(str(name)[:40]) for name in list(names)[:30] if name != "")
        if self.chosen.get(field):
            return InputError(f"{file}: no column is named {self.chosen[field]!r}; it has {found}")
        other = ", or give one source for all rows with --source" if field == "source" else ""
        return InputError(
            f"{file}: no {field} column among {found}; name it with --column {field}=NAME{other}"
        )
