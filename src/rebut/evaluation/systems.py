"""What is measured: anything that gives a row a verdict. Rebut itself is one such system."""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Protocol

from pydantic import WithJsonSchema

from rebut.checking.checker import Checker
from rebut.checking.report import Report, Verdict
from rebut.errors import InputError
from rebut.evaluation.rows import Row
from rebut.policy.policy import Policy
from rebut.readers.reader import Reader
from rebut.storage import fingerprint

REBUT = "rebut"
_DECIDING_CODE = ("checking", "readers", "policy", "discourse", "language", "documents", "models", "logic")
_CHECKERS_KEPT = 256


@dataclass(frozen=True)
class Prediction:
    verdict: Verdict
    defeat_probability: float
    seconds: float = 0.0
    report: Annotated[Report, WithJsonSchema({"type": "object", "description": "A Report."})] | None = None


class System(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def versions(self) -> Mapping[str, str]:
        """All that a prediction depends on besides its row. Saved ones are reused only while it holds."""

    def predict(self, row: Row) -> Prediction: ...


class Rebut:
    """`policies` are ready-made ones by source id, and `options` go to each `Checker`."""

    name = REBUT

    def __init__(self, reader: Reader, policies: Mapping[str, Policy] | None = None, **options: Any) -> None:
        self._reader, self._policies, self._options = reader, policies or {}, options
        self._checker = lru_cache(_CHECKERS_KEPT)(self._new_checker)
        self._lock = threading.Lock()
        Checker(Policy(), reader=reader, **options)  # refuses a bad option once, not on every row
        self.versions = {
            "rebut": version("rebut"),
            "code": fingerprint(*_DECIDING_CODE),
            "reader": reader.name,
        }
        self.versions |= {name: str(value) for name, value in options.items()}
        if policies:
            texts = "".join(name + policies[name].to_text() for name in sorted(policies))
            self.versions["policies"] = hashlib.sha256(texts.encode(errors="replace")).hexdigest()[:16]

    def predict(self, row: Row) -> Prediction:
        with self._lock:
            checker = self._checker(row.source_id, row.source, row.policy, row.assume, row.require_complete)
        report = checker.check(case=row.case, answer=row.answer, facts=row.facts, as_of=row.as_of)
        return Prediction(report.verdict, report.defeat_probability, report=report)

    def _new_checker(self, source_id: str, source: str, policy: str | None, *settings: Any) -> Checker:
        own = zip(("assume", "require_complete"), settings, strict=True)
        options = self._options | {name: value for name, value in own if value is not None}
        given = Policy.parse(policy) if policy else source
        return Checker(self._policies.get(source_id, given), reader=self._reader, **options)


def ready_made(folder: Path, source_ids: set[str]) -> dict[str, Policy]:
    """The policies in `folder` that are named after one of the sources."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    found = {path.stem: Policy.load(path) for path in folder.glob("*.delp") if path.stem in source_ids}
    if not found:
        raise InputError(f"{folder}: no file is named after a row's policy_id, as {min(source_ids)}.delp is")
    return found
