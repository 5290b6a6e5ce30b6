"""From a policy and a case's facts to a logic program, one predicate at a time.

A closing rule exists only once its routes are known to fail, and that can take the reasoner. So each
predicate is lowered after those it depends on are decided. Rules that cannot fire are left out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from rebut import logic
from rebut.checking.bounds import Bound, limit_rule
from rebut.checking.closing import closings
from rebut.checking.findings import Application, Finding, atom_of, value_atom
from rebut.checking.measuring import Measures
from rebut.checking.presuming import Presumer
from rebut.checking.ranks import Ranks
from rebut.checking.reasoning import Inquiry
from rebut.checking.report import Reason
from rebut.checking.standing import Standing, all_of, at_least, once
from rebut.checking.strata import strata
from rebut.checking.testimony import as_stated, fits, hedge
from rebut.logic import Literal as Atom
from rebut.logic.syntax import is_variable
from rebut.policy.case import CaseProgram, Fact
from rebut.policy.formulas import Assignment, AtLeast, Comparison, Condition, Literal, Not, Value
from rebut.policy.quantity import Quantity
from rebut.policy.records import Closing, Kind, Predicate, Rule, rivals

_NEVER = Atom("never holds")


class Lowering:
    """One case under one policy. Predicates are decided when first asked for.

    `supposed` comparisons count as true where the case is silent. With `part_of`, this is the case as it
    is for one of several items, such as the second bag.
    """

    def __init__(
        self,
        program: CaseProgram,
        supposed: Sequence[Comparison] = (),
        part_of: tuple[Lowering, int] | None = None,
    ) -> None:
        self.program, self.policy = program, program.policy
        self._supposed, self._whole = supposed, part_of[0] if part_of else self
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
        self.ranks = Ranks(self.policy, self._judge_all)
        self._presumer = Presumer(self.policy, program.assume, self.judge)
        self._findings: dict[str, Finding] = {}
        self._circle: frozenset[str] = frozenset()  # the predicates being decided together
        self._items: dict[int, Lowering] = {}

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
        if condition.arguments:
            return self._instance(condition)
        standing = self.finding(condition.predicate).standing
        return ~standing if condition.negated else standing

    def inquiry(
        self,
        names: Sequence[str],
        *,
        goal: Atom | None = None,
        also: Iterable[logic.Rule | logic.Priority] = (),
    ) -> Inquiry:
        """The logic program for these predicates, ready to be asked."""
        reach = self.policy.reach(*names)
        findings = [self.finding(name) for name in reach]
        statements = [*(each for found in findings for each in found.statements), *also]
        rules = [each for found in findings for each in found.applications if each.lowered]
        statements += self._priorities(rules, reach)
        atoms = once(
            [*((*each.body, *each.assumptions) for each in statements), (goal, ~goal) if goal else ()]
        )
        facts = [logic.Rule(atom, strict=True) for atom in self._instances]
        return Inquiry([*statements, *facts, *self.measures.statements(atoms)], self.program)

    def predicate(self, name: str) -> Predicate:
        return self.policy.vocabulary.get(name) or Predicate(name, name, Kind.OUTCOME, closing=Closing.OPEN)

    def is_settled(self, name: str) -> bool:
        self.finding(name)
        return name not in self._circle

    def for_item(self, item: int | None) -> Lowering:
        if item is None:
            return self._whole
        if item not in self._items:
            self._items[item] = Lowering(self.program, self._supposed, (self._whole, item))
        return self._items[item]

    def _decide(self, stratum: list[str]) -> None:
        """Predicates that depend on each other are lowered again until none of them changes."""
        circular = len(stratum) > 1 or stratum[0] in self.policy.dependencies.get(stratum[0], ())
        outer, self._circle = self._circle, self._circle | frozenset(stratum)
        self._findings |= {name: Finding(_disputed(Literal(name))) for name in stratum}
        for _ in range(2 * len(stratum) + 2):
            before = [_summary(self._findings[name]) for name in stratum]
            lowered = {name: self._lower(self.predicate(name)) for name in stratum}
            for name, found in lowered.items():
                self._findings[name].statements = found.statements
                self._findings[name].applications = found.applications
            self._findings |= {name: self._conclude(name, found, circular) for name, found in lowered.items()}
            if not circular or before == [_summary(self._findings[name]) for name in stratum]:
                break
        else:
            for name in stratum:  # they never settle, as in `p -< not p`
                sides = [Atom(name), ~Atom(name)] if self.predicate(name).kind.is_yes_no else []
                self._findings[name] = Finding(_disputed(Literal(name)), statements=[*map(logic.Rule, sides)])
        self._circle = outer

    def _lower(self, predicate: Predicate) -> Finding:
        """The predicate's statements. Its standing is, so far, what it would be if no rule applied."""
        name, fact = predicate.name, self._fact(predicate)
        stated = as_stated(predicate, fact)
        if limit := limit_rule(self.policy, name):
            return self._limit(limit, stated)
        if stated.fact and predicate.kind not in (Kind.OUTCOME, Kind.AMOUNT):
            return stated
        rules = self.policy.rules_for(name)
        applications = [self._apply(rule, f"{name} #{place}") for place, rule in enumerate(rules)]
        _merge_equal_values(applications)
        if fact and fact.hedged and isinstance(fact.value, bool):
            applications.append(hedge(fact))
        elif fact is None or fact.value is not None or predicate.kind is Kind.OUTCOME:
            applications += closings(predicate, applications)
        statements: list[logic.Rule | logic.Priority] = [
            each.lowered for each in applications if each.lowered
        ]
        values = once([each.head] for each in applications if each.lowered and each.head and each.value)
        statements += [
            logic.Rule(~one, (other,), strict=True) for one in values for other in values if one != other
        ]
        if len(statements) > 1:
            statements += [logic.Priority(a.key, b.key) for a, b in self.ranks.among(applications).unstated()]
        return Finding(stated.standing, stated.value, stated.fact, applications, statements)

    def _conclude(self, name: str, found: Finding, circular: bool) -> Finding:
        """The lowered predicate's standing: the side that wins, unless a rival must first be asked about."""
        applications = found.applications
        if limit_rule(self.policy, name) or not (applications or (circular and not found.fact)):
            return found
        priorities = [self._judge_all(body) for body in self.ranks.conditions(name, applications)]
        reads = frozenset([name]).union(
            *(each.reads for each in (*priorities, *(a.standing for a in applications)))
        )
        winner, disputed = self._winner(name, applications, circular)
        pending = [each.standing for each in applications if each.is_pending]
        if winner:
            winners = _winners(winner, applications)
            pending, presumed = self._presumer.against(winners, applications, self.ranks.among(applications))
            upsets = [self._presumer.away(each, body) for body, each in self._upsets(winner, winners, found)]
            pending += [each for each in upsets if each.truth is None]
            reads = reads.union(*(each.reads for each in upsets))
            if not pending:
                presumed = once([presumed, *(each.presumed for each in upsets)])
                standing = Standing(not winner.negated, (winner,), (), presumed, reads)
                value = winners[0].value if winners else None
                return replace(found, standing=standing, value=value, fact=None, winners=winners)
        elif disputed:
            pending = [each for each in priorities if each.truth is None] or [_disputed(Literal(name))]
        elif found.fact:
            return replace(found, statements=[*as_stated(self.predicate(name), found.fact).statements])
        elif self.predicate(name).kind is Kind.SWITCH and not pending:
            failed = all_of([~each.standing for each in applications if each.standing.truth is False])
            return replace(found, standing=Standing(False, (), (Atom(name),), failed.presumed, reads))
        return replace(found, standing=self._unsettled(name, found, pending, reads), value=None, fact=None)

    def _upsets(
        self, winner: Atom, winners: Sequence[Application], found: Finding
    ) -> Iterator[tuple[tuple[Condition, ...], Standing]]:
        """Unknown conditions that could overturn the winner: a priority's, or a preferred outcome's."""
        name = winner.predicate
        losers = [each for each in found.applications if each.lowered and each.head != winner]
        bodies = self.ranks.conditions(name, losers)
        for priority in self.ranks.on_predicates:
            if name == (priority.stronger if winner.negated and not winners else priority.weaker):
                routes = self.policy.rules_for(priority.stronger)
                bodies += [
                    rule.body for rule in routes if not rule.denies and not (winner.negated and winners)
                ]
        for body in bodies:
            if (standing := self._judge_all(body)).truth is None and not standing.is_disputed:
                yield body, standing

    def _judge_all(self, body: Sequence[Condition]) -> Standing:
        return all_of([self.judge(each) for each in body])

    def _winner(
        self, name: str, applications: Sequence[Application], circular: bool
    ) -> tuple[Atom | None, bool]:
        """The warranted atom, and whether there is a conflict. A lone side needs no reasoner."""
        live = [each for each in applications if each.lowered and each.standing.truth is not False]
        heads = once([each.head] for each in live if each.head and not each.has_arguments)
        if not circular and len(heads) <= 1 and (not heads or any(each.standing.truth for each in live)):
            return next(iter(heads), None), False
        inquiry, disputed = self.inquiry([name]), False
        for goal in [Atom(name)] if self.predicate(name).kind.is_yes_no else heads:
            truth = inquiry.truth(goal)
            if truth or (truth is False and not goal.args):
                return goal if truth else ~goal, False
            disputed = disputed or inquiry.is_disputed(goal)
        return None, disputed

    def _unsettled(
        self, name: str, found: Finding, pending: list[Standing], reads: frozenset[str]
    ) -> Standing:
        predicate = self.predicate(name)
        unsure = found.standing.reason is Reason.UNCLEAR
        # Rules in a circle wait on each other, so there the predicate itself is the thing to ask.
        circling = any(each.lowered and each.is_pending for each in found.applications)
        if not pending or unsure or (circling and not all(each.is_disputed for each in pending)):
            pending = [*pending, as_stated(predicate, self._fact(predicate) if unsure else None).standing]
        standing = replace(at_least(1, pending), shown=(Atom(name),), absent=(), presumed=(), reads=reads)
        return standing.urgent() if predicate.ask else standing

    def _apply(self, rule: Rule, key: str) -> Application:
        parts = [self.judge(each) for each in rule.body]
        standing, head, value = all_of(parts), None, None
        if isinstance(rule.head, Assignment):
            amount = self._amount(rule.head, standing)
            parts.append(amount[0])
            value = amount[1]
            head = None if value is None else value_atom(rule.head.predicate, value)
            standing = all_of([standing, amount[0].urgent() if standing.truth else amount[0]])
        else:
            head = atom_of(rule.head)
        excepts = rule.is_exception or self.predicate(rule.head.predicate).kind is Kind.SWITCH
        presumed = self._presumer.away(standing, rule.body) if excepts else standing
        if rule.denies and any(isinstance(each, Not) for each in rule.body):
            # A ban that is switched off can close in the outcome's favour, so all its conditions matter.
            presumed = replace(presumed, reads=presumed.reads.union(*(each.reads for each in parts)))
        application = Application(rule, key, head, presumed, standing, value=value)
        if head and (body := self._body(rule, parts)):
            strict = rule.strict and not body[1] and not self._gives_way(rule)
            application.lowered = logic.Rule(
                head, body[0], assumptions=body[1], strict=strict, label=key, weight=rule.weight
            )
        return application

    def _gives_way(self, strict: Rule) -> bool:
        """A reader's rule is strict only while none contradicts it, and an exception beats any route."""
        return any(
            rivals(other.head, strict.head) and (other.is_exception or self.policy.origin)
            for other in self.policy.rules_for(strict.head.predicate)
        )

    def _amount(self, head: Assignment, conditions: Standing) -> tuple[Standing, Value | None]:
        if conditions.truth is False and not isinstance(head.value, Quantity):
            return Standing(True), None  # its arithmetic may be meaningless here, such as a division by zero
        measured, unit = self.measures.measure(head.value), self.predicate(head.predicate).unit
        if isinstance(measured.value, Quantity) and unit and measured.value.fits(unit):
            return measured.standing, measured.value if measured.value.unit == unit else measured.value.to(
                unit
            )
        return measured.standing, measured.value

    def _body(self, rule: Rule, parts: list[Standing]) -> tuple[tuple[Atom, ...], tuple[Atom, ...]] | None:
        """The lowered body, unless the rule gives no argument. One that is switched off still does."""
        shown: list[Atom] = []
        absent: list[Atom] = []
        for condition, part in zip((*rule.body, None), parts, strict=False):
            if isinstance(condition, Literal) and condition.predicate in self._circle and part.truth is None:
                shown.append(atom_of(condition))
            elif isinstance(condition, Not) and part.truth is False:
                absent.append(atom_of(condition.literal))
                if absent[-1] not in part.shown:
                    return None
            elif part.truth or part.is_disputed:
                shown += part.shown
                absent += part.absent
            else:
                return None
        return once([shown]), once([absent])

    def _limit(self, rule: Rule, stated: Finding) -> Finding:
        """The number decides, and the case's own yes or no counts only where the number is unknown."""
        name = rule.head.predicate
        standing = self._judge_all(rule.body)
        reads = standing.reads | {name}
        if standing.truth is None and stated.fact:
            return replace(stated, standing=replace(stated.standing, reads=reads))
        application = Application(rule, f"{name} #0", Atom(name), standing, standing)
        if standing.truth is None and stated.standing.reason is Reason.UNCLEAR:
            standing = replace(standing, unmentioned=False)
        bound = Bound.of(rule.body[0]) if len(rule.body) == 1 else None
        standing = self.measures.record(Atom(name), replace(standing, reads=reads), bound)
        return Finding(
            standing.urgent() if self.predicate(name).ask else standing, applications=[application]
        )

    def _absence(self, literal: Literal) -> Standing:
        standing = self.judge(literal)
        if standing.truth:
            return ~standing
        if standing.truth is None:
            if (presumed := self._presumer.away(standing, [literal])).truth is False:
                return ~presumed
            return replace(~presumed, shown=(), absent=(atom_of(literal),), unmentioned=False)
        return Standing(True, (), (atom_of(literal),), standing.presumed, standing.reads)

    def _instance(self, literal: Literal) -> Standing:
        """A literal with arguments is the reasoner's business, unless only the case can say if it holds."""
        about = replace(literal, negated=False)
        if self.policy.rules_for(literal.predicate) or any(map(is_variable, literal.arguments)):
            return _disputed(literal)
        fact = self.facts.get(about)
        if fact is None or not isinstance(fact.value, bool):
            reason = Reason.UNCLEAR if fact else Reason.MISSING_FACT
            return Standing.open(reason, about, urgent=self.predicate(literal.predicate).ask)
        shown = atom_of(replace(about, negated=not fact.value))
        return Standing(fact.value != literal.negated, (shown,), reads=frozenset([literal.predicate]))

    @cached_property
    def _instances(self) -> list[Atom]:
        return [
            atom_of(replace(about, negated=not fact.value))
            for about, fact in self.facts.items()
            if about.arguments and isinstance(fact.value, bool)
        ]

    def _fact(self, predicate: Predicate) -> Fact | None:
        """The case's last word on a predicate. A value of the wrong type or unit is an unsure reading."""
        fact = self.facts.get(Literal(predicate.name)) if predicate.kind is not Kind.SWITCH else None
        return fact if fact is None or fits(predicate, fact.value) else replace(fact, value=None)

    def _priorities(
        self, rules: Sequence[Application], names: Sequence[str]
    ) -> Iterator[logic.Priority | logic.Rule]:
        keys = {each.rule.label: each.key for each in rules if each.rule.label}
        for label, key in keys.items():
            for other in self.ranks.below(label):
                if other in keys and label not in self.ranks.below(other):
                    yield logic.Priority(key, keys[other])
            for priority in self.ranks.on_labels.get(label, ()):
                standing = self._judge_all(priority.body)
                if standing.is_disputed and priority.weaker in keys:
                    yield logic.Priority(
                        key, keys[priority.weaker], standing.shown, assumptions=standing.absent
                    )
        for priority in self.ranks.on_predicates:
            if priority.stronger in names:
                pair = (priority.stronger, priority.weaker)
                standing = self._judge_all(priority.body)
                body = standing.shown if standing.truth or standing.is_disputed else (_NEVER,)
                yield logic.Priority(*pair, body, assumptions=standing.absent)
                # Two predicates exclude each other even where one has no rule that can fire.
                heads = (rule.head for name in pair for rule in self.policy.rules_for(name))
                for arity in {len(head.arguments) for head in heads if isinstance(head, Literal)} or {0}:
                    yield from (logic.Rule(Atom(name, ("none",) * arity), (_NEVER,)) for name in pair)


def _disputed(literal: Literal) -> Standing:
    return replace(Standing.open(Reason.CONFLICT, literal), shown=(atom_of(literal),))


def _winners(winner: Atom, applications: Sequence[Application]) -> list[Application]:
    """The rules that give the warranted atom, those that assume least first."""
    giving = [each for each in applications if each.lowered and each.head == winner]
    sure = [each for each in giving if each.standing.truth]
    found = sure or [each for each in giving if each.standing.truth is None]
    return sorted(found, key=lambda each: (len(each.standing.presumed), -each.rule.weight))


def _summary(found: Finding) -> object:
    return found.standing.truth, found.value, frozenset(found.standing.gaps)


def _merge_equal_values(applications: list[Application]) -> None:
    """One day and 24 hours are one value, not rivals."""
    unit = next((each.value.unit for each in applications if isinstance(each.value, Quantity)), "")
    heads: dict[Value, Atom] = {}
    for each in applications:
        if each.value is not None and each.head:
            value = each.value
            if isinstance(value, Quantity) and value.unit != unit and value.fits(unit):
                value = value.to(unit)
            each.head = heads.setdefault(value, each.head)
            each.lowered = each.lowered and replace(each.lowered, head=each.head)
