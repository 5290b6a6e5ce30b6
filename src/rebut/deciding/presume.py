"""What a rule whose conditions are unknown does to a verdict: nothing, an assumption, or a question."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rebut.deciding.findings import Application
from rebut.deciding.ranks import Order
from rebut.deciding.standing import Standing, once
from rebut.deciding.verdict import Reason
from rebut.policy.formulas import AtLeast, Condition, Literal
from rebut.policy.policy import Policy


class Presumer:
    def __init__(self, policy: Policy, assume: str, judge: Callable[[Condition], Standing]) -> None:
        self._policy, self._assume, self._judge = policy, assume, judge

    def away(self, standing: Standing, conditions: Sequence[Condition]) -> Standing:
        """The standing of `conditions` as an exception, which fails if the case does not mention it."""
        if standing.truth is not None or not standing.unmentioned or _is_urgent(standing):
            return standing
        if self._assume == "none" and standing.reason is Reason.MISSING_FACT:
            return standing.urgent()
        unsettled = tuple(each for each in conditions if self._judge(each).truth is None)
        presumed = unsettled[0] if len(unsettled) == 1 else AtLeast(len(unsettled), unsettled)
        return Standing(False, presumed=(presumed,), reads=standing.reads)

    def against(
        self, winners: Sequence[Application], others: Sequence[Application], order: Order
    ) -> tuple[list[Standing], tuple[Condition, ...]]:
        """The rivals that must be settled before `winners` can stand, and all that is presumed."""
        blocking: list[Standing] = []
        presumed = [each.standing.presumed for each in winners[:1]]
        for rival in others if winners else ():
            if not rival.rivals(winners[0]):
                continue
            if stronger := next((each for each in winners if order.outranks(each, rival)), None):
                presumed.append(stronger.standing.presumed if rival.standing.truth is not False else ())
                continue
            standing = self._threat(rival, winners, order) if rival.is_pending else rival.standing
            if standing and standing.truth is False:
                presumed.append(standing.presumed)
            elif standing and rival.is_pending:
                blocking.append(standing._replace(shown=(), absent=()))
        return blocking, once(presumed)

    def _threat(self, rival: Application, winners: Sequence[Application], order: Order) -> Standing | None:
        """None for a mere alternative of equal rank, such as another row of a table of fees."""
        rule, standing = rival.rule, rival.standing
        stronger = any(order.outranks(rival, each) for each in winners)
        narrower = all(set(each.rule.body) < set(rule.body) for each in winners)
        if not (stronger or narrower or rule.denies or _is_urgent(standing)):
            return None
        if rule.is_exception or not (stronger or rule.denies) or self._is_requirement(rival):
            return standing
        return self.away(standing, rule.body)

    def _is_requirement(self, rival: Application) -> bool:
        """Whether an ordinary rule waits on a number, or on something lacking ("without a receipt")."""
        kinds = (self._policy.vocabulary.get(gap.about.predicate) for gap in rival.standing.gaps)
        return any(each and not each.kind.is_yes_no for each in kinds) or any(
            isinstance(each, Literal) and each.negated and self._judge(each).truth is None
            for each in rival.rule.body
        )


def _is_urgent(standing: Standing) -> bool:
    return any(gap.urgent for gap in standing.gaps)
