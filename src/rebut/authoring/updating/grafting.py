"""Joining newly read rules to a policy, under the names that its reviewer knows."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from rebut.authoring.editing.conditions import plain
from rebut.authoring.editing.names import renamed, taken, unused
from rebut.authoring.editing.statements import switch_in
from rebut.authoring.ledger import drafted_rules
from rebut.authoring.sentences import overlap
from rebut.policy.formulas import names
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Predicate, Rule

_ALIKE = 0.8


class Graft:
    """`rules` are those of `fresh` to add to `kept`, which is what is left of `old`."""

    def __init__(self, old: Policy, kept: Policy, fresh: Policy, rules: Sequence[Rule]) -> None:
        self._old, self._kept, self._fresh, self._rules = old, kept, fresh, rules
        self._used = taken(kept)
        self.names: dict[str, str] = {}
        self._terms = dict(kept.vocabulary)
        self._labels: dict[str, str] = {}
        drafts = set(fresh.reach(*drafted_rules(fresh).values()))
        theirs = set(kept.reach(*drafted_rules(kept).values()))
        shared = [each for each in kept.vocabulary.values() if each.name not in theirs]
        needed = {name for rule in rules for name in (rule.head.predicate, *rule.reads)}
        needed |= {owner for name in needed for owner in fresh.lineage(name)}
        for term in (each for each in fresh.vocabulary.values() if each.name in needed):
            # A draft's terms belong to its sentence: the same words elsewhere are another term.
            self._name(term, [] if term.name in drafts else shared)
        self.added = [self._rule(each) for each in rules]

    def policy(self, seeded: Collection[str]) -> Policy:
        """`seeded` labels the kept rules that the reader was shown, which new ones may lift or outrank."""
        kept, fresh = self._kept, self._fresh
        copies = {rule.label: rule for rule in fresh.rules if rule.label in seeded}
        rules = [self._linked(rule, copies.get(rule.label)) for rule in kept.rules]
        known = {**{label: label for label in seeded}, **self.names, **self._labels}
        priorities = (
            replace(
                each,
                stronger=known[each.stronger],
                weaker=known[each.weaker],
                body=tuple(renamed(condition, self.names) for condition in each.body),
            )
            for each in fresh.priorities
            if {each.stronger, each.weaker, *names(each.body)} <= known.keys()
        )
        terms = (
            replace(e, of=self.names.get(e.of, e.of)) if e.name not in kept.vocabulary else e
            for e in self._terms.values()
        )
        return replace(
            kept,
            predicates=tuple(terms),
            rules=_defeasible([*rules, *self.added]),
            priorities=tuple(dict.fromkeys((*kept.priorities, *priorities))),
            tables=(*kept.tables, *(each for each in fresh.tables if set(each.rules) <= set(self.added))),
        )

    def _name(self, term: Predicate, shared: Sequence[Predicate]) -> None:
        alike = {e.name: e for e in shared if e.kind is term.kind and plain(e.meaning) == plain(term.meaning)}
        other = None if term.kind is Kind.SWITCH else next(iter(alike.values()), None)
        if same := alike.get(term.name, other):
            more = (each for each in term.options if each.name not in same.option)
            new = replace(same, options=(*same.options, *more))
        elif (former := self._former(term)) is None:
            new = replace(term, name=unused(term.name, self._used))
        elif former.meaning == term.meaning and not term.options:
            new = replace(former, draft=term.draft)
        else:
            new = replace(term, name=former.name)
        self.names[term.name], self._terms[new.name] = new.name, new
        self._used.add(new.name)

    def _former(self, term: Predicate) -> Predicate | None:
        """The term of a dropped rule that this one takes the place of."""
        free = [e for e in self._old.predicates if e.kind is term.kind and e.name not in self._used]
        likeness = {each: SequenceMatcher(None, each.meaning, term.meaning).ratio() for each in free}
        best = max(free, key=likeness.__getitem__, default=None)
        return best if best and likeness[best] >= _ALIKE and term.kind is not Kind.SWITCH else None

    def _rule(self, rule: Rule) -> Rule:
        head, body = renamed(rule.head, self.names), tuple(renamed(each, self.names) for each in rule.body)
        former = (
            each.label
            for each in self._old.rules_for(head.predicate)
            if each.label and each.label not in self._used
            if (each.denies, each.is_exception) == (rule.denies, rule.is_exception)
        )
        in_table = any(rule in table.rules for table in self._fresh.tables)
        label = (not in_table and next(former, None)) or unused(rule.label or "rule", self._used)
        self._labels[rule.label] = label
        self._used.add(label)
        return replace(rule, label=label, head=head, body=body)

    def _linked(self, rule: Rule, copy: Rule | None) -> Rule:
        """A kept rule, with the switches that new rules set and the new sentences that repeat it."""
        if copy is None:
            return rule
        switches = (c for c in copy.body if switch_in(c, self._fresh) in self.names and c not in rule.body)
        body = (*rule.body, *(renamed(each, self.names) for each in switches))
        more = (each for each in copy.quotes if not any(overlap(each, own) for own in rule.quotes))
        return replace(
            rule, body=body, quotes=(*rule.quotes, *more), strict=rule.strict and body == rule.body
        )


def _defeasible(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """A reader's strict rule gives way once it has a rival, since two strict rivals are a contradiction."""
    heads: Mapping[str, set[object]] = {rule.head.predicate: set() for rule in rules}
    for rule in rules:
        heads[rule.head.predicate].add(rule.head)
    return tuple(
        replace(r, strict=False) if r.role and len(heads[r.head.predicate]) > 1 else r for r in rules
    )
