"""The policy's rule behind each of the reasoner's arguments, and what it concludes in words."""

from __future__ import annotations

from dataclasses import replace

from rebut.deciding.evaluation import Evaluation
from rebut.deciding.findings import Application
from rebut.deciding.rulings import Ruling
from rebut.logic import Argument
from rebut.policy import wording
from rebut.policy.case import Claim
from rebut.policy.formulas import Assignment, names
from rebut.policy.records import Kind


class Arguments:
    """Finds the rule of the policy behind each of the reasoner's arguments."""

    def __init__(self, claim: Claim, ruling: Ruling) -> None:
        evaluation = ruling.evaluation
        reach = evaluation.policy.reach(*names([claim.literal] if claim.literal else []))
        found = [each for name in reach for each in evaluation.finding(name).applications]
        self._by_key = {each.key: each for each in (*found, ruling.closing) if each}
        self._by_head = {each.head: each for each in reversed(found) if each.standing.truth}

    def behind(self, argument: Argument) -> Application | None:
        labelled = (self._by_key.get(rule.label or "") for rule in reversed(argument.rules))
        if argument.rules and argument.rules[-1].label in self._by_key:
            return next(labelled)
        return self._by_head.get(argument.conclusion) or next(filter(None, labelled), None)

    def used(self, argument: Argument) -> list[Application]:
        return [self._by_key[rule.label] for rule in argument.rules if rule.label in self._by_key]


def conclusion(application: Application, evaluation: Evaluation) -> str:
    head, vocabulary = application.rule.head, evaluation.policy.vocabulary
    if isinstance(head, Assignment):
        return wording.sentence(replace(head, value=application.value or head.value), vocabulary)
    if evaluation.predicate(head.predicate).kind is Kind.SWITCH:
        return "An exception applies."
    if not evaluation.predicate(head.predicate).kind.is_yes_no:
        return "No rule gives that amount."
    return wording.sentence(head, vocabulary)
