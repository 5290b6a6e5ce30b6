"""The Report: a verdict, why it was reached, and all that is needed to reach it again."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar, cast

from rebut.deciding.verdict import Reason as Reason
from rebut.deciding.verdict import Verdict as Verdict
from rebut.deciding.weigh import Influence as Influence
from rebut.documents.document import Quote
from rebut.errors import InputError
from rebut.fallacies import Fallacy
from rebut.readers.reader import Skipped, Step, Tokens

_Value = TypeVar("_Value")
#: A fact's value as `facts=` takes it: yes or no, "30 days", "2026-03-04", several items, or unsure.
Written: TypeAlias = bool | str | tuple[str, ...] | None


class _Deferred(Generic[_Value]):
    """A field that may be given as a function, which is called when someone first looks at the field."""

    def __init__(self, *default: _Value) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, record: object, owner: type | None = None) -> _Value:
        if record is None and not self._default:
            raise AttributeError(self._name)
        value = self._default[0] if record is None else vars(record)[self._name]
        if callable(value):
            value = vars(record)[self._name] = value()
        return cast(_Value, value)

    def __set__(self, record: object, value: _Value | Callable[[], _Value]) -> None:
        vars(record)[self._name] = value


class Hallucination(StrEnum):
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"


@dataclass(frozen=True)
class Node:
    """One step of a claim's tree. It supports or attacks its parent, or is one of its premises."""

    kind: Literal["claim", "rule", "closing", "fact", "comparison", "calculation", "assumption", "missing"]
    text: str
    holds: bool | None  #: None while it is unsettled
    role: Literal["supports", "attacks", "premise"] | None = None
    literal: str | None = None
    rule: str | None = None  #: the rule's label in `program`
    weight: float | None = None
    defeat: Literal["proper", "blocking"] | None = None  #: how it defeats its parent, if it does
    quotes: tuple[Quote, ...] = ()
    children: tuple[Node, ...] = ()
    sentence: str | None = None  #: for a rule, the whole of it in English


@dataclass(frozen=True)
class Flip:
    """A smallest change of facts that gives the claim another verdict."""

    text: str
    facts: dict[str, Written]
    verdict: Verdict


@dataclass(frozen=True)
class ClaimReport:
    """The verdict on one claim of the answer."""

    text: str
    span: tuple[int, int]
    literal: str | None  #: None if the policy does not speak of the claim
    verdict: Verdict
    reason: Reason | None
    defeat_probability: float
    instead: str | None = None  #: the rival outcome or amount that is warranted
    quotes: tuple[Quote, ...] = ()  #: the source's sentences that decide it, the most decisive first
    questions: tuple[str, ...] = ()  #: in the order that settles the verdict soonest
    assumed: tuple[str, ...] = ()
    tree: Node | None = None
    arguments: tuple[Influence, ...] = ()
    if TYPE_CHECKING:
        flips: _Deferred[tuple[Flip, ...]] = _Deferred(())
    else:
        flips: tuple[Flip, ...] = _Deferred(())


@dataclass(frozen=True)
class Omission:
    """A duty that the source warrants for this case, and that the answer leaves out."""

    text: str
    literal: str
    quotes: tuple[Quote, ...] = ()


@dataclass(frozen=True)
class Disagreement:
    """A known fact, and what the case said instead."""

    predicate: str
    known: Written
    stated: Written
    quote: Quote | None = None


@dataclass(frozen=True)
class Model:
    name: str
    revision: str


