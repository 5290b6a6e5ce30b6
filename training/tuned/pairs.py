"""Examples of what a case says of a condition, and of what a claim says of an outcome."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from random import Random

from rebut.language.limits import limits
from rebut.language.quantities import figures
from rebut.readers.tuned.case.values import mentions
from rebut.readers.tuned.comparing import order
from rebut.readers.tuned.questions import CASE, Match, Says, Wording, of_fact, of_match, token_rows
from training.reader import corpus
from training.tuned.claims import as_a_letter, worded_parts
from training.tuned.examples import Example
from training.tuned.labels import Record, Text, Workshop, is_held, name_of, records
from training.tuned.passages import retyped

_SAYS = {"y": Says.YES, "n": Says.NO, "?": Says.NOTHING, "h": Says.POSSIBLY}
_MATCHES = {"=": Match.ASSERTS, "!": Match.DENIES, ">": Match.EXCEEDS, "0": Match.OTHER}
_FORCES = ("-", "must", "should", "may", "neednot", "mustnot")
_ORDERS = {"<": (-1,), "<=": (-1, 0), ">=": (0, 1), ">": (1,)}


def examples(workshop: Workshop, chance: Random) -> Iterator[Example]:
    for group in records("groups-*.jsonl"):
        yield from _of_group(group, workshop, chance)
    for block in records("pairs-*.jsonl"):
        yield from _of_block(block, workshop)
    for each in workshop.sources.corpus.values():
        yield from _of_corpus(each, workshop, chance)
    for line in (corpus.FOLDER.parent / "near_misses.txt").read_text("utf-8").splitlines():
        case, _, said = line.partition(" :: ")
        for each in said.split("; ") if said and not line.startswith("#") else ():
            yield _fact(case, Wording(each[1:]), _SAYS["yn?"["+-?".index(each[0])]], None, False, workshop)


def _fact(
    case: str,
    wording: Wording,
    says: Says | None,
    words: Sequence[str] | None,
    held: bool,
    workshop: Workshop,
) -> Example:
    """`words` are those of the figures that the wording is about, if they are known."""
    turns = re.split(r"\(Asked: (.*?\?)\) ?", case)
    chat = [{"role": "assistant" if at % 2 else "user", "content": text} for at, text in enumerate(turns)]
    lines = workshop.evidence(chat).about([wording.text], CASE)
    ids, rows = workshop.tokenizer.encode(of_fact(lines, wording, workshop.tokenizer))
    example = Example("facts", held, ids)
    if says is not None:
        example.teach("fact", says)
    for line, own in zip(lines, rows[0][2::2], strict=True) if words is not None else ():
        for figure in mentions(line.text, None):
            said = line.text[figure.start : figure.end]
            meant = any(
                _holds(said, each) or (_holds(each, said) and each in line.text) for each in words or ()
            )
            example.teach("value", meant, token_rows(line.text, figure, own, workshop.tokenizer), 0.7)
    return example


def _holds(words: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w.,]){re.escape(words)}(?![.,]?\d|[a-z])", text))


def _match(
    case: str, claim: Wording, outcome: Wording, match: Match, held: bool, workshop: Workshop
) -> Example:
    question = of_match(case, claim, outcome, workshop.tokenizer)
    example = Example("matches", held, workshop.tokenizer.encode(question)[0])
    example.teach("match", match)
    return example


def _in_sentence(text: Text, span: Sequence[int]) -> Wording | None:
    for at in text.at(span)[:1]:
        passage = text.sentences[at].passage
        own = (
            letter
            for letter, place in zip(passage.text, passage.places, strict=True)
            if span[0] <= place < span[1]
        )
        return Wording("".join(own).strip(), text.index.in_context(at))
    return None


def _within(condition: str, words: str) -> bool | None:
    """Whether the one figure in `words` meets the condition's limits, if code can tell."""
    bounds, found = limits(condition), figures(words)
    orders = [order(found[0], each.figure) for each in bounds] if len(found) == 1 else []
    if not orders or None in orders:
        return None
    return all(sign in _ORDERS[each.operator] for sign, each in zip(orders, bounds, strict=True))


