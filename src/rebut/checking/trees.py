"""A claim's dialectical tree, told in the policy's own words."""

from __future__ import annotations

import typing
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rebut.checking.report import Node, Reason
from rebut.deciding.backing import Arguments, conclusion
from rebut.deciding.evaluation import Evaluation
from rebut.deciding.findings import Application
from rebut.deciding.rulings import Ruling
from rebut.logic import Argument, DialecticalTree
from rebut.logic import Literal as Atom
from rebut.policy import wording
from rebut.policy.bounds import Bound, limit_rule
from rebut.policy.case import Claim, Fact
from rebut.policy.english import rule_sentence
from rebut.policy.formulas import (
    Aggregate,
    Arithmetic,
    Assignment,
    AtLeast,
    Comparison,
    Condition,
    Expression,
    Literal,
    Not,
    Quantified,
    Symbol,
    Tally,
    names,
    parts,
)
from rebut.policy.policy import Policy
from rebut.policy.records import Kind

#: Past this, a step is shown without its own reasons, which are still in the report's `program`.
MAX_DEPTH = 30
_MAX_NODES = 2000

Role = typing.Literal["supports", "attacks", "premise"]


def tree(claim: Claim, ruling: Ruling, arguments: Arguments, written: Policy) -> Node:
    """`written` is the policy before grounding, whose rules the tree names."""
    root = Node(
        "claim", claim.text, ruling.standing.truth, literal=str(claim.literal) if claim.literal else None
    )
    if claim.literal is None or ruling.inquiry is None:
        return root
    return replace(
        root, children=tuple(_Teller(ruling.evaluation, arguments, written).sides(claim.literal, ruling))
    )


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from walk(child)


