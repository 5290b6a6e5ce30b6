"""Put an answer's instructions in a form that a policy's outcomes can be matched with."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from rebut.policy.records import BLANK, Kind
from rebut.readers.local import wording
from rebut.readers.local.assertions import Assertion
from rebut.readers.local.catalogue import Catalogue
from rebut.readers.local.lexicon import cue

_INTERVAL = re.compile(
    r"\b(?:(?:every|each|once a)(?P<other> other)? (?P<period>hour|day|week|month|year)"
    r"|(?P<adverb>hour|dai|week|month|year)ly|(?:annual|(?P<two>biennial))(?:ly)?)\b",
    re.I,
)
_AND_DO = re.compile(
    r"(?:,? and |, (?=.* and |then ))(?:then |also )?"
    r"(?=([a-z]+)(?<!ing) (?:the|an?|your|some|it|him|her|them|his|their)\b)"
)
_NO_VERBS = ("preposition", "subject", "auxiliary", "proviso", "open_question", "override")
_DUTY = re.compile(r"\w+(?:'ll| will)? (?:also )?(?:must|should|need to|have to) ", re.I)


def separate(assertion: Assertion, catalogue: Catalogue) -> Iterator[Assertion]:
    """One assertion for each thing to be done, so that none is taken for left out, or goes unchecked."""
    text = assertion.outcome if catalogue.is_local else _with_joints(assertion)
    amounts = (each.predicate for each in catalogue.wordings if each.predicate.kind is Kind.AMOUNT)
    if _INTERVAL.search(text) and any(f"every {BLANK}" in each.meaning for each in amounts):
        text = _INTERVAL.sub(_as_figure, text)
    duty = _DUTY.match(text)
    commands = (duty or not cue("subject").match(text)) and not wording.is_negative(text)
    joints = [
        each
        for each in (_AND_DO.finditer(text) if commands and not catalogue.is_local else ())
        if not any(cue(kind).fullmatch(each[1]) for kind in _NO_VERBS)
    ]
    starts, ends = [0, *(each.end() for each in joints)], [*(each.start() for each in joints), len(text)]
    for start, end in zip(starts, ends, strict=True):
        part = wording.as_sentence(f"{duty.group() if duty and start else ''}{text[start:end]}")
        yield replace(assertion, outcome=part, whole=part) if joints else replace(assertion, outcome=text)


def _with_joints(assertion: Assertion) -> str:
    """The outcome, with the commas and the "and" between its parts that the parser left out."""
    words = map(re.escape, assertion.outcome.rstrip(".").split())
    found = re.search(",? (?:and )??".join(words), assertion.sentence, re.I)
    return wording.as_sentence(found.group()) if found else assertion.outcome


def _as_figure(found: re.Match[str]) -> str:
    """Where an amount is how often, "every year" and "biennially" are figures too."""
    period = (found["period"] or found["adverb"] or "year").lower()
    return f"every {2 if found['other'] or found['two'] else 1} {period.replace('dai', 'day')}"
