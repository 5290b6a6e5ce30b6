"""Ask a plain DeLP program."""

from __future__ import annotations

from typing import Any

from rebut.cli.query.replies import Question, Reply, absent
from rebut.errors import InputError, LimitError
from rebut.logic import Priority, Program, Rule
from rebut.logic.parsing import parse_literal
from rebut.rendering.answers import result_record
from rebut.rendering.boxes import argument_boxes, positions


def ask_program(statements: list[Rule | Priority], question: Question, budget: dict[str, Any]) -> Reply:

    goal, facts = parse_literal(question.literal), [parse_literal(each, "--fact") for each in question.facts]
    mentioned = Program(statements).predicates if facts else frozenset()
    for fact in facts:
        if (fact.predicate, len(fact.args)) not in mentioned:
            raise InputError(f"--fact {fact}: {absent(fact.predicate, len(fact.args), mentioned)}")
    program = Program([*statements, *facts])
    settings = {"criterion": question.criterion, "semantics": question.semantics, **budget}
    try:
        results = (
            program.query_all(goal, **settings) if goal.variables else (program.query(goal, **settings),)
        )
    except LimitError as error:
        raise LimitError(f"{error}; --steps and --seconds raise the limits") from None
    lines = [f"{each.literal}: {each.answer}" for each in results]
    answer = None if goal.variables else results[0].answer.value
    if (goal.predicate, len(goal.args)) not in program.predicates:
        answer = "unknown"
        lines = [f"{goal}: {answer}", absent(goal.predicate, len(goal.args), program.predicates)]
    elif not results or (answer and not any(positions(results[0], question.semantics))):
        answer = "undecided"
        lines = [f"{goal}: {answer}", "there is no argument for or against it"]
    return Reply(
        answer,
        lines,
        (box for each in results for box in argument_boxes(each, question.semantics)),
        (result_record(each, question.semantics) for each in results),
    )
