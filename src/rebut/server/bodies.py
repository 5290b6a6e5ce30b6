"""What requests and replies hold. An unknown field is an error: skipping one could change a verdict."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from rebut.documents.document import Document
from rebut.fallacies.findings import THRESHOLD

Assume = Literal["exceptions", "none"]
Criterion = Literal["specificity", "priority", "weight", "none"]
Semantics = Literal["grounded", "preferred", "delp"]
Facts = Annotated[
    dict[str, Any] | None, Field(description="Known facts, by the policy's names. They outrank the case.")
]
Pairs = Annotated[
    list[Annotated[list[str], Field(min_length=2, max_length=2)]],
    Field(description="[stronger, weaker] pairs of rule labels."),
]

Records = Annotated[
    dict[str, Any] | list[Any] | None,
    Field(description="A JSON record, or several, that the policy's paths read."),
]
CLAIM = "a claim in the policy's terms, such as `refund`, `~refund` or `fee = $30`."
_LAPTOPS = "Members may borrow a laptop unless they owe a fine."
_SOURCE = "The text of the policy, or a list of passages or documents."


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Text(Body):
    """A document. Spans count the characters of `text`."""

    name: str = Field(min_length=1, max_length=255, description="What quotes call it.")
    text: str
    pages: list[int] = Field([], description="Where each page starts in the text.")

    @staticmethod
    def of(document: Document) -> Text:
        return Text(name=document.name, text=document.text, pages=list(document.pages))


def documents(source: str | Sequence[str | Text]) -> list[Document]:
    if isinstance(source, str):
        return [Document("source", source)]
    return [
        Document(f"passage {number}", each)
        if isinstance(each, str)
        else Document(each.name, each.text, tuple(each.pages))
        for number, each in enumerate(source, 1)
    ]


class Inquiry(Body):
    source: str | list[str | Text] | None = Field(None, description=_SOURCE)
    policy: str | None = Field(None, description="Instead of `source`: the name of a policy on the server.")
    rules: str | None = Field(None, description="Instead of `source`: the text of a policy file.")
    case: str | list[dict[str, Any]] | dict[str, Any] = Field(
        "", description="The situation, as text, chat messages or an object that holds them."
    )
    facts: Facts = None
    as_of: str | None = Field(None, description="Today's date, as YYYY-MM-DD or YYYY-MM-DDTHH:MM.")
    assume: Assume = Field("exceptions", description="`none` asks about exceptions that are not mentioned.")
    require_complete: bool = Field(False, description="An answer that leaves out a duty is undecided.")
    criterion: Criterion = Field("specificity", description="How arguments are compared.")
    semantics: Semantics = Field("grounded", description="What must agree with warrant.")
    fallacies: bool | None = Field(
        None, description="Look for faults in the reasoning. A check with an LLM does so only if asked."
    )

    @property
    def settings(self) -> dict[str, Any]:
        return self.model_dump(include={"assume", "require_complete", "criterion", "semantics", "fallacies"})


class Check(Inquiry):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "source": _LAPTOPS,
                    "case": "I'm a member. I owe a fine.",
                    "answer": "You may borrow a laptop.",
                }
            ]
        }
    )
    answer: str | dict[str, Any] | None = Field(
        None, description="The answer to check: text, or an assistant's message."
    )
    claim: str | list[str] | None = Field(None, description=f"Instead of `answer`: {CLAIM}")
    records: Records = None
    brief: bool = Field(False, description="Reply with only the verdict and what decides it, not a report.")


class Ask(Inquiry):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"source": _LAPTOPS, "case": "I'm a member. May I borrow a laptop?"}]}
    )
    attempts: int = Field(3, ge=1, le=10, description="The most answers to check.")


class Changes(Body):
    report: dict[str, Any] = Field(description="A report, as any route or `rebut check --json` gave it.")
    facts: Facts = None
    retract: list[str] = Field([], description="Facts to make unknown.")
    weights: dict[str, float] = Field({}, description="New weights from 0 to 1, by rule label.")
    prefer: Pairs = []
    unprefer: Pairs = []
    add: list[str] = Field([], description="Statements, in the syntax of a policy file.")
    remove: list[str] = Field([], description="Labels of rules.")
    assume: Assume | None = None
    criterion: Criterion | None = None
    semantics: Semantics | None = None


class Compile(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"source": _LAPTOPS}]})
    source: str | list[str | Text] = Field(description=_SOURCE)


class Search(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "Everyone I know buys it, so it must be the best."}]}
    )
    text: str = Field(description="Any text. Spans count its characters.")
    threshold: float = Field(THRESHOLD, ge=0, le=1, description="The least confidence of a finding.")


class Upload(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"name": "hours.html", "base64": "PHA+T3Blbi4="}]}
    )
    name: str = Field(min_length=1, max_length=255, description="The file's name; its suffix tells its kind.")
    base64: str = Field(description="The file's bytes.")


class Compiled(Body):
    rules: str = Field(description="The policy file: save it as NAME.delp, or send it back as `rules`.")


class Names(Body):
    policies: list[str]


class Health(Body):
    status: Literal["ok"] = "ok"


class Problem(Body):
    """A failure. It is never a verdict."""

    detail: str = Field(description="The cause.")
    line: int | None = Field(None, description="Where it is, if it is in a policy file.")
