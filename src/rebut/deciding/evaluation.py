"""Running the passes on a case, one predicate at a time.

A closing rule exists only once its routes are known to fail, and that can take the reasoner. So each
predicate is lowered after those it depends on are decided. Rules that cannot fire are left out.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rebut import logic
from rebut.deciding.apply import Applier
from rebut.deciding.argue import Arguer
from rebut.deciding.close import closings
from rebut.deciding.compute import Measures
from rebut.deciding.conclude import Concluder
from rebut.deciding.findings import Finding, atom_of, disputed
from rebut.deciding.presume import Presumer
from rebut.deciding.ranks import Ranks
from rebut.deciding.standing import Standing, all_of, at_least
from rebut.deciding.strata import strata
from rebut.deciding.testimony import as_stated, hedge, last_word
from rebut.deciding.verdict import Reason
from rebut.logic import Literal as Atom
from rebut.logic.budget import Budget
from rebut.logic.syntax import is_variable
from rebut.policy.bounds import limit_rule
from rebut.policy.case import CaseProgram
from rebut.policy.formulas import AtLeast, Comparison, Condition, Literal, Not
from rebut.policy.records import Closing, Kind, Predicate


class Evaluation:
    """One case under one ground policy. Predicates are decided when first asked for.

    `supposed` comparisons count as true where the case is silent. With `part_of`, this is the case as it
    is for one of several items, such as the second bag.
    """

    def __init__(
        self,
        program: CaseProgram,
        supposed: Sequence[Comparison] = (),
        part_of: tuple[Evaluation, int] | None = None,
    ) -> None:
        self.program, self.policy = program, program.policy
        self._supposed, self._whole = supposed, part_of[0] if part_of else self
        self.budget: Budget = part_of[0].budget if part_of else Budget()
        self.facts = {Literal(each.predicate, False, each.arguments): each for each in program.facts}
        counts = {}
        for about, fact in self.facts.items():
            if not isinstance(items := fact.value, tuple):
                continue
            place = part_of[1] if part_of and len(items) > 1 else 0
            if len(items) == 1 or (part_of and place < len(items)):
                self.facts[about] = replace(fact, value=items[place])
            elif not part_of:
                counts[about.predicate] = len(items)
        self.measures = Measures(self, counts, supposed)
        self.ranks = Ranks(self.policy, self.judge_all)
        self._presumer = Presumer(self.policy, program.assume, self.judge)
        self._applier = Applier(self, self.measures, self._presumer)
        self.arguer = Arguer(self, self.measures, self.ranks)
        self._concluder = Concluder(self, self._presumer, self.ranks, self.arguer)
        self._findings: dict[str, Finding] = {}
        self.circle: frozenset[str] = frozenset()  # the predicates being decided together
        self._items: dict[int, Evaluation] = {}

    def finding(self, name: str) -> Finding:
        if name not in self._findings:
            for stratum in strata([name], self.policy.dependencies, self._findings):
                if stratum[0] not in self._findings:
                    self._decide(stratum)
        return self._findings[name]

    def judge(self, condition: Condition) -> Standing:
        match condition:
            case Comparison():
                return self.measures.compare(condition)
            case AtLeast(count, conditions):
                return at_least(count, [self.judge(each) for each in conditions])
            case Not(literal):
                return self._absence(literal)
        assert isinstance(condition, Literal), "the program is not ground"
        if condition.arguments:
            return self._instance(condition)
        standing = self.finding(condition.predicate).standing
        return ~standing if condition.negated else standing

    def predicate(self, name: str) -> Predicate:
        return self.policy.vocabulary.get(name) or Predicate(name, name, Kind.OUTCOME, closing=Closing.OPEN)

    def is_settled(self, name: str) -> bool:
        self.finding(name)
        return name not in self.circle

    def for_item(self, item: int | None) -> Evaluation:
        if item is None:
            return self._whole
        if item not in self._items:
            self._items[item] = Evaluation(self.program, self._supposed, (self._whole, item))
        return self._items[item]

    def _decide(self, stratum: list[str]) -> None:
        """Predicates that depend on each other are lowered again until none of them changes."""
        circular = len(stratum) > 1 or stratum[0] in self.policy.dependencies.get(stratum[0], ())
        if not circular and not self.policy.rules_for(name := stratum[0]):
            predicate = self.predicate(name)
            if not ((fact := last_word(predicate, self.facts)) and fact.hedged):
                self._findings[name] = as_stated(predicate, fact)
                return
        outer, self.circle = self.circle, self.circle | frozenset(stratum)
        self._findings |= {name: Finding(disputed(Literal(name))) for name in stratum}
        for _ in range(2 * len(stratum) + 2):
            before = [_summary(self._findings[name]) for name in stratum]
            lowered = {name: self._lower(self.predicate(name)) for name in stratum}
            for name, found in lowered.items():
                self._findings[name].statements = found.statements
                self._findings[name].applications = found.applications
            self._findings |= {
                name: self._concluder.conclude(name, found, circular) for name, found in lowered.items()
            }
            if not circular or before == [_summary(self._findings[name]) for name in stratum]:
                break
        else:
            for name in stratum:  # they never settle, as in `p -< not p`
                sides = [Atom(name), ~Atom(name)] if self.predicate(name).kind.is_yes_no else []
                self._findings[name] = Finding(disputed(Literal(name)), statements=[*map(logic.Rule, sides)])
        self.circle = outer

    def _lower(self, predicate: Predicate) -> Finding:
        """The predicate's statements. Its standing is, so far, what it would be if no rule applied."""
        name, fact = predicate.name, last_word(predicate, self.facts)
        stated = as_stated(predicate, fact)
        if limit := limit_rule(self.policy, name):
            return self._applier.limit(limit, stated)
        if stated.fact and predicate.kind not in (Kind.OUTCOME, Kind.AMOUNT):
            return stated
        applications = self._applier.all(name)
        if fact and fact.hedged and isinstance(fact.value, bool):
            applications.append(hedge(fact))
        elif fact is None or fact.value is not None or predicate.kind is Kind.OUTCOME:
            applications += closings(predicate, applications)
        statements = self.arguer.statements(name, applications)
        return Finding(stated.standing, stated.value, stated.fact, applications, statements)

    def judge_all(self, body: Sequence[Condition]) -> Standing:
        return all_of([self.judge(each) for each in body])

    def _absence(self, literal: Literal) -> Standing:
        standing = self.judge(literal)
        if standing.truth:
            return ~standing
        if standing.truth is None:
            if (presumed := self._presumer.away(standing, [literal])).truth is False:
                return ~presumed
            return (~presumed)._replace(shown=(), absent=(atom_of(literal),), unmentioned=False)
        return Standing(True, (), (atom_of(literal),), standing.presumed, standing.reads)

    def _instance(self, literal: Literal) -> Standing:
        """A literal with arguments is the reasoner's business, unless only the case can say if it holds."""
        about = replace(literal, negated=False)
        if self.policy.rules_for(literal.predicate) or any(map(is_variable, literal.arguments)):
            return disputed(literal)
        fact = self.facts.get(about)
        if fact is None or not isinstance(fact.value, bool):
            reason = Reason.UNCLEAR if fact else Reason.MISSING_FACT
            return Standing.open(reason, about, urgent=self.predicate(literal.predicate).ask)
        shown = atom_of(replace(about, negated=not fact.value))
        return Standing(fact.value != literal.negated, (shown,), reads=frozenset([literal.predicate]))


def _summary(found: Finding) -> object:
    return found.standing.truth, found.value, frozenset(found.standing.gaps)
