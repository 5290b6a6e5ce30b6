"""Which of a few terms a clause speaks of, and what it says of them.

Embeddings say what a clause is about, so the large model is asked only which way round it is meant.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date

from rebut.documents.conversation import Conversation
from rebut.policy.formulas import Comparison, Literal
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK, Kind, Predicate
from rebut.readers.local import judges, wording
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.facts import Facts
from rebut.readers.local.judges import Judges
from rebut.readers.local.numbers.figures import OPPOSITE
from rebut.readers.local.numbers.limits import candidates
from rebut.readers.local.numbers.quantities import in_unit_of, one_of
from rebut.readers.reasons import stems

_ABOUT = 0.3  # the least likeness of a clause to a term that it speaks of
_ABOUT_WITHOUT_A_WORD = 0.45
_SURE = 0.55
_STANDING = re.compile(
    r"\b(?:are|get) (?:\w+ ){0,2}(?:excluded|exempt|(?:in)?eligible|entitled|covered)\b", re.I
)
_FRAME = re.compile(r"^This is a case of ")
_ENTITLED = re.compile(r"\b(?:(?:in)?eligible|qualif\w+|entitled|allowed|permitted|able|due|non)\b", re.I)


def is_outcome(term: Predicate) -> bool:
    return term.kind in (Kind.OUTCOME, Kind.AMOUNT)


def _texts(term: Predicate) -> list[str]:
    texts = (term.meaning, *term.also, term.opposite, *term.also_opposite)
    return [_FRAME.sub("", each.replace(BLANK, f"10 {term.unit}".strip())) for each in texts if each]


def _is_verbatim(one: str, other: str) -> bool:
    return re.findall(r"\w+", one.lower()) == re.findall(r"\w+", other.lower())


def _told_apart(
    terms: Sequence[Predicate],
) -> tuple[dict[Predicate, list[str]], dict[Predicate, frozenset[str]]]:
    """Each term's wordings, and the words that mark it out.

    "Members get free shipping" may word an outcome, but "members" belongs to its condition.
    """
    wordings = {term: _texts(term) for term in terms}
    conditions = [term for term in terms if not is_outcome(term)]
    scopes = [re.escape(wordings[term][0].rstrip(".")) for term in conditions if _FRAME.match(term.meaning)]
    scope = re.compile(
        rf"\b(?:{'|'.join(sorted(scopes, key=len, reverse=True))})(?!\w)" if scopes else "$^", re.I
    )
    wordings |= {
        term: [scope.sub("you", each) for each in wordings[term]] for term in terms if is_outcome(term)
    }
    words = {term: stems(" ".join(texts)) - {"10"} for term, texts in wordings.items()}
    of_outcomes = [words[term] for term in terms if is_outcome(term)]
    own = {term: words[term].difference(*of_outcomes) for term in conditions}
    return wordings, words | {term: each for term, each in own.items() if each or not term.kind.is_yes_no}


class Terms:
    """The terms that one step of an answer may be about."""

    def __init__(self, terms: Sequence[Predicate], policy: Policy, judge: Judges) -> None:
        self.all, self._policy, self._judge = terms, policy, judge
        self._wordings, self.words = _told_apart(terms)

    def ranked(self, text: str) -> list[tuple[float, Predicate]]:
        """The terms that a clause may speak of, the likeliest first."""
        vector, words, found = self._judge.embed([text])[0], stems(text), []
        for term in self.all:
            likeness = float((self._judge.embed(self._wordings[term]) @ vector).max())
            hit = bool(words & self.words[term]) or self.value(text, term) is not None
            if not hit and term.kind in (Kind.NUMBER, Kind.DATE):
                continue
            if likeness > (_ABOUT if hit else _ABOUT_WITHOUT_A_WORD) or (hit and not is_outcome(term)):
                found.append((likeness + 0.15 * hit, term))
        return sorted(found, key=lambda pair: -pair[0])

    def conditions_in(self, text: str) -> list[Predicate]:
        """The conditions that a clause names. Each takes its words with it."""
        words, found = set(stems(text)), []
        for _, term in self.ranked(text):
            if not is_outcome(term) and (words & self.words[term] or self.value(text, term)):
                found.append(term)
                words -= self.words[term]
        return found

    def rewords(self, text: str, outcome: Predicate, case: str, *, loosely: bool) -> bool:
        """Whether a clause has an outcome's words and, but for the case's own, no others."""
        words = stems(_ENTITLED.sub("", text))
        further = words - self.words[outcome]
        return further != words and (loosely or (len(further) < 2 and further <= stems(case)))

    def cites_a_rule(self, text: str, condition: Predicate) -> bool:
        """Whether a clause speaks of a class ("to members"), or has an outcome's words as well."""
        if re.search(r"\b(?:to|for) (?:[\w-]+ ){0,2}[a-z]+(?:er|ent|ant|ee|or)s\b", text):
            return True
        words = stems(text) - stems(" ".join(_texts(condition)))
        personal = re.match(r"(?:you|your|yours|he|his|she|her)\b", text, re.I)
        granting = any(words & self.words[each] for each in self.all if is_outcome(each))
        return not personal and (granting or bool(_STANDING.search(text)))

    def outcome(self, text: str, term: Predicate) -> tuple[Literal, float] | None:
        question = judges.outcome_question(term.meaning, wording.as_sentence(text))
        same, _, opposite = self._judge.outcomes([question])[0].tolist()
        chance = max(same, opposite)
        return (Literal(term.name, opposite > same), chance) if chance >= _SURE else None

    def condition(self, text: str, term: Predicate) -> tuple[Literal | Comparison, float] | None:
        if not term.kind.is_yes_no:
            return (value, 1.0) if (value := self.value(text, term)) else None
        if any(_is_verbatim(text, each) for each in (term.meaning, *term.also)):
            return Literal(term.name), 1.0
        said = Facts(
            self._policy, Evidence(Conversation.of(wording.as_sentence(text)), self._judge), self._judge
        )
        said.read([term])
        fact = said.found[term.name]
        for literal in (Literal(term.name), ~Literal(term.name)):
            if said.bear_out(literal):
                return literal, fact.confidence if fact else 1.0
        return None

    def value(self, text: str, term: Predicate) -> Comparison | None:
        """What a clause with one figure of the right kind says of a number."""
        if term.kind is not Kind.NUMBER:
            return None
        unit = one_of(term.unit)
        found = [each for each in candidates(text, unit) if not isinstance(each.value, date)]
        if len(found) != 1:
            return None
        denied = wording.is_negative(text[: found[0].start])
        sign = (OPPOSITE.get(found[0].bound, "!=") if denied else found[0].bound) or "="
        return Comparison(term.name, sign, Quantity(in_unit_of(found[0], unit), term.unit))
