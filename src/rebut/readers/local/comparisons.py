"""Turn the figures of an assertion into comparisons with a policy's amounts."""

from __future__ import annotations

import re

from rebut.policy.case import Fact
from rebut.policy.formulas import Comparison
from rebut.policy.quantity import Quantity
from rebut.policy.records import Predicate
from rebut.readers.local import wording
from rebut.readers.local.additions import Additions
from rebut.readers.local.catalogue import Catalogue, plain_text
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.facts import Facts
from rebut.readers.local.figures import figures
from rebut.readers.local.judges import Judges
from rebut.readers.local.quantities import is_among
from rebut.readers.local.sums import Sums
from rebut.readers.local.totals import Totals


class Comparisons:
    def __init__(
        self,
        answer: str,
        catalogue: Catalogue,
        evidence: Evidence,
        facts: Facts,
        additions: Additions,
        added_facts: list[Fact],
        judge: Judges,
    ) -> None:
        self._catalogue, self._evidence, self._facts = catalogue, evidence, facts
        self._totals = Totals(catalogue.policy, answer, evidence, facts, additions, judge)
        self._sums = Sums(catalogue, evidence, additions, added_facts, judge, self._totals)

    def of(self, text: str, predicate: Predicate, affirms: bool | None) -> list[Comparison] | None:
        """Empty if the text only says yes or no to the predicate; None if it is unclear what it claims."""
        catalogue, case = self._catalogue, self._evidence.text
        is_amount = not predicate.kind.is_yes_no
        amounts = catalogue.stages(predicate) if is_amount else catalogue.amounts.get(predicate.name, [])
        known = " ".join([case, *map(plain_text, catalogue.quotes(predicate.name))])
        compared = []
        for figure in figures(text):
            repeats = is_among(figure, case) and sum(each.kind == figure.kind for each in figures(text)) > 1
            claims = not repeats and not wording.is_negative(text)
            if claims and (comparison := self._sums.claimed(text, figure, amounts)):
                compared.append(comparison)
            elif self._totals.describes_items(figure) or is_among(figure, known):
                continue
            elif figure.kind or figure.value != 1:  # a bare "one" is as good as "a"
                return None
        scaled = is_amount and re.search(r"\b(?:half|double|twice|quarter)\b", text)
        if not compared and (affirms is None or scaled):
            return None
        if not compared and is_amount:
            nothing = wording.is_free(text) or not affirms
            compared.append(Comparison(predicate.name, "=" if nothing else ">", Quantity(0, predicate.unit)))
        if compared:
            self._facts.read(each for amount in amounts for each in catalogue.policy.inputs_for(amount.name))
        return compared
