"""The steps of an answer's reasoning, in the vocabulary of a policy."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict

from rebut.documents.conversation import Conversation
from rebut.errors import InputError
from rebut.models.chat.client import Chat, Reply, Usage
from rebut.policy.policy import Policy
from rebut.policy.records import Kind
from rebut.readers.llm.claims import statement
from rebut.readers.llm.problems import Problems
from rebut.readers.llm.prompting import instructions, line, material
from rebut.readers.llm.quoting import Span, locate
from rebut.readers.llm.relevance import most_relevant
from rebut.readers.reader import Statement, Step
from rebut.readers.reasons import may_reason

_BUDGET = 16_000  # characters for the terms, and for the case


class StatementForm(BaseModel):
    model_config = ConfigDict(extra="forbid")

    quote: str
    states: str | None
    asserted: bool = True
    in_case: bool = False


class StepForm(BaseModel):
    model_config = ConfigDict(extra="forbid")

    premises: list[StatementForm] = []
    conclusion: StatementForm | None = None
    options: list[StatementForm] = []


class ReasoningForm(BaseModel):
    model_config = ConfigDict(extra="forbid")

    steps: list[StepForm]


def read_steps(chat: Chat, policy: Policy, case: Conversation, answer: str) -> Reply[tuple[Step, ...]]:
    """One call, or none for an English answer that has no connective of reasoning."""
    from rebut.language.english import is_foreign

    if not policy.rules or not (may_reason(answer) or is_foreign(answer)):
        return Reply((), Usage())
    terms = [
        line(name=term.name, kind=term.kind, meaning=term.meaning, unit=term.unit)
        for term in policy.vocabulary.values()
        if term.kind is not Kind.SWITCH
    ]
    shown = {
        "Terms": most_relevant(terms, answer, _BUDGET),
        "Case": case_lines(case, answer),
        "Answer": [line(text=answer)],
    }
    return chat.fill(
        instructions("steps"), material(shown), ReasoningForm, lambda form: _steps(form, policy, answer)
    )


def case_lines(case: Conversation, topic: str) -> list[str]:
    """The turns that give facts; of a very long case, those that bear most on the topic."""
    return most_relevant([line(asked=turn.asked, text=turn.text) for turn in case.evidence], topic, _BUDGET)


def _steps(form: ReasoningForm, policy: Policy, answer: str) -> tuple[Step, ...]:
    problems, steps = Problems(), []

    def read(each: StatementForm, taken: list[Span], *, asserted: bool = True) -> Statement:
        if not (span := locate(each.quote, answer, taken)):
            raise InputError(f"{each.quote!r} is not in the answer; copy its words exactly")
        literal = str(statement(each.states, policy)) if each.states else None
        return Statement(answer[slice(*span)], span, literal, asserted and each.asserted, each.in_case)

    for number, step in enumerate(form.steps):
        with problems.at(f"steps.{number}"):
            if bool(step.options) == bool(step.premises) or bool(step.premises) != bool(step.conclusion):
                raise InputError("give premises and a conclusion, or else only options")
            conclusion = read(step.conclusion, []) if step.conclusion else None
            premises = tuple(read(each, [conclusion.span] if conclusion else []) for each in step.premises)
            options = tuple(read(each, [], asserted=False) for each in step.options)
            spans = [each.span for each in (*premises, *options, conclusion) if each]
            start, end = min(spans)[0], max(end for _, end in spans)
            steps.append(Step(answer[start:end], (start, end), premises, conclusion, options))
    problems.raise_any()
    return tuple(sorted(steps, key=lambda each: each.span))
