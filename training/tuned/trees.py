"""Examples for the discourse parser: real and invented policies, answers, and GUM."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from random import Random

from rebut.discourse.parser import BEGINS, CONTINUES, OUTSIDE, RELATIONS, Genre, bounded, windows
from rebut.discourse.relations import Relation
from rebut.discourse.tree import Act, Role, Unit
from rebut.documents.blocks import Kind
from rebut.documents.outline import Sentence
from rebut.documents.passage import Passage
from rebut.models.tuned import Tokenizer
from rebut.readers.tuned.answer.parts import sentences_of
from training.reader import corpus
from training.tuned.claims import answer_units, as_a_letter
from training.tuned.examples import Example
from training.tuned.labels import Record, Text, Workshop, is_held, name_of, records

_ROLES = {"O": Role.OUTCOME, "C": Role.CONDITION, "orC": Role.OR_CONDITION, "X": Role.EXCEPTION}
_ASIDES = ("EVEN", "WHY", "FOR", "EG")
_GUM = {
    "contingency": Relation.CONDITION,
    "concession": Relation.CONCESSION,
    "adversative": Relation.CONTRAST,
    "cause": Relation.CAUSE,
    "result": Relation.RESULT,
    "explanation": Relation.EVIDENCE,
    "purpose": Relation.PURPOSE,
    "background": Relation.BACKGROUND,
    "organization": Relation.BACKGROUND,
    "attribution": Relation.BACKGROUND,
    "topic": Relation.BACKGROUND,
    "circumstance": Relation.CIRCUMSTANCE,
    "evaluation": Relation.EVALUATION,
    "disjunction": Relation.ALTERNATIVE,
}


@dataclass(frozen=True)
class Gold:
    """A labelled unit. `linked` says whether its head, or its having none, is known."""

    unit: Unit
    linked: bool = False
    act: Act | None = None


def examples(workshop: Workshop, chance: Random) -> Iterator[Example]:
    tokenizer = workshop.tokenizer
    for record in records("trees.jsonl"):
        gold = policy_tree(record, workshop.text(record["source"]))
        for _ in range(3):
            yield from _windows(gold, Genre.RULES, is_held(name_of(record["source"])), tokenizer, chance)
    for policy in workshop.sources.corpus.values():
        answers = [answer for case in policy.cases for answer in case.answers]
        provisos = [a for a in answers if any(m.tag in "CX" for m in a.marks) or chance.random() < 0.15]
        for marked in (policy.source, *provisos):
            gold = _of_marks(marked, sentences_of(marked.text, tokenizer))
            yield from _windows(gold, Genre.RULES, is_held(policy.id), tokenizer)
    for group in records("groups-*.jsonl"):
        held = is_held(name_of(group["source"]))
        for case in group["cases"]:
            alone = [[{"text": each["text"]}] for each in group["claims"].values() if chance.random() < 0.1]
            for answer in (*(as_a_letter(each, chance) for each in case["answers"]), *alone):
                units = answer_units(answer, workshop)
                gold = [
                    Gold(unit, act=Act(part["act"]) if "act" in part else None) for unit, part, _ in units
                ]
                if "act" in answer[0]:
                    yield from _windows(gold, Genre.ANSWER, held, tokenizer, case=case["text"])
                else:  # a claim by itself is a decision or a remark, and may have several parts
                    yield from _claim_alone(gold, held, tokenizer, case["text"])
    for part in ("train", "dev"):
        for path in sorted((workshop.sources.data / "gum" / part).glob("*.rsd")):
            if part == "dev" or "_voyage_" not in path.name:  # those texts are CC BY-SA
                yield from _windows(gum_tree(path, tokenizer), Genre.PROSE, part == "dev", tokenizer, chance)


def _claim_alone(gold: Sequence[Gold], held: bool, tokenizer: Tokenizer, case: str) -> Iterator[Example]:
    if len(gold) == 1 and re.search(r"\b[Yy]ou(?:r|'\w+)?\b|^(?:Yes|No)\b", gold[0].unit.text):
        for example in _windows(
            [replace(gold[0], act=Act.DECISION)], Genre.ANSWER, held, tokenizer, case=case
        ):
            yield replace(example, targets=[each for each in example.targets if each[0] == "act"])


def _placed(sentence: Sentence, start: int, end: int, role: Role) -> Unit | None:
    own = [at for at, place in enumerate(sentence.passage.places) if start <= place < end]
    return Unit(sentence, own[0], own[-1] + 1, role) if own else None


def _joined(units: Sequence[Sequence[Unit]], links: Mapping[int, tuple[Relation, int]] | None) -> list[Gold]:
    """Each sentence's units as a tree. A condition hangs from its outcome, and that from its link."""
    firsts = [sum(map(len, units[:at])) for at in range(len(units))]
    outcomes = [[n for n, each in enumerate(own) if each.role is Role.OUTCOME] for own in units]
    gold = []
    for at, own in enumerate(units):
        relation, other = (links or {}).get(at, (None, at))
        head = None if other == at else firsts[other] + next(iter(outcomes[other]), 0)
        for number, unit in enumerate(own):
            if unit.role is Role.OUTCOME or not outcomes[at]:
                first = number == next(iter(outcomes[at]), 0)
                tie = (head, relation) if first else (firsts[at] + next(iter(outcomes[at]), 0), Relation.LIST)
                gold.append(Gold(replace(unit, head=tie[0], relation=tie[1]), links is not None or not first))
                continue
            # In "if A, X; if B, Y" conditions come first, and in "X if A; Y if B" they follow.
            leading = outcomes[at][0] > 0
            ahead = [n for n in outcomes[at] if (n > number) == leading]
            governor = min(ahead or outcomes[at], key=lambda n, number=number: abs(n - number))
            kind = Relation.EXCEPTION if unit.role is Role.EXCEPTION else Relation.CONDITION
            sure = len(outcomes[at]) == 1 or (own[-1].role is Role.OUTCOME) == leading
            gold.append(Gold(replace(unit, head=firsts[at] + governor, relation=kind), sure))
    return gold


