"""Where its rules leave a predicate: with the side that wins, unless a rival must first be asked about."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rebut.deciding.argue import Arguer
from rebut.deciding.findings import Application, Finding, disputed
from rebut.deciding.presume import Presumer
from rebut.deciding.ranks import Ranks
from rebut.deciding.scope import Scope
from rebut.deciding.standing import Standing, all_of, at_least, once
from rebut.deciding.testimony import as_stated, last_word
from rebut.deciding.verdict import Reason
from rebut.logic import Literal as Atom
from rebut.policy.bounds import limit_rule
from rebut.policy.formulas import Condition, Literal
from rebut.policy.records import Kind


class Concluder:
    def __init__(self, case: Scope, presumer: Presumer, ranks: Ranks, arguer: Arguer) -> None:
        self._case, self._presumer, self._ranks, self._arguer = case, presumer, ranks, arguer

    def conclude(self, name: str, found: Finding, circular: bool) -> Finding:
        applications = found.applications
        if limit_rule(self._case.policy, name) or not (applications or (circular and not found.fact)):
            return found
        priorities = [self._case.judge_all(body) for body in self._ranks.conditions(name, applications)]
        reads = frozenset([name]).union(
            *(each.reads for each in (*priorities, *(a.standing for a in applications)))
        )
        winner, conflict = self._arguer.winner(name, applications, circular)
        pending = [each.standing for each in applications if each.is_pending]
        if winner:
            winners = _winners(winner, applications)
            pending, presumed = self._presumer.against(winners, applications, self._ranks.among(applications))
            upsets = [self._presumer.away(each, body) for body, each in self._upsets(winner, winners, found)]
            pending += [each for each in upsets if each.truth is None]
            reads = reads.union(*(each.reads for each in upsets))
            if not pending:
                presumed = once([presumed, *(each.presumed for each in upsets)])
                standing = Standing(not winner.negated, (winner,), (), presumed, reads)
                value = winners[0].value if winners else None
                return replace(found, standing=standing, value=value, fact=None, winners=winners)
        elif conflict:
            pending = [each for each in priorities if each.truth is None] or [disputed(Literal(name))]
        elif found.fact:
            return replace(found, statements=[*as_stated(self._case.predicate(name), found.fact).statements])
        elif self._case.predicate(name).kind is Kind.SWITCH and not pending:
            failed = all_of([~each.standing for each in applications if each.standing.truth is False])
            return replace(found, standing=Standing(False, (), (Atom(name),), failed.presumed, reads))
        return replace(found, standing=self._unsettled(name, found, pending, reads), value=None, fact=None)

    def _upsets(
        self, winner: Atom, winners: Sequence[Application], found: Finding
    ) -> Iterator[tuple[tuple[Condition, ...], Standing]]:
        """Unknown conditions that could overturn the winner: a priority's, or a preferred outcome's."""
        name = winner.predicate
        losers = [each for each in found.applications if each.lowered and each.head != winner]
        bodies = self._ranks.conditions(name, losers)
        for priority in self._ranks.on_predicates:
            if name == (priority.stronger if winner.negated and not winners else priority.weaker):
                routes = self._case.policy.rules_for(priority.stronger)
                bodies += [
                    rule.body for rule in routes if not rule.denies and not (winner.negated and winners)
                ]
        for body in bodies:
            if (standing := self._case.judge_all(body)).truth is None and not standing.is_disputed:
                yield body, standing

    def _unsettled(
        self, name: str, found: Finding, pending: list[Standing], reads: frozenset[str]
    ) -> Standing:
        predicate = self._case.predicate(name)
        unsure = found.standing.reason is Reason.UNCLEAR
        # Rules in a circle wait on each other, so there the predicate itself is the thing to ask.
        circling = any(each.lowered and each.is_pending for each in found.applications)
        if not pending or unsure or (circling and not all(each.is_disputed for each in pending)):
            pending = [
                *pending,
                as_stated(predicate, last_word(predicate, self._case.facts) if unsure else None).standing,
            ]
        standing = at_least(1, pending)._replace(shown=(Atom(name),), absent=(), presumed=(), reads=reads)
        return standing.urgent() if predicate.ask else standing


def _winners(winner: Atom, applications: Sequence[Application]) -> list[Application]:
    """The rules that give the warranted atom, those that assume least first."""
    giving = [each for each in applications if each.lowered and each.head == winner]
    sure = [each for each in giving if each.standing.truth]
    found = sure or [each for each in giving if each.standing.truth is None]
    return sorted(found, key=lambda each: (len(each.standing.presumed), -each.rule.weight))
