"""Fallacies found by a chat model. Its quotes must be in the text, and its rewrites are judged afresh."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from pydantic import BaseModel

from rebut.fallacies.finding import Fallacy, Kind
from rebut.fallacies.findings import THRESHOLD, Findings
from rebut.fallacies.kinds import DATA, descriptions
from rebut.fallacies.parts import Part, Span, overlap
from rebut.models.chat.client import Chat, Reply, Usage, concurrently
from rebut.models.chat.replies import InvalidReply
from rebut.readers.llm.prompting import line
from rebut.readers.llm.quoting import locate

_MOST_CHARACTERS = 6000  # in one request


class Step(BaseModel):
    quote: str
    premise: str | None
    conclusion: str | None
    why: str
    kind: Kind
    confidence: float
    rewrite: str | None


class Steps(BaseModel):
    findings: list[Step]


@cache
def instructions() -> str:
    kinds = (f"- `{kind}`: {each.covers}" for kind, each in descriptions().items())
    return "\n".join([(DATA / "prompt.md").read_text("utf-8").strip(), *kinds])


class LlmSpotter:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat

    @property
    def models(self) -> tuple[tuple[str, str], ...]:
        return ((self._chat.model, f"fallacies-{hashlib.sha256(instructions().encode()).hexdigest()[:12]}"),)

    def spot(self, text: str, parts: Sequence[Part], threshold: float) -> Findings:
        replies = concurrently(partial(self._spot_in, text, threshold), _stretches(parts))
        found = tuple(each for reply in replies for each in reply.value)
        return Findings(found, sum((reply.usage for reply in replies), Usage()), self.models)

    def _spot_in(self, text: str, threshold: float, span: Span) -> Reply[list[Fallacy]]:
        start, stretch = span[0], text[slice(*span)]
        first = self._judge(stretch)
        checked = self._with_sound_rewrites(stretch, [f for f in first.value if f.confidence >= threshold])
        placed = [replace(each, span=(start + each.span[0], start + each.span[1])) for each in checked.value]
        return Reply(placed, first.usage + checked.usage)

    def _judge(self, text: str) -> Reply[list[Fallacy]]:
        return self._chat.fill(instructions(), line(text=text), Steps, partial(_located, text))

    def _with_sound_rewrites(self, text: str, found: list[Fallacy]) -> Reply[list[Fallacy]]:
        """The rewrites are put into the text, and a second request, which is not told so, judges it."""
        mended, at, places = "", 0, {}
        for each in sorted(found, key=lambda each: each.span):
            if each.rewrite and each.span[0] >= at:
                mended += text[at : each.span[0]] + each.rewrite
                places[each], at = (len(mended) - len(each.rewrite), len(mended)), each.span[1]
        if not places:
            return Reply(found, Usage())
        second = self._judge(mended + text[at:])
        faults = [each.span for each in second.value if each.confidence >= THRESHOLD]
        sound = {each for each, place in places.items() if not any(overlap(place, span) for span in faults)}
        return Reply([each if each in sound else replace(each, rewrite=None) for each in found], second.usage)


def _stretches(parts: Sequence[Part]) -> Iterator[Span]:
    spans = [part.passage.span for part in parts]
    start, end = spans[0]
    for following in spans[1:]:
        if following[1] - start > _MOST_CHARACTERS:
            yield start, end
            start = following[0]
        end = following[1]
    yield start, end


def _located(text: str, steps: Steps) -> list[Fallacy]:
    found: list[Fallacy] = []
    for number, step in enumerate(steps.findings):
        if not 0 <= step.confidence <= 1:
            raise InvalidReply(f"findings.{number}.confidence is not from 0 to 1")
        span = _place(step.quote, text, f"findings.{number}.quote", [each.span for each in found])
        words = text[slice(*span)]
        premise, conclusion = (
            text[slice(*_place(said, text, f"findings.{number}.{name}"))] if said else None
            for name, said in (("premise", step.premise), ("conclusion", step.conclusion))
        )
        rewrite = (step.rewrite or "").strip()
        changed = _letters(rewrite) not in ("", _letters(words))
        found.append(
            Fallacy(
                step.kind.value,
                span,
                step.confidence,
                text=words,
                premise=premise,
                conclusion=conclusion,
                why=step.why.strip() or descriptions()[step.kind].why,
                rewrite=rewrite if changed else None,
            )
        )
    return found


def _place(quoted: str, text: str, field: str, taken: Sequence[Span] = ()) -> Span:
    if span := locate(quoted, text, taken):
        return span
    raise InvalidReply(f"{field} is not in the text; copy one unbroken run of its words exactly")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