def policy_tree(record: Record, text: Text) -> list[Gold]:
    units: list[list[Unit]] = [[] for _ in text.sentences]
    links = {}
    for labelled in record["sentences"]:
        for at in text.at(labelled["span"]):
            placed = (
                _placed(text.sentences[at], a, b, _ROLES.get(r, Role.EXCEPTION))
                for r, a, b in labelled["units"]
            )
            units[at] = units[at] or [each for each in placed if each]
            if heads := "head" in labelled and text.at(labelled["head"]):
                links[at] = (Relation(labelled["relation"]), heads[0])
    whole = [own or [Unit(each, 0, len(each.text))] for own, each in zip(units, text.sentences, strict=True)]
    return _joined(whole, links)


def _of_marks(marked: corpus.Marked, sentences: Sequence[Sentence]) -> list[Gold]:
    """Table rows carry no marks there, so they are left out."""

    def role(mark: corpus.Mark) -> Role:
        if mark.tag == "X" or mark.tag not in corpus.CONDITIONS:
            return Role.EXCEPTION if mark.tag == "X" else Role.OUTCOME
        return Role.OR_CONDITION if mark.alternative else Role.CONDITION

    marks = [each for each in marked.marks if each.tag not in (*_ASIDES, "ELSE", "SAME")]
    units = []
    for sentence in (each for each in sentences if not each.cells):
        own = [unit for mark in marks if (unit := _placed(sentence, mark.start, mark.end, role(mark)))]
        tested = any(each.role is not Role.OUTCOME for each in own)
        units.append(own if tested else [Unit(sentence, 0, len(sentence.text))])
    return _joined(units, None)


def gum_tree(path: Path, tokenizer: Tokenizer) -> list[Gold]:
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines() if line]
    gold, paragraph = [], 0
    for _, run in groupby(rows, lambda row: re.findall(r"sid=\d+", row[5])):
        own, text, spans = list(run), "", []
        for row in own:
            words = re.sub(r" (?=[,.;:?!)%]|n't|'\w)|(?<=\() ", "", row[1])
            spans.append((len(text), len(text) + len(words)))
            text += f"{words} "
        paragraph += "para=" in own[0][5] or "heading=" in own[0][5]
        kind = Kind.HEADING if "heading=" in own[0][5] else Kind.PARAGRAPH
        pieces = bounded(
            [Sentence(Passage(text[:-1], tuple(range(len(text) - 1))), kind, 0, paragraph)], tokenizer
        )
        for row, span in zip(own, spans, strict=True):
            unit = next(found for piece in pieces if (found := _placed(piece, *span, Role.OUTCOME)))
            names = row[7][:-2].split("-")[::-1]
            usual = Relation.LIST if row[7].endswith("_m") else Relation.ELABORATION
            relation = next((_GUM[name] for name in names if name in _GUM), usual)
            head = int(row[6]) - 1
            gold.append(Gold(replace(unit, head=head, relation=relation) if head >= 0 else unit, True))
    return gold


def _windows(
    gold: Sequence[Gold],
    genre: Genre,
    held: bool,
    tokenizer: Tokenizer,
    chance: Random | None = None,
    case: str = "",
) -> Iterator[Example]:
    """With `chance`, the windows start at another sentence each time."""
    sentences = list(dict.fromkeys(each.unit.sentence for each in gold))
    skipped = chance.randrange(min(8, len(sentences))) if chance and not held and chance.random() < 0.7 else 0
    for view in windows(sentences[skipped:], genre, tokenizer, case):
        ids, rows = tokenizer.encode(view.question)
        example = Example(f"parsing {genre}", held, ids)
        first = {each: rows[1][2 * at + 1].start for at, each in enumerate(view.sentences)}
        shown = [at for at, each in enumerate(gold) if each.unit.sentence in first]
        fresh, tags = set(view.sentences[view.parsed :]), {}
        for at in shown:
            unit, start = gold[at].unit, first[gold[at].unit.sentence]
            spans = tokenizer.spans(unit.sentence.text)
            own = [start + n for n, (a, b) in enumerate(spans) if a < unit.end and unit.start < b] or [start]
            taught = gold[at].linked and unit.sentence in fresh
            head = at if unit.head is None else unit.head
            example.links.append((own[0], own[-1] + 1, shown.index(head) if taught and head in shown else -1))
            if unit.sentence not in fresh:
                continue
            tags |= dict.fromkeys(range(own[0], own[-1] + 1), CONTINUES) | {own[0]: BEGINS}
            place = slice(own[0], own[-1] + 1)
            if genre is Genre.RULES:
                example.teach("role", list(Role).index(unit.role), place, 0.15)
            if gold[at].linked and unit.relation:
                example.teach("relation", RELATIONS.index(unit.relation), place, 0.15)
            if act := gold[at].act:
                example.teach("act", list(Act).index(act), place, 0.5)
        for sentence in fresh:
            for row in range(first[sentence], first[sentence] + tokenizer.count(sentence.text)):
                if row in tags or genre is Genre.RULES:
                    example.teach("tag", tags.get(row, OUTSIDE), slice(row, row + 1), 0.06)
        yield example
