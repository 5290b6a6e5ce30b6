"""What a form asks for, carried out on the policy."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from pydantic import BaseModel, ConfigDict

from rebut.authoring import review
from rebut.authoring.editing import conditions, exceptions, limits, outcomes, statements
from rebut.authoring.editing.conditions import Said
from rebut.documents.document import Quote
from rebut.errors import InputError, ProgramError
from rebut.policy.policy import Policy
from rebut.policy.records import Rule
from rebut.server.workbench.forms import item, passage_of
from rebut.server.workbench.outline import Outline


class Edit(BaseModel):
    """The fields of all the forms. A browser sends each as text."""

    model_config = ConfigDict(extra="forbid")

    kind: str
    rule: int | None = None
    row: int | None = None
    target: int | None = None  #: another row
    at: int | None = None  #: a condition or a limit of the rule
    part: int | None = None  #: one alternative of that condition
    name: str = ""
    outcome: str = ""
    words: str = ""
    denied: bool = False
    operator: str = "="
    value: str = ""
    text: str = ""

    @property
    def said(self) -> Said:
        return Said(self.words, self.denied, self.operator, self.value)

    @property
    def said_if_any(self) -> Said | None:
        return self.said if self.words.strip() or self.value.strip() else None


def carried_out(outline: Outline, edit: Edit) -> Policy:
    policy = outline.policy

    def rule() -> Rule:
        return item(policy.rules, edit.rule)

    def limit() -> limits.Limit:
        return item(limits.limits(policy, rule()), edit.at)

    changes: dict[str, Callable[[], Policy]] = {
        "add_condition": lambda: conditions.add_condition(policy, rule(), edit.said, beside=edit.at),
        "remove_condition": lambda: conditions.remove_condition(policy, rule(), edit.at or 0, part=edit.part),
        "limit": lambda: limits.change_limit(policy, limit(), edit.operator, edit.value),
        "add_exception": lambda: exceptions.add_exception(policy, rule(), edit.said),
        "except": lambda: _except(outline, edit),
        "write": lambda: outcomes.write_rule(
            policy, item(outline.rows, edit.row).sentence.quote, edit.outcome, edit.said_if_any
        ),
        "remove": lambda: statements.removed(policy, rule()),
        "reword": lambda: outcomes.reword(policy, edit.name, edit.words),
        "join": lambda: outcomes.join(policy, edit.name, edit.outcome, opposite=edit.denied),
        "split": lambda: outcomes.split(policy, rule(), edit.outcome),
        "review": lambda: review.accepted(policy, [rule()]),
        "settle": lambda: _settled(outline, edit),
        "code": lambda: _recoded(policy, rule(), edit.text),
    }
    if edit.kind not in changes:
        raise InputError(f"an edit is one of {', '.join(changes)}")
    try:
        return review.edited(policy, changes[edit.kind]())
    except ProgramError as error:
        raise InputError(error.problem) from None  # a form shows no line numbers


def _except(outline: Outline, edit: Edit) -> Policy:
    policy, row, other = outline.policy, item(outline.rows, edit.row), item(outline.rows, edit.target)
    if row is other:
        raise InputError("a sentence cannot be an exception to itself")
    targets = exceptions.main_rules(policy, other.rules or other.parts)
    if not targets:
        policy = outcomes.write_rule(policy, other.sentence.quote, other.sentence.text, None)
        targets = [policy.rules[-1]]
    return exceptions.make_exception(policy, row.sentence.quote, row.rules, targets, edit.said_if_any)


def _settled(outline: Outline, edit: Edit) -> Policy:
    """The rules of a changed sentence now quote it, and no longer leave claims unclear."""
    policy, row = outline.policy, item(outline.rows, edit.row)

    def current(quotes: tuple[Quote, ...]) -> tuple[Quote, ...]:
        others = (each for each in quotes if outline.home_of(each) is not row)
        return (*(() if row.is_gone else (row.sentence.quote,)), *others)

    rules = {rule: replace(rule, quotes=current(rule.quotes)) for rule in (*row.rules, *row.parts)}
    unread = tuple(each for each in policy.unread if each not in row.doubts)
    return review.accepted(replace(statements.with_changed(policy, rules), unread=unread), rules.values())


def _recoded(policy: Policy, rule: Rule, text: str) -> Policy:
    if not text.strip():
        return statements.removed(policy, rule)
    return statements.with_text(policy, {passage_of(policy, rule): text.strip()})
