"""A second look at the case, so that a fact which the reader missed is not blamed on the answer."""

from __future__ import annotations

from dataclasses import replace

from rebut.policy.case import Fact
from rebut.policy.computing import holds
from rebut.policy.formulas import Comparison, Literal, Value
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind
from rebut.readers.local import judges, wording
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.facts import Facts
from rebut.readers.local.judges import Judges
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.numbers.limits import candidates
from rebut.readers.local.numbers.quantities import in_unit_of, is_among, number
from rebut.readers.local.step_terms import Terms
from rebut.readers.reasons import stems

_SUSPECTED = 0.4
_GRANTED = 0.9  # the chance at which the case itself is taken to state an outcome


def is_given(
    text: str, said: Literal | Comparison, terms: Terms, facts: Facts, evidence: Evidence, judge: Judges
) -> bool:
    """Whether the case, read in the words of `text`, shows what the facts do not."""
    name = said.predicate if isinstance(said, Literal) else str(said.left)
    term = next(each for each in terms.all if each.name == name)
    if term.kind is not Kind.OUTCOME:
        facts.read([term])
        fact: Fact | None = facts.found[term.name]
        if isinstance(said, Literal) and facts.bear_out(said):
            return False
        if isinstance(said, Comparison) and fact and isinstance(fact.value, Value):
            if holds(replace(said, left=fact.value)):
                return False
            return all(is_among(each, evidence.text) for each in figures(text))
        if not fact and _has_figure_within(text, evidence.text):
            return True
    claim = wording.as_sentence(text)
    if term.kind is Kind.OUTCOME:  # a case often asks for the outcome, which is not to state it
        about = [each.text for each in evidence.assertions if stems(each.text) & terms.words[term]]
        questions, bar = [judges.fact_question(each, claim) for each in about[-2:]], _GRANTED
    else:
        questions = [judges.fact_question(piece.text, claim) for piece in evidence.about(claim)]
        bar = _SUSPECTED
    return any(chances[judges.YES] > bar for chances in judge.facts(questions))


def _has_figure_within(text: str, case: str) -> bool:
    """Whether the case has a figure, tied to the term or not, that is as the premise says."""
    return any(
        holds(Comparison(Quantity(in_unit_of(each, said), ""), said.bound or "=", Quantity(number(said), "")))
        for said in figures(text)
        for each in candidates(case, said)
    )
