"""Telling a parser's draft from rules that someone has edited or accepted.

A draft covers one sentence, and other sentences may limit it. So a reader still asks what each passage does
to a claim. Once an outcome's rules are changed, or its `@draft` line is deleted, they are obeyed as written.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import replace

from rebut.policy.formulas import Arithmetic, AtLeast, Comparison, Literal, Not, Quantified, Total, parts
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Predicate


def marked(policy: Policy) -> Policy:
    """The policy with every outcome marked as a draft."""
    predicates = (
        replace(each, draft=_checksum(policy, each.name)) if each.kind is Kind.OUTCOME else each
        for each in policy.predicates
    )
    return replace(policy, predicates=tuple(predicates))


def is_draft(policy: Policy, outcome: Predicate) -> bool:
    return bool(outcome.draft) and outcome.draft == _checksum(policy, outcome.name)


def _checksum(policy: Policy, outcome: str) -> str:
    return hashlib.sha256(repr([*_content(policy, outcome)]).encode(errors="replace")).hexdigest()[:8]


def _content(policy: Policy, outcome: str) -> Iterator[object]:
    """All that the outcome's verdict depends on. Names, labels and weights are left out."""
    places = {name: at for at, name in enumerate(policy.reach(outcome))}
    for name in places:
        each, rules = policy.vocabulary[name], policy.rules_for(name)
        yield each.kind.value, each.kind is Kind.SWITCH or each.meaning, each.closing.value, each.ask
        if each.of or each.options or each.path:
            yield (
                [policy.vocabulary[owner].meaning for owner in policy.lineage(name)],
                each.options,
                each.path,
            )
        for rule in rules:
            yield rule.is_exception, sum(rule.label in (p.stronger, p.weaker) for p in policy.priorities)
            for part in parts((rule.head, *rule.body)):
                match part:
                    case Literal(predicate, negated):
                        yield places.get(predicate), negated
                    case Comparison(_, operator, _) | Arithmetic(_, operator, _):
                        yield operator
                    case AtLeast(count, conditions):
                        yield count, len(conditions)
                    case Quantified(word, _, where) | Total(word, _, where):
                        yield word, len(where)
                    case Not():
                        yield "not"
                    case _:
                        yield places.get(part) if isinstance(part, str) else str(part)