class _Teller:
    def __init__(self, evaluation: Evaluation, arguments: Arguments, written: Policy) -> None:
        self._written = written
        self._evaluation, self._arguments = evaluation, arguments
        self._vocabulary = evaluation.policy.vocabulary
        self._told: set[Application] = set()
        self._spent = 0

    def sides(self, about: Literal | Comparison, ruling: Ruling) -> Iterator[Node]:
        """The arguments for the claim, those against it that are not yet shown, and the rules in waiting."""
        assert ruling.inquiry and ruling.goal
        name = ruling.goal.predicate
        found = self._evaluation.finding(name) if name in self._vocabulary else None
        if not found or not (_is_instance(about) or self._is_argued(name)):
            side: Role = "attacks" if ruling.standing.truth is False else "supports"
            if not found or found.fact or found.applications:
                yield from (replace(node, role=side) for node in self._condition(about, 0))
            return
        result = ruling.inquiry.result(ruling.goal)
        for_claim, against = (
            (result.counter_trees, result.trees) if ruling.opposed else (result.trees, result.counter_trees)
        )
        conflict = ruling.reason is Reason.CONFLICT
        sides: list[tuple[Role, DialecticalTree]] = [("supports", each) for each in for_claim]
        for role, each in [*sides, *(("attacks", each) for each in against)]:
            application = self._arguments.behind(each.argument)
            if application is None or application not in self._told:
                if ruling.opposed and role == "supports" and application and not _gives(application, about):
                    continue
                yield self._argument(each, role, 0, conflict)
        for waiting in found.applications:
            if waiting not in self._told and self._is_worth_showing(waiting, about, ruling):
                yield self._rule(waiting, "supports" if _gives(waiting, about) else "attacks", 0)

    def _is_argued(self, name: str) -> bool:
        found = self._evaluation.finding(name)
        excluded = found.standing.truth is False  # by another outcome, if it has no rule of its own
        return bool(found.applications or excluded) and not (
            found.fact or limit_rule(self._evaluation.policy, name)
        )

    def _is_worth_showing(self, waiting: Application, about: Literal | Comparison, ruling: Ruling) -> bool:
        if waiting.standing.truth:
            return _gives(waiting, about) == ruling.standing.truth
        if ruling.standing.truth is not None:
            return False
        if waiting.before_presuming.truth is None:
            return any(gap in ruling.standing.gaps for gap in waiting.before_presuming.gaps)
        return ruling.reason is Reason.NOT_COVERED and _gives(waiting, about)

    def _argument(self, marked: DialecticalTree, role: Role, depth: int, conflict: bool) -> Node:
        application = self._arguments.behind(marked.argument)
        if application and not _has_variables(application):
            node = self._rule(application, role, depth, switches=not marked.children)
        else:
            node = replace(self._instance(marked.argument.conclusion, marked.argument, depth), role=role)
        replies: dict[object, DialecticalTree] = {}
        for child in marked.children if depth < MAX_DEPTH and self._spent < _MAX_NODES else ():
            replies.setdefault(self._arguments.behind(child.argument) or child.argument, child)
        attacks = [self._argument(child, "attacks", depth + 1, conflict) for child in replies.values()]
        return replace(
            node,
            holds=None if conflict else marked.undefeated,
            defeat=marked.defeat.value if marked.defeat else None,
            children=(*node.children, *attacks),
        )

    def _instance(self, atom: Atom, argument: Argument, depth: int) -> Node:
        """A step of a plain DeLP argument, with its variables filled in."""
        self._spent += 1
        step = next((rule for rule in argument.rules if rule.head == atom), None)
        text = wording.sentence(Literal(atom.predicate, atom.negated, atom.args), self._vocabulary)
        used = next(
            (each for each in self._arguments.used(argument) if step and each.key == step.label), None
        )
        if step is None:
            fact = self._evaluation.facts.get(Literal(atom.predicate, False, atom.args))
            return _fact(text, str(atom), True, fact)
        self._told.update([used] if used else [])
        body = step.body if depth < MAX_DEPTH and self._spent < _MAX_NODES else ()
        return Node(
            "rule",
            text,
            True,
            "premise",
            str(atom),
            (used.rule.label or None) if used else None,
            step.weight,
            quotes=used.rule.quotes if used else (),
            children=tuple(self._instance(each, argument, depth + 1) for each in body),
        )

    def _rule(self, application: Application, role: Role, depth: int, *, switches: bool = True) -> Node:
        """`switches` is off where the reasoner's own tree shows what switches the rule off."""
        rule, text = application.rule, conclusion(application, self._evaluation)
        repeated = application in self._told
        self._told.add(application)
        self._spent += 1
        if application.fact:
            return replace(
                _fact(f"Possibly: {text}", str(rule.head), True, application.fact),
                role=role,
                weight=rule.weight,
            )
        children: list[Node] = []
        if depth < MAX_DEPTH and self._spent < _MAX_NODES and not repeated:
            children += [self._rule(route, "premise", depth + 1) for route in application.closes]
            for condition in rule.body:
                if (
                    switches
                    or not isinstance(condition, Not)
                    or self._evaluation.judge(condition).truth is not False
                ):
                    children += self._condition(
                        condition,
                        depth + 1,
                        presumed=bool(application.standing.presumed)
                        and application.before_presuming.truth is None,
                    )
            if isinstance(rule.head, Assignment) and application.standing.truth is not False:
                children += self._working(rule.head.value, depth + 1)
        return Node(
            "closing" if application.closes else "rule",
            text,
            application.standing.truth,
            role,
            str(rule.head),
            rule.as_written.label or None,
            rule.weight,
            quotes=() if application.closes else rule.quotes,
            children=tuple(children),
            sentence=None if application.closes else rule_sentence(rule.as_written, self._written),
        )

    def _condition(self, condition: Condition, depth: int, *, presumed: bool = False) -> list[Node]:
        standing, text = self._evaluation.judge(condition), wording.sentence(condition, self._vocabulary)
        node = Node("comparison", text, standing.truth, "premise", str(condition))
        if presumed and standing.truth is None:
            return [replace(node, kind="assumption", holds=False)]
        match condition:
            case AtLeast(_, inside):
                if condition.says or condition.alternatives:  # only the parts that settle it
                    inside = tuple(e for e in inside if self._evaluation.judge(e).truth is standing.truth)
                children = tuple(each for part in inside for each in self._condition(part, depth + 1))
                if condition.alternatives and len(inside) > 1:
                    return [replace(node, children=children[0].children)]
                return [replace(node, text=wording.quantifier(condition), children=children)]
            case Comparison():
                return [self._comparison(condition, node, depth)]
            case Not(literal) if self._evaluation.predicate(literal.predicate).kind is Kind.SWITCH:
                applications = self._evaluation.finding(literal.predicate).applications
                shown = [each for each in applications if each.standing.truth is not False]
                return [self._rule(each, "attacks", depth) for each in shown]
            case Not(literal) if standing.presumed == (literal,):
                return [replace(node, kind="assumption")]
        assert not isinstance(condition, Quantified), "the program is not ground"
        literal = condition.literal if isinstance(condition, Not) else condition
        return [self._literal(literal, node, depth)]

    def _literal(self, literal: Literal, node: Node, depth: int) -> Node:
        found = self._evaluation.finding(literal.predicate)
        fact = (
            self._evaluation.facts.get(replace(literal, negated=False)) if literal.arguments else found.fact
        )
        if fact:
            return _fact(node.text, node.literal, node.holds, fact)
        if limit := limit_rule(self._evaluation.policy, literal.predicate):
            children = tuple(each for part in limit.body for each in self._condition(part, depth + 1))
            if node.holds is None and len(children) == 1:
                return replace(node, kind=children[0].kind)
            return replace(node, kind="rule", rule=limit.as_written.label or None, children=children)
        deciding = found.winners[:1] or [
            each for each in found.applications if each.standing.truth is not False
        ]
        if not deciding:
            unsure = self._evaluation.facts.get(replace(literal, negated=False))
            kind: typing.Literal["missing", "rule"] = "missing" if node.holds is None else "rule"
            return replace(node, kind=kind, quotes=(unsure.quote,) if unsure and unsure.quote else ())
        roles: dict[bool, Role] = {True: "supports", False: "attacks"}
        children = tuple(self._rule(each, roles[_gives(each, literal)], depth) for each in deciding)
        if len(children) == 1 and children[0].role == "supports" and children[0].holds == node.holds:
            return replace(children[0], role="premise")
        return replace(node, kind="rule", children=children)

    def _comparison(self, comparison: Comparison, node: Node, depth: int) -> Node:
        left, right = (
            self._evaluation.measures.measure(side) for side in (comparison.left, comparison.right)
        )
        working = tuple(
            each for side in (comparison.left, comparison.right) for each in self._working(side, depth + 1)
        )
        if isinstance(left.value, Symbol) and isinstance(comparison.right, Symbol) and Bound.of(comparison):
            if len(working) == 1 and working[0].text == node.text:
                return replace(working[0], literal=node.literal)
            return replace(node, children=working)
        if left.value is None or right.value is None:
            known = any(each.kind != "missing" for each in working)
            kind: typing.Literal["missing", "assumption"] = "missing" if node.holds is None else "assumption"
            return replace(node, children=working) if known else replace(node, kind=kind)
        relation = "not " * (not node.holds) + wording.relation(comparison.operator, right.value)
        if isinstance(right.value, Symbol):
            relation = "the same as" if node.holds == (comparison.operator == "=") else "different from"
        return replace(
            node,
            text=f"{wording.value(left.value)} is {relation} {wording.value(right.value)}",
            children=working,
        )

    def _working(self, expression: Expression, depth: int) -> Iterator[Node]:
        """The arithmetic, and under it where each number came from."""
        measured = self._evaluation.measures.measure(expression)
        totalled = {
            each
            for part in parts([expression])
            if isinstance(part, Aggregate) and self._evaluation.measures.is_total(part)
            for each in names([part])
        }
        inputs = tuple(self._inputs(expression, depth + 1, totalled, set()))
        if measured.filled is None or measured.value is None or measured.filled == measured.value:
            yield from inputs
        else:
            text = f"{wording.expression(measured.filled)} = {wording.value(measured.value)}"
            yield Node("calculation", text, True, "premise", children=inputs)

    def _inputs(
        self, expression: Expression, depth: int, totalled: set[str], told: set[str]
    ) -> Iterator[Node]:
        match expression:
            case str() if expression not in told:
                told.add(expression)
                yield from self._number(expression, depth, expression in totalled)
            case Arithmetic(left, _, right):
                yield from self._inputs(left, depth, totalled, told)
                yield from self._inputs(right, depth, totalled, told)
            case Aggregate(_, arguments):
                yield from (node for each in arguments for node in self._inputs(each, depth, totalled, told))
            case Tally(_, items) if depth < MAX_DEPTH:
                for where, value in items:
                    yield from self._condition(where, depth) if names([where]) else ()
                    if self._evaluation.judge(where).truth:
                        yield from self._inputs(value, depth, totalled, told)

    def _number(self, name: str, depth: int, totalled: bool) -> Iterable[Node]:
        whole = self._evaluation.for_item(None) if totalled else self._evaluation
        found = whole.finding(name)
        if found.fact and found.value is not None:
            return [_fact(wording.stated(name, found.value, self._vocabulary), name, True, found.fact)]
        if totalled and depth < MAX_DEPTH and (items := whole.measures.item_scopes(name)):
            tellers = (
                _Teller(whole.for_item(place), self._arguments, self._written) for place in range(len(items))
            )
            return [node for teller in tellers for node in teller._number(name, depth + 1, False)]
        deciding = found.winners[:1] or [
            each for each in found.applications if each.standing.truth is not False
        ]
        if deciding or found.has_no_route:
            return [self._rule(each, "premise", depth) for each in deciding]
        return [Node("missing", wording.question(Literal(name), self._vocabulary), None, "premise", name)]


def _fact(text: str, literal: str | None, holds: bool | None, fact: Fact | None) -> Node:
    quotes = (fact.quote,) if fact and fact.quote else ()
    return Node(
        "fact", text, holds, "premise", literal, weight=fact.confidence if fact else None, quotes=quotes
    )


def _gives(application: Application, about: Literal | Comparison) -> bool:
    """Whether a rule is on the side of `about`."""
    if isinstance(about, Literal):
        return application.rule.denies == about.negated
    bound = Bound.of(about)
    return not application.closes and (
        application.value is None or bool(bound and bound.admits(application.value))
    )


def _has_variables(application: Application) -> bool:
    formulas = parts((application.rule.head, *application.rule.body))
    return any(map(_is_instance, formulas))


def _is_instance(formula: object) -> bool:
    return isinstance(formula, Literal) and bool(formula.arguments)
