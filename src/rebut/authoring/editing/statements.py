"""Adding, replacing and removing statements, so that nothing is left that refers to what is gone."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from rebut.authoring.editing.names import taken, unused
from rebut.policy.formulas import Condition, Not, names
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Predicate, Priority, Rule, Unread


def with_term(policy: Policy, term: Predicate) -> Policy:
    """A file that declares one predicate must declare them all, so a plain program gets every declaration."""
    return replace(policy, predicates=tuple({**policy.vocabulary, term.name: term}.values()))


def with_rule(policy: Policy, rule: Rule, after: Rule | None = None) -> Policy:
    """Its label is made unique. A sentence that it quotes no longer counts as unread."""
    at = policy.rules.index(after) + 1 if after else len(policy.rules)
    rule = replace(rule, label=unused(rule.label, taken(policy)))
    unread = tuple(each for each in policy.unread if each.quote not in rule.quotes)
    return replace(policy, rules=(*policy.rules[:at], rule, *policy.rules[at:]), unread=unread)


def with_changed(policy: Policy, changes: Mapping[Rule, Rule]) -> Policy:
    return replace(policy, rules=tuple(changes.get(rule, rule) for rule in policy.rules))


def with_text(policy: Policy, texts: Mapping[int, str], added: str = "") -> Policy:
    """The policy with other text for some passages of its file, by their places. Comments stay."""
    pieces = []
    for at, passage in enumerate(policy.layout):
        text = texts.get(at, passage.text)
        lost = [each for each in passage.comments if each not in text]
        if added and passage.statement is None:
            pieces.append(f"\n\n{added}")
            added = ""
        pieces.append(passage.before + "\n".join([*lost, text]))
    return Policy.parse("".join(pieces) + (added and f"\n{added}\n"))


def switch_in(condition: Condition, policy: Policy) -> str | None:
    """The switch that this condition is the `not` of."""
    name = condition.literal.predicate if isinstance(condition, Not) else None
    return name if name in policy.vocabulary and policy.vocabulary[name].kind is Kind.SWITCH else None


def removed(policy: Policy, rule: Rule) -> Policy:
    """Without a rule and all that only served it. A sentence that it leaves without a rule is unread."""
    rest = without(policy, {rule})
    serving = {name for name in _read(policy) - _read(rest) if policy.vocabulary[name].kind is Kind.SWITCH}
    for setter in [each for each in rest.rules if each.head.predicate in serving]:
        rest = removed(rest, setter) if setter in rest.rules else rest
    rest = pruned(unswitched(rest), policy)
    bare = (quote for quote in rule.quotes if quote.source and quote not in rest.quotes)
    return replace(rest, unread=(*rest.unread, *map(Unread, bare)))


def without(policy: Policy, rules: Collection[Rule]) -> Policy:
    """What outranked a rule that goes still outranks what that one did."""
    priorities = policy.priorities
    for label in (rule.label for rule in rules if rule.label):
        priorities = tuple(_bridged(priorities, label))
    kept = tuple(rule for rule in policy.rules if rule not in rules)
    return replace(policy, rules=kept, priorities=priorities)


def unswitched(policy: Policy) -> Policy:
    """Without each `not` of a switch that no rule sets."""

    def live(condition: Condition) -> bool:
        switch = switch_in(condition, policy)
        return switch is None or bool(policy.rules_for(switch))

    return replace(policy, rules=tuple(replace(r, body=tuple(filter(live, r.body))) for r in policy.rules))


def pruned(policy: Policy, before: Policy) -> Policy:
    """Without the predicates that were in use `before` and are not now, nor the limits that defined them."""
    idle = _read(before) - _read(policy)
    limits = {
        rule
        for name in idle
        for rule in policy.rules_for(name)
        if policy.vocabulary[name].kind is Kind.CONDITION and not rule.quotes
    }
    if limits:
        return pruned(without(policy, limits), before)
    bound = {each.name for each in policy.predicates if each.path or each.kind is Kind.ENTITY}
    gone = _used(before) - _used(policy) - bound
    unread = (replace(u, outcomes=tuple(n for n in u.outcomes if n not in gone)) for u in policy.unread)
    kept = tuple(each for each in policy.predicates if each.name not in gone)
    return replace(policy, predicates=kept, unread=tuple(unread))


def _read(policy: Policy) -> set[str]:
    conditions = (each for priority in policy.priorities for each in priority.body)
    claims = (tool.claim for tool in policy.tools if tool.claim)
    return {*(name for rule in policy.rules for name in rule.reads), *names([*conditions, *claims])}


def _used(policy: Policy) -> set[str]:
    ranked = (name for each in policy.priorities for name in (each.stronger, each.weaker))
    bound = (link.name for tool in policy.tools for link in (*tool.about, *tool.arguments))
    return {*_read(policy), *ranked, *bound, *(rule.head.predicate for rule in policy.rules)}


def _bridged(priorities: Iterable[Priority], label: str) -> Iterator[Priority]:
    lower = [each for each in priorities if each.stronger == label]
    for each in priorities:
        if each.weaker == label:
            yield from (Priority(each.stronger, other.weaker, (*each.body, *other.body)) for other in lower)
        elif each.stronger != label:
            yield each
