"""The Rules tab: each rule in English beside its sentence, and what lint finds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from rebut.authoring.cases import parse_given
from rebut.authoring.editing.exceptions import exceptions_to
from rebut.authoring.findings import Fault, Finding
from rebut.authoring.lint import lint
from rebut.authoring.review import reviewed_rules
from rebut.documents.document import Document, Quote
from rebut.policy import english, wording
from rebut.policy.policy import Policy
from rebut.policy.records import Rule
from rebut.rendering.html.pages import render
from rebut.server.workbench.outline import Outline


@dataclass(frozen=True)
class Card:
    """One rule, as its owner reads it."""

    at: int
    label: str
    text: str
    is_reviewed: bool
    is_doubted: bool  #: its sentence has changed, which has to be settled first
    excepts: tuple[str, ...]  #: the rules that it is an exception to
    exceptions: tuple[str, ...]
    lost: tuple[Quote, ...]  #: quotes that are no sentence of the source


def rules_html(outline: Outline, *, has_llm: bool) -> Markup:
    policy, reviewed = outline.policy, reviewed_rules(outline.policy)
    doubted = {rule for row in outline.rows if row.doubts for rule in row.rules}
    below = {rule: exceptions_to(policy, rule) for rule in outline.rules}
    places = {rule: at for at, rule in enumerate(policy.rules)}
    cards = {
        rule: Card(
            places[rule],
            rule.label,
            said(rule, policy),
            rule in reviewed and rule not in doubted,
            rule in doubted,
            tuple(said(other, policy) for other in outline.rules if rule in below[other]),
            tuple(said(each, policy) for each in below[rule]),
            tuple(each for each in rule.quotes if not outline.row_of(each)),
        )
        for rule in outline.rules
    }
    return render(__package__, "rules.html", outline=outline, cards=cards, has_llm=has_llm)


def lint_html(policy: Policy, documents: Sequence[Document]) -> Markup:
    """Lint would look on the disk for a source that it is not given, so it is told of no such source."""
    given = {each.name for each in documents}
    sources = tuple(each for each in policy.sources if each.name in given)
    found = lint(replace(policy, sources=sources), documents=documents if sources else ())
    shown = [each for each in found if each.kind is not Fault.UNREAD]  # those stand beside their sentences

    def involved(finding: Finding) -> list[tuple[int, str]]:
        rules = enumerate(policy.rules)
        own = (
            each
            for each in rules
            if each[1].label in finding.rules or policy.lines.get(each[1]) == finding.line
        )
        return [(at, said(rule, policy)) for at, rule in own]

    def example(finding: Finding) -> str:
        facts = parse_given(finding.given or "")
        return " ".join(wording.stated(name, value, policy.vocabulary) for name, value in facts.items())

    return render(__package__, "lint.html", findings=shown, involved=involved, example=example)


def said(rule: Rule, policy: Policy) -> str:
    own = policy.rules[policy.rules.index(rule)]
    return english.rule_sentence(own, policy) or str(rule.head)
