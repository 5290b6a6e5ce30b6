"""The parts of an answer: each a speech act, with the words before it that it may lean on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rebut.discourse.parser import bounded
from rebut.discourse.tree import Act, Unit
from rebut.documents.document import Document
from rebut.documents.outline import Sentence, outline
from rebut.models.tuned import Tokenizer
from rebut.readers.tuned.questions import BEFORE, Wording


@dataclass(frozen=True)
class Part:
    span: tuple[int, int]  #: in the answer
    wording: Wording
    acts: tuple[float, ...]

    @property
    def act(self) -> Act:
        return list(Act)[self.acts.index(max(self.acts))]

    def chance(self, *acts: Act) -> float:
        return sum(chance for act, chance in zip(Act, self.acts, strict=True) if act in acts)


def sentences_of(answer: str, tokenizer: Tokenizer) -> list[Sentence]:
    return bounded(outline(Document("the answer", answer)), tokenizer)


def parts_of(units: Sequence[Unit], tokenizer: Tokenizer) -> list[Part]:
    found, before = [], ""
    for unit in units:
        context, lead = before, unit.sentence.stem
        if lead and lead.text not in before:  # an item means little without its list's lead-in
            context = f"{tokenizer.tail(lead.text, BEFORE // 2)} … {tokenizer.tail(before, BEFORE // 2 - 2)}"
        passage = unit.passage.strip()
        found.append(Part(passage.span, Wording(passage.text, context), unit.acts))
        before = tokenizer.tail(f"{before} {passage.text}".strip(), BEFORE)
    return found
