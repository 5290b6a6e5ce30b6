"""The first line of a stored file, which names its format and version."""

from __future__ import annotations

import re
from dataclasses import dataclass

from rebut.policy.scanner import Scanner, shown

_HEADER = re.compile(r"format[^\S\r\n]+(\w[\w-]*)")


@dataclass(frozen=True)
class Header:
    format: str
    version: int

    def __str__(self) -> str:
        return f"format {self.format} {self.version}"

    def read(self, scanner: Scanner) -> bool:
        """Pass this line if it comes next. Another format, or another version, is an error."""
        if not (found := scanner.take(_HEADER)):
            return False
        if found[1] != self.format:
            scanner.refuse(f"this is a {shown(found[1])} file, not a `{self.format}` file", found.start(1))
        with scanner.rest_of_line():
            start, version = scanner.ahead, scanner.whole_number()
            if version != self.version:
                advice = "; upgrade Rebut" if version > self.version else ""
                scanner.refuse(f"this Rebut reads version {self.version}, not {version}{advice}", start)
        return True


POLICY = Header("rebut-policy", 1)
PROGRAM = Header("rebut-program", 1)
