"""A claim that cites "passage 2" must stand without the rules of the other passages."""

from __future__ import annotations

import re
from dataclasses import replace

from rebut.deciding.evaluation import Evaluation
from rebut.documents.document import Quote
from rebut.policy.case import Claim
from rebut.policy.policy import Policy

_NAME = r"(?:passage|source|document)"
_CITATION = re.compile(rf"(?:\b{_NAME}s? #?|\[(?=[\d, ]+\]))(\d+(?:(?:, ?|,? and | & )\d+)*)", re.I)
_LABEL = re.compile(rf"\W*{_NAME} #?(\d+) ?[:\]]", re.I)


def _passages(policy: Policy) -> dict[Quote, str]:
    """Each quote's number: that of its text in a list, or of the last "Passage 2:" before it."""
    found, labels = {}, dict[str, str]()
    for quote in sorted(policy.quotes, key=lambda quote: quote.span):
        if label := _LABEL.match(quote.text) or _LABEL.match(f"{quote.heading}:"):
            labels[quote.source] = label[1]
        listed = re.fullmatch(r"passage (\d+)", quote.source)
        if number := labels.get(quote.source) or (listed and listed[1]):
            found[quote] = number
    return found


def citations_hold(claim: Claim, evaluation: Evaluation) -> bool:
    cited = {number for found in _CITATION.findall(claim.text) for number in re.findall(r"\d+", found)}
    policy = evaluation.policy
    if not cited or not claim.literal or not (passages := _passages(policy)):
        return True
    rules = tuple(
        rule for rule in policy.rules if not rule.quotes or cited.intersection(map(passages.get, rule.quotes))
    )
    dropped = {rule.label for rule in policy.rules} - {rule.label for rule in rules}
    priorities = tuple(each for each in policy.priorities if dropped.isdisjoint((each.stronger, each.weaker)))
    program = replace(evaluation.program, policy=replace(policy, rules=rules, priorities=priorities))
    return bool(Evaluation(program).judge(claim.literal).truth)
