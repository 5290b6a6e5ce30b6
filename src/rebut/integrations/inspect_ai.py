"""A scorer for Inspect."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from anyio import CapacityLimiter, to_thread
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState

from rebut.checking.checker import Checker
from rebut.checking.sources import Source
from rebut.integrations._gate import Allow, Gate

__all__ = ["confirmed"]

_AT_ONCE = 4


@scorer(metrics=[accuracy(), stderr()])  # type: ignore[untyped-decorator, unused-ignore]
def confirmed(source: Source | Checker | None = None, *, allow: Allow = (), **options: Any) -> Scorer:
    """Correct if the model's answer is confirmed, or undecided for reasons in `allow`.

    The case is the chat before that answer. A sample's metadata may hold `facts`, `as_of` and, if there is
    no `source` here, its own. A failure is raised, and so is the sample's error. `options` are `Checker`'s.
    """
    gate, threads = Gate(source, allow, options), CapacityLimiter(_AT_ONCE)

    async def score(state: TaskState, target: Target) -> Score:
        answer = state.output.completion
        if not answer.strip():  # the model's fault, and not a failure of the check
            return Score(value=INCORRECT, explanation="The answer is empty.")
        chat = _before_the_answer(state.messages)
        given = {name: state.metadata.get(name) for name in ("source", "facts", "as_of")}
        check = partial(gate.check, case=chat, answer=answer, place="metadata['source']", **given)
        report = await to_thread.run_sync(check, limiter=threads)
        passed, argument = gate.judge(report)
        return Score(
            value=CORRECT if passed else INCORRECT,
            answer=answer,
            explanation=argument,
            metadata={"report": report.to_dict()},
        )

    return score


def _before_the_answer(messages: Sequence[Any]) -> Sequence[Any]:
    """An agent submits through a tool, so the tool messages after its last turn hold its own answer."""
    for at, message in reversed(list(enumerate(messages))):
        if message.role == "assistant":
            return messages[:at]
        if message.role == "user":
            break
    return list(messages)
