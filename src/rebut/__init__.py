"""Check an answer against a policy: confirmed, defeated or undecided."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rebut.batch.job import check_many
    from rebut.checking.asking import ask
    from rebut.checking.checker import Checker, check, compile
    from rebut.checking.contesting import contest
    from rebut.checking.correction import correction
    from rebut.checking.report import Report
    from rebut.documents.sources import read_documents
    from rebut.errors import InputError, RebutError
    from rebut.fallacies.finder import find_fallacies
    from rebut.policy.policy import Policy

# Each export loads on first use, so `import rebut` costs nothing.
_HOMES = {
    "Checker": "rebut.checking.checker",
    "InputError": "rebut.errors",
    "Policy": "rebut.policy.policy",
    "RebutError": "rebut.errors",
    "Report": "rebut.checking.report",
    "ask": "rebut.checking.asking",
    "check": "rebut.checking.checker",
    "check_many": "rebut.batch.job",
    "compile": "rebut.checking.checker",
    "contest": "rebut.checking.contesting",
    "correction": "rebut.checking.correction",
    "find_fallacies": "rebut.fallacies.finder",
    "read_documents": "rebut.documents.sources",
}

__all__ = [
    "Checker",
    "InputError",
    "Policy",
    "RebutError",
    "Report",
    "ask",
    "check",
    "check_many",
    "compile",
    "contest",
    "correction",
    "find_fallacies",
    "read_documents",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'rebut' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__]
