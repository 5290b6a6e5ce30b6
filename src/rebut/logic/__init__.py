"""Defeasible logic programming (DeLP): programs, arguments, and what they warrant."""

from rebut.logic.arguments import Argument
from rebut.logic.dialectics import DialecticalTree
from rebut.logic.program import Program
from rebut.logic.results import Answer, Result
from rebut.logic.syntax import Literal, Priority, Rule

__all__ = ["Answer", "Argument", "DialecticalTree", "Literal", "Priority", "Program", "Result", "Rule"]