def _of_group(group: Record, workshop: Workshop, chance: Random) -> Iterator[Example]:
    text, held = workshop.text(group["source"]), is_held(name_of(group["source"]))
    for case in group["cases"]:
        given = [words for name in group["numbers"] for words in case["facts"].get(name, ())]
        for name, label in case["facts"].items():
            if name in group["numbers"]:
                yield _fact(case["text"], Wording(group["numbers"][name]), None, label, held, workshop)
                continue
            condition, says = group["conditions"][name], _SAYS[label]
            typed = retyped(case["text"], chance)
            yield _fact(typed, Wording(condition["text"]), says, None, held, workshop)
            if condition["span"] and (wording := _in_sentence(text, condition["span"])):
                fitting = [each for each in given if _within(wording.text, each) is (says is Says.YES)]
                words = [] if says is Says.NOTHING else fitting if len(fitting) == 1 else None
                yield _fact(
                    case["text"], wording, says, words if limits(wording.text) else None, held, workshop
                )
        for wording, part in (each for answer in case["answers"] for each in worded_parts(answer, workshop)):
            if part["act"] == "repeat" and "verdict" in part:
                says = {"C": Says.YES, "X": Says.NO}.get(part["verdict"], Says.NOTHING)
                yield _fact(case["text"], Wording(wording.text), says, None, held, workshop)
    said = [
        (Wording(claim["text"]), claim["outcomes"], chance.choice(group["cases"])["text"], 1.0)
        for claim in group["claims"].values()
    ]
    said += [
        (wording, part.get("outcomes", {}), case["text"], 0.7 if "outcomes" in part else 0.25)
        for case in group["cases"]
        for answer in case["answers"]
        for wording, part in worded_parts(as_a_letter(answer, chance), workshop)
        if "outcomes" in part
        or part["act"] not in ("decision", "remark")  # a remark's were often left unmarked
    ]
    for claim, marks, case, share in said:
        for name, outcome in group["outcomes"].items():
            if name in marks or chance.random() < share:
                yield _match(case, claim, Wording(outcome), _MATCHES[marks.get(name, "0")], held, workshop)


def _of_block(block: Record, workshop: Workshop) -> Iterator[Example]:
    held = is_held(block.get("case") or block["outcome"])
    for wording, label in block.get("facts", ()):
        says, words = (_SAYS[label], None) if isinstance(label, str) else (None, label)
        yield _fact(block["case"], Wording(wording), says, words, held, workshop)
    for said, match, force in block.get("claims", ()):
        question, _, claim = said.rpartition(" >> ")
        example = _match(question, Wording(claim), Wording(block["outcome"]), _MATCHES[match], held, workshop)
        example.teach("force", _FORCES.index(force))
        yield example


def _of_corpus(policy: corpus.Example, workshop: Workshop, chance: Random) -> Iterator[Example]:
    text, held = workshop.text({"corpus": policy.id}), is_held(policy.id)
    named = [(mark, _in_sentence(text, (mark.start, mark.end))) for mark in policy.source.marks if mark.name]
    for case in policy.cases:
        for name, label in case.facts.items():
            for wording in [
                w for mark, w in named if w and mark.name == name and mark.tag in corpus.CONDITIONS
            ][:1]:
                if label in ("yes", "no", "?"):
                    yield _fact(
                        case.text,
                        wording,
                        _SAYS[label[0]],
                        [] if limits(wording.text) else None,
                        held,
                        workshop,
                    )
                else:
                    says = {True: Says.YES, False: Says.NO, None: None}[_within(wording.text, label)]
                    yield _fact(case.text, wording, says, [label], held, workshop)
        for answer in case.answers:
            claimed = [mark for mark in answer.marks if mark.tag == "O"]
            for mark, wording in named if len(claimed) == 1 and "=" not in claimed[0].sign else ():
                same = mark.name == claimed[0].name != "_"
                if (
                    wording
                    and mark.tag == "O"
                    and mark.sign in ("+", "-")
                    and chance.random() < (0.5 if same else 0.1)
                ):
                    match = (
                        Match.OTHER
                        if not same
                        else Match.ASSERTS
                        if mark.sign == claimed[0].sign
                        else Match.DENIES
                    )
                    yield _match(case.text, Wording(answer.text), wording, match, held, workshop)
