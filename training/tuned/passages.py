"""Examples of what passages do to a claim. Each pass over the claims shows them among other passages."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from rebut.discourse.tree import Act
from rebut.language.quantities import figures
from rebut.readers.tuned.questions import CASE, PASSAGES, Effect, Outlook, of_passages
from training.tuned.claims import Labelled
from training.tuned.examples import Example
from training.tuned.labels import Workshop
from training.tuned.retrieval import deciding

_OPENINGS = ("Hi there,\n\n", "Hello! ", "Good morning. ", "Quick one: ", "Sorry to bother you. ")
_ENDINGS = ("\n\nThanks,\nJo", " Thanks in advance.", " Many thanks!", " Cheers", " It's been a long week.")


def retyped(case: str, chance: Random) -> str:
    """Now and then, the same case as someone else would type it."""
    if chance.random() < 0.1:
        case = chance.choice(_OPENINGS) + case
    if chance.random() < 0.1:
        case += chance.choice(_ENDINGS)
    return re.sub(r"[.,;?!](?= |$)|'", "", case.lower()) if chance.random() < 0.06 else case


def examples(
    claims: Sequence[Labelled], ranks: Sequence[list[int]], workshop: Workshop, chance: Random, room: int
) -> Iterator[Example]:
    """`room` is about how many tokens of passages an example has."""
    for claim, ranked in zip(claims, ranks, strict=True):
        if claim.held:
            yield _example(claim, ranked, PASSAGES, workshop)
            continue
        if claim.effects is None and claim.outlook is Outlook.CONFIRMED and chance.random() < 0.5:
            continue  # nine in ten of RAGTruth's sentences are sound
        claim = replace(claim, case=retyped(claim.case, chance))
        marked, tokens = claim.effects or {}, chance.randint(room - 90, room + 40)
        others = [
            at for at in ranked if at not in marked and (claim.effects is None or chance.random() > 0.12)
        ]
        wanted = [*deciding(claim), *(at for at in marked if chance.random() < 0.85), *others]
        yield _example(claim, wanted, tokens if claim.effects is not None else room + 40, workshop)
        if changed := _with_another_figure(claim, chance):
            yield _example(changed, wanted, tokens, workshop)
        if deciding(claim) and chance.random() < 0.05:
            # Where the search misses the deciding passage, the model must not guess what it said.
            apart = [at for at in others if marked.keys().isdisjoint(claim.text.index.ancestors(at))]
            unsupported = replace(claim, outlook=Outlook.NOT_COVERED, effects={}, against={})
            yield _example(unsupported, apart[1:], tokens, workshop)


def _with_another_figure(claim: Labelled, chance: Random) -> Labelled | None:
    """A true remark with the one figure that it takes from its passage changed, which the passage refutes."""
    supporting, found = deciding(claim), figures(claim.claim.text)
    if (claim.act, claim.outlook, len(supporting), len(found)) != (Act.REMARK, Outlook.CONFIRMED, 1, 1):
        return None
    text, [figure] = claim.claim.text, found
    digits = re.search(r"(?<![\d.,])\d{1,3}(?![.,]?\d)", text[figure.start : figure.end])
    given = [each.value for each in figures(claim.text.index.texts[supporting[0]])]
    if not digits or figure.value not in given or not figure.unit or chance.random() > 0.5:
        return None
    old = int(digits[0])
    new = chance.choice([old * 2, old // 2, old + 1, old + 5, old + 10, max(1, old - 5), old * 3 // 2])
    if not new or new in (old, *given):
        return None
    words = text[: figure.start + digits.start()] + str(new) + text[figure.start + digits.end() :]
    effects = {**(claim.effects or {}), supporting[0]: Effect.REFUTES}
    return replace(claim, claim=replace(claim.claim, text=words), outlook=Outlook.DEFEATED, effects=effects)


def _example(claim: Labelled, wanted: Sequence[int], tokens: int, workshop: Workshop) -> Example:
    lines = workshop.evidence(claim.case).about([claim.claim.text], CASE)
    question, shown = of_passages(
        claim.text.index, wanted, lines, claim.claim, workshop.tokenizer, None, tokens
    )
    ids, rows = workshop.tokenizer.encode(question)
    example = Example("claims" if claim.act is Act.DECISION else "remarks", claim.held, ids)
    example.teach("verdict", claim.outlook, weight=1.5)
    for at, own in zip(shown, rows[0][1::2], strict=True):
        if claim.effects is not None:
            effect = claim.effects.get(at, Effect.BESIDE)
            example.teach("effect", effect, own, 0.5 if effect else 0.3)
        if at in claim.against:
            example.teach("direction", claim.against[at], own, 0.3)
    return example
