"""The first line of a stored file, which names its format and version."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from rebut.logic.scanner import Scanner, shown
from rebut.policy.policy import Policy

_HEADER = re.compile(r"format[^\S\r\n]+(\w[\w-]*)")


@dataclass(frozen=True)
class Header:
    format: str
    version: int
    newest: int = 1

    def __str__(self) -> str:
        return f"format {self.format} {self.version}"

    def fitting(self, policy: Policy) -> Header:
        """The oldest version that can hold the policy."""
        drafted = policy.quotations or any(each.draft for each in policy.predicates)
        extended = policy.needs_grounding or policy.tables or any(rule.role for rule in policy.rules)
        return replace(self, version=2 if drafted or extended else 1)

    def read(self, scanner: Scanner) -> bool:
        """Pass this line if it comes next. Another format, or an unknown version, is an error."""
        if not (found := scanner.take(_HEADER)):
            return False
        if found[1] != self.format:
            scanner.refuse(f"this is a {shown(found[1])} file, not a `{self.format}` file", found.start(1))
        with scanner.rest_of_line():
            start, version = scanner.ahead, scanner.whole_number()
            if not 1 <= version <= self.newest:
                advice = "; upgrade Rebut" if version > self.newest else ""
                known = f"versions 1 to {self.newest}" if self.newest > 1 else "version 1"
                scanner.refuse(f"this Rebut reads {known}, not {version}{advice}", start)
        return True


# Version 2 adds quotations, drafts, roles, choices, texts, entities, tables and bindings.
POLICY = Header("rebut-policy", 1, newest=2)
PROGRAM = Header("rebut-program", 1, newest=2)
