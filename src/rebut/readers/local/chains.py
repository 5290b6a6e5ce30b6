"""Rules for conditions that are another rule's outcome: "hives count as an allergy"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rebut.discourse.relations import Relation
from rebut.policy.drafting import Provision
from rebut.policy.formulas import Literal
from rebut.policy.records import Closing
from rebut.readers.local import judges, wording
from rebut.readers.local.judges import Judges
from rebut.readers.local.lexicon import cue
from rebut.readers.local.norms import Norm, Test, tests
from rebut.readers.local.numbers.limits import limits
from rebut.readers.local.vocabulary import Vocabulary

_LIKENESS, _CHANCE = 0.6, 0.8


def _defines(norm: Norm, text: str, test: Test) -> bool:
    """Whether an outcome says that something is the very kind that a nearby rule is for."""
    kind = wording.stems(test.text) - wording.stems(wording.phrase(""))
    verb = cue("defining").search(text)
    near = test.is_scope and test.sentence.section == norm.sentence.section
    return bool(
        near and verb and kind and kind <= wording.stems(text[verb.end() :]) and not wording.is_negative(text)
    )


def _means(text: str, test: Test, judge: Judges) -> bool:
    same = judge.outcomes([judges.outcome_question(text, test.text)])[0, judges.SAME]
    return bool(min(same, judge.nli.judge([(text, test.text)])[0, judges.YES]) > _CHANCE)


def chains(decided: dict[Norm, Literal], vocabulary: Vocabulary, judge: Judges) -> Iterator[Provision]:
    worded = [
        (norm, norm.mention.text) for norm in decided if norm.mention and norm.conditions and not norm.is_cell
    ]
    vectors = judge.embed([text for _, text in worded])
    users: dict[Test, set[str]] = {}
    for norm, literal in decided.items():
        for test in tests(norm.conditions):
            users.setdefault(test, set()).add(literal.predicate)
    exhaustive = {literal.predicate for norm, literal in decided.items() if norm.is_fallback}
    for test, name in list(vocabulary.conditions.items()) if worded else ():
        likeness = vectors @ judge.embed([test.text])[0]
        for at in () if limits(test.text) else np.argsort(-likeness, kind="stable")[:2]:
            norm, text = worded[at]
            if decided[norm].predicate in users.get(test, ()):
                continue
            if _defines(norm, text, test) or (likeness[at] > _LIKENESS and _means(text, test, judge)):
                if decided[norm].predicate in exhaustive:  # "anything else is routine" leaves no other way
                    vocabulary.predicates[name] = replace(vocabulary.predicates[name], closing=Closing.CLOSED)
                quotes = vocabulary.quotes([norm.sentence, test.sentence])
                yield Provision(
                    Literal(name), (decided[norm],), quotes, (Relation.ELABORATION,), nucleus=False
                )
                break
