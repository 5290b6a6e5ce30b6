"""The forms with which a rule or a sentence is changed. `edits` carries out what they send."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from markupsafe import Markup

from rebut.authoring.editing.conditions import phrases
from rebut.authoring.editing.exceptions import exceptions_to, main_rules
from rebut.authoring.editing.limits import limits
from rebut.authoring.editing.outcomes import outcomes
from rebut.authoring.editing.statements import switch_in
from rebut.authoring.fixing import Fix
from rebut.errors import InputError
from rebut.policy import english, wording
from rebut.policy.formulas import COMPARATORS, Assignment, AtLeast, Condition
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Rule, Table
from rebut.rendering.html.pages import render
from rebut.server.workbench.outline import Outline
from rebut.server.workbench.rules import said

_Item = TypeVar("_Item")


def item(items: Sequence[_Item], at: int | None) -> _Item:
    if at is None or not 0 <= at < len(items):
        raise InputError("that is no longer in the policy; close this form and try again")
    return items[at]


def passage_of(policy: Policy, rule: Rule) -> int:
    """The place in the file of a rule, or of its table."""
    statements = enumerate(each.statement for each in policy.layout)
    return next(
        at for at, each in statements if each == rule or (isinstance(each, Table) and rule in each.rules)
    )


def rule_form(outline: Outline, at: int) -> Markup:
    policy = outline.policy
    rule, known = item(policy.rules, at), policy.vocabulary
    head = known[rule.head.predicate]
    return _render(
        "rule_form.html",
        policy,
        at=at,
        rule=rule,
        head=head,
        said=lambda each: said(each, policy),
        sentences=[row.sentence.text for row in outline.rows if rule in (*row.rules, *row.parts)],
        conditions=[
            (place, english.condition(each, known))
            for place, each in enumerate(rule.body)
            if not switch_in(each, policy)
        ],
        alternatives=lambda place: _alternatives(rule.body[place], policy),
        limits=[
            (known[each.bound.name], each.bound, isinstance(each.formula, Assignment))
            for each in limits(policy, rule)
        ],
        exceptions=[(policy.rules.index(each), each) for each in exceptions_to(policy, rule)],
        terms=[known[name] for name in (head.name, *rule.reads) if known[name].kind is not Kind.SWITCH],
        shares=sum(not each.denies for each in policy.rules_for(head.name)) > 1 and not rule.denies,
        code=policy.layout[passage_of(policy, rule)].text,
    )


def sentence_form(outline: Outline, at: int) -> Markup:
    return _render("sentence_form.html", outline.policy, at=at, row=item(outline.rows, at))


def exception_form(outline: Outline, at: int) -> Markup:
    policy, row = outline.policy, item(outline.rows, at)
    others = [
        (place, each)
        for place, each in enumerate(outline.rows)
        if each is not row and not each.is_gone and (each.rules or not each.sentence.is_title)
    ]
    before = [place for place, each in others if place < at and each.rules]
    return _render(
        "exception_form.html",
        policy,
        at=at,
        row=row,
        others=others,
        likeliest=before[-1] if before else at - 1,
        own=[
            wording.listed([english.condition(c, policy.vocabulary) for c in body])
            for rule in main_rules(policy, row.rules)
            if (body := [each for each in rule.body if not switch_in(each, policy)])
        ],
    )


def fix_form(old: Policy, found: Fix) -> Markup:
    before, after = ([said(rule, each) for rule in each.rules] for each in (old, found.policy))
    lost, gained = [e for e in before if e not in after], [e for e in after if e not in before]
    return render(__package__, "fix_form.html", lost=lost, gained=gained, diff=found.diff)


def _alternatives(condition: Condition, policy: Policy) -> list[str]:
    inside = condition.conditions if isinstance(condition, AtLeast) else ()
    return [english.condition(each, policy.vocabulary) for each in inside]


def _render(template: str, policy: Policy, **values: object) -> Markup:
    return render(
        __package__,
        template,
        phrases=phrases(policy),
        outcomes=outcomes(policy),
        comparators=COMPARATORS,
        relation=wording.relation,
        value=wording.value,
        **values,
    )
