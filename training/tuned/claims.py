"""Every labelled claim, with its source and case: from the groups, and from RAGTruth."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from random import Random

from rebut.discourse.tree import Act, Unit
from rebut.evaluation.datasets import ragtruth
from rebut.evaluation.rows import Part, part_of
from rebut.readers.tuned.answer.parts import parts_of, sentences_of
from rebut.readers.tuned.questions import Effect, Outlook, Wording
from training.tuned.labels import Record, Text, Workshop, is_held, name_of, records

_OUTLOOKS = dict(zip("CXMN", Outlook, strict=True))
_NAMES = ("Jo", "Priya", "Tom", "Ms Okafor", "Luis", "Mei", "Dr Novak", "Hannah")
_TEAMS = ("Support", "The Help Desk", "People Team", "Billing", "Member Services")
_EFFECTS = {"+": Effect.SUPPORTS, "-": Effect.REFUTES, "?": Effect.WAITS, "~": Effect.IDLE}


@dataclass(frozen=True)
class Labelled:
    """`effects` and `against` go by the place of a sentence. `effects` is None where nobody marked them."""

    text: Text
    held: bool
    case: str
    claim: Wording
    act: Act
    outlook: Outlook
    effects: dict[int, Effect] | None
    against: dict[int, bool] = field(default_factory=dict)


def as_a_letter(parts: Sequence[Record], chance: Random) -> list[Record]:
    """Now and then, the answer between a greeting and a signature, which few writers gave theirs."""
    if chance.random() > 0.1:
        return list(parts)
    reader, writer = chance.sample(_NAMES, 2)
    greeting = chance.choice((f"Hi {reader},", f"Dear {reader},", "Hello,", f"Hello {reader}!", "Hi!"))
    closing = (
        chance.choice(("Best regards,", "Thanks,", "Kind regards", "Cheers,")),
        writer,
        chance.choice(_TEAMS),
    )
    first = {**parts[0], "text": f"\n\n{parts[0]['text'].lstrip()}"}
    ending = [{"act": "chat", "text": f"\n\n{line}"} for line in closing[: chance.randint(1, 3)]]
    return [{"act": "chat", "text": greeting}, first, *parts[1:], *ending]


def answer_units(parts: Sequence[Record], workshop: Workshop) -> list[tuple[Unit, Record, bool]]:
    """The units of a labelled answer, each with its part, and whether it is the whole of that part."""
    texts = [part["text"] if part["text"].startswith("\n") else f" {part['text']}" for part in parts]
    texts[0] = texts[0].lstrip()
    ends, found = list(accumulate(map(len, texts))), []
    for sentence in sentences_of("".join(texts), workshop.tokenizer):
        for part, start, end in zip(parts, [0, *ends], ends, strict=False):
            own = [at for at, place in enumerate(sentence.passage.places) if start <= place < end]
            words = sentence.text[own[0] : own[-1] + 1] if own else ""
            if any(map(str.isalnum, words)):
                found.append((Unit(sentence, own[0] + len(words) - len(words.lstrip()), own[-1] + 1), part))
    return [(unit, part, sum(other is part for _, other in found) == 1) for unit, part in found]


def worded_parts(parts: Sequence[Record], workshop: Workshop) -> Iterator[tuple[Wording, Record]]:
    """Those parts that are one unit, since the label of a longer one may be true of only some of it."""
    units = answer_units(parts, workshop)
    worded = parts_of([unit for unit, _, _ in units], workshop.tokenizer)
    return ((each.wording, part) for each, (_, part, whole) in zip(worded, units, strict=True) if whole)


def from_groups(workshop: Workshop) -> Iterator[Labelled]:
    for group in records("groups-*.jsonl"):
        text, held = workshop.text(group["source"]), is_held(name_of(group["source"]))
        places = [text.at(span) for span in group["passages"]]

        def placed(marks: Mapping[str, str], places: list[list[int]] = places) -> dict[int, str]:
            return {at: mark for number, mark in marks.items() for at in places[int(number)]}

        for case in group["cases"]:
            said = [
                (Wording(claim["text"]), Act.DECISION, case["claims"][name], placed(claim["directions"]))
                for name, claim in group["claims"].items()
                if name in case["claims"]
            ]
            said += [
                (wording, Act(part["act"]), part, {})
                for answer in case["answers"]
                for wording, part in worded_parts(answer, workshop)
                if "verdict" in part
            ]
            for wording, act, labels, directions in said:
                effects = {at: _EFFECTS[mark] for at, mark in placed(labels.get("effects", {})).items()}
                against = {at: mark == "a" for at, mark in directions.items()}
                outlook = _OUTLOOKS[labels["verdict"]]
                yield Labelled(text, held, case["text"], wording, act, outlook, effects, against)


def from_ragtruth(workshop: Workshop) -> Iterator[Labelled]:
    """The summaries, and the half of the questions that `rebut eval --part tuning` names."""
    folder = workshop.sources.data / "ragtruth"
    tuning = {
        row.source_id for row in part_of(list(ragtruth.read(folder / "ragtruth_qa.jsonl")), Part.TUNING)
    }
    for file in ("ragtruth_qa.jsonl", "ragtruth_summary.jsonl"):
        for row in map(json.loads, (folder / file).read_text("utf-8").splitlines()):
            given, name = row["source"], str(row["source_id"])
            if isinstance(given, dict) and name not in tuning:
                continue
            source, case = (given["passages"], given["question"]) if isinstance(given, dict) else (given, "")
            text = workshop.text({"text": source})
            for response in row["responses"]:
                sentences = sentences_of(response["response"], workshop.tokenizer)
                for part in parts_of(
                    [Unit(each, 0, len(each.text)) for each in sentences], workshop.tokenizer
                ):
                    start, end = part.span
                    marks = [
                        m["label_type"] for m in response["labels"] if m["start"] < end and start < m["end"]
                    ]
                    verdict = "X" if any("Conflict" in each for each in marks) else "N" if marks else "C"
                    yield Labelled(text, False, case, part.wording, Act.REMARK, _OUTLOOKS[verdict], None)
