"""What the page sends."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from rebut.checking.report import Verdict
from rebut.server.bodies import Body, Text
from rebut.server.workbench.contests import Changes
from rebut.server.workbench.edits import Edit


class Named(Body):
    policy: str


class Sourced(Body):
    source: list[Text]


class Reviewed(Sourced):
    rules: str


class Compiling(Sourced):
    rules: str | None = None  #: to update, if there are any to keep
    earlier: list[Text] = Field([], description="The source that `rules` were read from.")


class Opening(Reviewed):
    form: Literal["rule", "sentence", "exception"]
    at: int


class Editing(Reviewed):
    edit: Edit


class Fixing(Body):
    rules: str
    request: str


class Shown(Body):
    report: dict[str, Any]
    case: str = ""
    changes: Changes = Changes()


class Replaying(Body):
    report: dict[str, Any]
    rules: str


class Testing(Replaying):
    name: str
    expected: Annotated[Verdict, Field(strict=False)]


class Rows(Body):
    rows: dict[str, dict[str, Any]] = Field(description="By their places in the file.")
