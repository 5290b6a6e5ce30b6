"""An assertion for promptfoo."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rebut.errors import InputError
from rebut.integrations._gate import Gate

__all__ = ["get_assert"]


def get_assert(output: str, context: Mapping[str, Any]) -> dict[str, Any]:
    """Pass if the output is confirmed, or undecided for reasons in the config's `allow`.

    The config's `policy` is the path of the source; without it, the variable `source` is its text. The
    variable `case` is the case, and `facts` and `as_of` are optional. Other config goes to `Checker`.
    """
    options, given = dict(context.get("config") or {}), context.get("vars") or {}
    policy, allow = options.pop("policy", None), options.pop("allow", ())
    if "case" not in given:
        raise InputError("the test has no variable named case; set it to '' if the answer needs none")
    if not policy and isinstance(given.get("source"), str) and _splits_lists(context):
        raise InputError(
            "promptfoo makes one test of each passage in a list, so `source` may lack its exceptions; "
            "add `options: {disableVarExpansion: true}` to defaultTest"
        )
    gate = Gate(Path(policy) if policy else None, allow, options)
    report = gate.check(
        case=given["case"],
        answer=output,
        place="the variable named source",
        **{name: given.get(name) for name in ("source", "facts", "as_of")},
    )
    passed, argument = gate.judge(report)
    return {"pass": passed, "score": float(passed), "reason": argument}


def _splits_lists(context: Mapping[str, Any]) -> bool:
    """Nothing in a test shows whether its variable was one text or an item of a list."""
    if os.environ.get("PROMPTFOO_DISABLE_VAR_EXPANSION", "").lower() in ("1", "true", "yes"):
        return False
    return "test" in context and not (context["test"].get("options") or {}).get("disableVarExpansion")
