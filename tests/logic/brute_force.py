"""DeLP straight from its definitions (García and Simari, 2004), by trying every subset.

It shares only the syntax records with the engine, and is far too slow for more than a dozen rules.
"""

from dataclasses import replace
from functools import cache
from itertools import chain, combinations, product
from typing import NamedTuple

from rebut.logic import Literal, Rule


class Argument(NamedTuple):
    rules: frozenset[Rule]
    conclusion: Literal


def subsets(items):
    items = list(items)
    return map(frozenset, chain.from_iterable(combinations(items, n) for n in range(len(items) + 1)))


def closure(rules, given=()):
    known = set(given)
    while new := {rule.head for rule in rules if known.issuperset(rule.body)} - known:
        known |= new
    return known


def contradictory(literals):
    return any(~literal in literals for literal in literals)


def instances(rule, constants):
    variables = sorted({name for literal in rule.body for name in literal.variables})
    for values in product(constants, repeat=len(variables)):
        bound = dict(zip(variables, values, strict=True))
        head, *rest = (
            literal._replace(args=tuple(bound.get(term, term) for term in literal.args))
            for literal in (rule.head, *rule.body, *rule.assumptions)
        )
        body, assumptions = tuple(rest[: len(rule.body)]), tuple(rest[len(rule.body) :])
        yield replace(rule, head=head, body=body, assumptions=assumptions)


def transitive(pairs):
    pairs = set(pairs)
    while new := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= new
    return pairs


class BruteForce:
    """`priorities` are pairs of labels, the stronger first."""

    def __init__(self, rules, priorities, criterion, constants):
        ground = [instance for rule in rules for instance in instances(rule, constants)]
        self.derivable = closure(ground)
        ground = [rule for rule in ground if self.derivable.issuperset(rule.body)]
        self.strict = [rule for rule in ground if rule.strict]
        self.defeasible = [rule for rule in ground if not rule.strict]
        self.outranks, self.criterion = transitive(priorities), criterion
        for method in ("arguments", "defeaters", "disagree", "activations", "derives"):
            setattr(self, method, cache(getattr(self, method)))

    def derives(self, rules):
        return closure([*self.strict, *rules])

    def consistent(self, rules):
        derived = self.derives(rules)
        return not contradictory(derived) and not any(a in derived for r in rules for a in r.assumptions)

    def arguments(self):
        return [
            Argument(rules, literal)
            for rules in subsets(self.defeasible)
            if self.consistent(rules)
            for literal in self.derives(rules)
            if not any(literal in self.derives(rules - {rule}) for rule in rules)
        ]

    def disagree(self, one, other):
        return contradictory(closure(self.strict, {one, other}))

    def activations(self, argument):
        """The sets of literals that give the conclusion with no facts: all, and those that need its rules."""
        strict = [rule for rule in self.strict if rule.body]
        every = {
            given
            for given in subsets(self.derivable)
            if argument.conclusion in closure([*strict, *argument.rules], given)
        }
        return every, {given for given in every if argument.conclusion not in closure(strict, given)}

    def covers(self, one, other):
        return self.activations(one)[1] <= self.activations(other)[0]

    def ranks_above(self, one, other):
        return any((a.label, b.label) in self.outranks for a in one.rules for b in other.rules)

    def better(self, one, other):
        if self.criterion == "none":
            return False
        wins, loses = self.ranks_above(one, other), self.ranks_above(other, one)
        if wins or loses or self.criterion == "priority":
            return wins and not loses
        wins, loses = self.covers(one, other), self.covers(other, one)
        if wins != loses or self.criterion == "specificity":
            return wins and not loses
        return weight(one) > weight(other)

    def defeaters(self, target):
        """Each argument that defeats the target, and whether it does so properly."""
        found = {}
        parts = [part for part in self.arguments() if part.rules <= target.rules]
        for attacker in self.arguments():
            attacked = [part for part in parts if self.disagree(attacker.conclusion, part.conclusion)]
            if any(attacker.conclusion in rule.assumptions for rule in target.rules) or any(
                self.better(attacker, part) for part in attacked
            ):
                found[attacker] = True
            elif any(not self.better(part, attacker) for part in attacked):
                found[attacker] = False
        return found

    def replies(self, line):
        """The defeaters of the line's last argument that keep it acceptable."""
        blocked = len(line) > 1 and not self.defeaters(line[-2])[line[-1]]
        return [
            reply
            for reply, proper in self.defeaters(line[-1]).items()
            if (proper or not blocked)
            and not any(reply.rules <= earlier.rules for earlier in line)
            and self.consistent(reply.rules.union(*(ally.rules for ally in line[-2::-2])))
        ]

    def undefeated(self, line):
        return not any(self.undefeated([*line, reply]) for reply in self.replies(line))

    def warranted(self):
        return {argument.conclusion for argument in self.arguments() if self.undefeated([argument])}

    def attacks(self):
        return {(attacker, target) for target in self.arguments() for attacker in self.defeaters(target)}


def weight(argument):
    return min((rule.weight for rule in argument.rules), default=1)


def defended(chosen, arguments, attacks):
    beaten = {target for attacker, target in attacks if attacker in chosen}
    return frozenset(arguments) - {target for attacker, target in attacks if attacker not in beaten}


def grounded(arguments, attacks):
    extension = frozenset()
    while (larger := defended(extension, arguments, attacks)) != extension:
        extension = larger
    return extension


def preferred(arguments, attacks):
    """An argument that nothing attacks is in every extension, so only subsets of the rest are tried."""
    safe = defended((), arguments, attacks)
    admissible = [
        chosen
        for chosen in (safe | others for others in subsets(set(arguments) - safe))
        if not any(attacker in chosen and target in chosen for attacker, target in attacks)
        and chosen <= defended(chosen, arguments, attacks)
    ]
    return {chosen for chosen in admissible if not any(chosen < other for other in admissible)}