@dataclass(frozen=True)
class Contest:
    """The verdict before a report was contested, and what was changed."""

    verdict: Verdict
    reason: Reason | None
    defeat_probability: float
    changes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Decision:
    """The part of a report that follows from its program alone."""

    verdict: Verdict
    reason: Reason | None
    defeat_probability: float
    hallucination: Hallucination | None
    claims: tuple[ClaimReport, ...]
    omitted: tuple[Omission, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Attempt(Decision):
    """One answer that an LLM gave to `ask`."""

    answer: str
    correction: str | None = None  #: the message that asks for a better one, if there is fault to find
    fallacies: tuple[Fallacy, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Report(Decision):
    """The result of a check."""

    format: Literal["rebut-report/1"] = "rebut-report/1"
    #: formal faults in the answer's order, then informal ones, surest first
    fallacies: tuple[Fallacy, ...] = ()
    steps: tuple[Step, ...] = ()  #: the answer's reasoning, from which the formal faults are proved
    step_facts: dict[str, Written] | None = None  #: what the case says of matters that only `steps` raise
    fallacies_error: str | None = None  #: why the search for fallacies is incomplete; the verdict stands
    skipped: tuple[Skipped, ...] = ()
    unread: tuple[Quote, ...] = ()
    answer: str = ""
    facts: dict[str, Written] | None = None  #: the known facts that were given
    disagreements: tuple[Disagreement, ...] = ()
    as_of: str | None = None
    reader: str = ""
    models: tuple[Model, ...] = ()
    tokens: Tokens | None = None
    rules_from_model: bool = False  #: there was no source: the rules are an LLM's own knowledge
    contests: tuple[Contest, ...] = ()  #: oldest first
    attempts: tuple[Attempt, ...] = ()  #: from `ask`: every answer, this one last
    question: str | None = None  #: from `ask`: what to ask the person, if a fact is missing
    unmatched: tuple[str, ...] = ()  #: paths that matched nothing, where a verdict waits on their facts
    if TYPE_CHECKING:
        program: _Deferred[str] = _Deferred()
    else:
        program: str = _Deferred()

    def passes(self, *, allow: str | tuple[str, ...] | list[str] = ()) -> bool:
        """For gates: whether the answer is confirmed, or undecided only for reasons in `allow`."""
        allowed = reasons(allow)
        if self.verdict is not Verdict.UNDECIDED:
            return self.verdict is Verdict.CONFIRMED
        return {self.reason, *(claim.reason for claim in self.claims if claim.reason)} <= allowed

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values, as `schema` describes them."""
        return {"format": self.format, **plain(self)}

    def _repr_html_(self) -> str:
        """What Jupyter shows."""
        from rebut.rendering.html.report import notebook_html

        return notebook_html(self)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the JSON, atomically."""
        from rebut.storage import write_atomically

        write_atomically(Path(path), self.to_json() + "\n")

    @staticmethod
    def from_dict(data: Any, *, place: str = "the report") -> Report:
        """The reverse of `to_dict`. `place` names the data in error messages."""
        from pydantic import ValidationError

        found = data.get("format") if isinstance(data, dict) else None
        if found != Report.format:
            raise InputError(
                f"{place}: its format is {found!r}, not {Report.format!r} as `check --json` writes"
            )
        try:
            report: Report = _adapter().validate_python(data)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{place}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
        return report

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Report:
        """Read a report that `save` or `rebut check --json` wrote."""
        from rebut.documents.files import read_text

        text = read_text(Path(path))
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: not JSON: {error}") from None
        return Report.from_dict(data, place=str(path))

    @staticmethod
    def schema() -> dict[str, Any]:
        """The JSON Schema of a report."""
        return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_adapter().json_schema()}


def reasons(names: str | tuple[str, ...] | list[str]) -> set[Reason]:
    """The reasons that a gate allows, from names that may be joined by commas."""
    joined = names if isinstance(names, str) else ",".join(names)
    wanted = [name.strip() for name in joined.split(",") if name.strip()]
    if unknown := [name for name in wanted if name not in list(Reason)]:
        raise InputError(f"unknown reason {unknown[0]!r}; choose from {', '.join(Reason)}")
    return set(map(Reason, wanted))


def plain(value: Any) -> Any:
    """Records as JSON values."""
    if isinstance(value, StrEnum):
        return value.value
    if isinstance(value, tuple | list):
        return [plain(each) for each in value]
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return value


@cache
def _adapter() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(Report)
