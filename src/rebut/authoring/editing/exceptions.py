"""Exceptions: to a rule, and from one sentence to another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rebut.authoring.editing.conditions import Said, understood
from rebut.authoring.editing.names import taken, unused
from rebut.authoring.editing.statements import switch_in, with_changed, with_rule, with_term
from rebut.discourse.relations import Relation
from rebut.documents.document import Quote
from rebut.errors import InputError
from rebut.policy.formulas import Condition, Literal, Not
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Predicate, Priority, Rule, rivals


def exceptions_to(policy: Policy, rule: Rule) -> list[Rule]:
    """The rules that switch this one off, or that outrank it."""
    switches = filter(None, (switch_in(each, policy) for each in rule.body))
    ranks = {(each.stronger, each.weaker) for each in policy.priorities}
    stronger = (
        other
        for other in policy.rules_for(rule.head.predicate)
        if rivals(rule.head, other.head) and (rule.label, other.label) not in ranks
        if (other.label, rule.label) in ranks or (other.is_exception and not rule.is_exception)
    )
    return [*(each for name in switches for each in policy.rules_for(name)), *stronger]


def main_rules(policy: Policy, rules: Sequence[Rule]) -> list[Rule]:
    """Of one sentence's rules, those that are no exception to another of them."""
    inner = {each for rule in rules for each in exceptions_to(policy, rule)}
    return [rule for rule in rules if rule not in inner] or list(rules)


def add_exception(policy: Policy, rule: Rule, said: Said) -> Policy:
    policy, condition = understood(policy, said)
    return _excepted(policy, rule, (condition,), ())


def make_exception(
    policy: Policy, sentence: Quote, own: Sequence[Rule], targets: Sequence[Rule], said: Said | None
) -> Policy:
    """Make a sentence, whose rules are `own`, an exception to `targets`.

    It applies when `said` holds or, without that, whenever one of its own rules does.
    """
    if said:
        policy, condition = understood(policy, said)
        sources = [Rule("", Literal(""), (condition,), (sentence,))]
    elif not (sources := [rule for rule in main_rules(policy, own) if rule.body]):
        raise InputError("say when this sentence applies, such as “You are a new starter.”")
    for target in targets:
        for source in sources:
            if source in exceptions_to(policy, target):
                raise InputError("this sentence is an exception to that one already")
            at = policy.rules.index(target)  # a step changes its target, but adds rules only after it
            if source in policy.rules and rivals(source.head, target.head):
                policy = _ranked(policy, source, target)
            else:
                policy = _excepted(policy, target, source.body, source.quotes)
            target = policy.rules[at]
    return policy


def _excepted(policy: Policy, rule: Rule, body: tuple[Condition, ...], quotes: tuple[Quote, ...]) -> Policy:
    """An exception denies an outcome that has one route. With several, it switches only this one off."""
    term, stem = policy.vocabulary[rule.head.predicate], rule.label or rule.head.predicate
    routes = [each for each in policy.rules_for(term.name) if not each.denies]
    weak = replace(rule, strict=False)
    if (
        isinstance(rule.head, Literal)
        and not rule.head.arguments
        and term.kind is not Kind.SWITCH
        and routes == [rule]
        and not rule.is_exception
    ):
        head = ~rule.head
    else:
        switch = next(filter(None, (switch_in(each, policy) for each in rule.body)), None)
        if switch is None or sum(switch in each.reads for each in policy.rules) > 1:
            switch = unused(f"{stem}_lifted", taken(policy))
            meaning = f"Rule {stem} is switched off."
            policy = with_term(policy, Predicate(switch, meaning, Kind.SWITCH, of=term.of))
            weak = replace(weak, body=(*rule.body, Not(Literal(switch))))
        head = Literal(switch)
    exception = Rule(f"{stem}_exception", head, body, quotes, (Relation.EXCEPTION,))
    return with_rule(with_changed(policy, {rule: weak}), exception, weak)


def _ranked(policy: Policy, stronger: Rule, weaker: Rule) -> Policy:
    """Two rivals, of which the first is now the exception."""
    label = stronger.label or unused(f"{stronger.head.predicate}_exception", taken(policy))
    other = weaker.label or unused(f"{weaker.head.predicate}_rule", taken(policy))
    relations = tuple(dict.fromkeys((*stronger.relations, Relation.EXCEPTION)))
    changes = {
        stronger: replace(stronger, label=label, relations=relations, strict=False),
        weaker: replace(weaker, label=other, strict=False),
    }
    kept = tuple(each for each in policy.priorities if (each.stronger, each.weaker) != (other, label))
    rank = (Priority(label, other),) if weaker.is_exception else ()
    return replace(with_changed(policy, changes), priorities=(*kept, *rank))
