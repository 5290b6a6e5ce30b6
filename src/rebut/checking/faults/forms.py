"""The six formal faults, and the finding that reports one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from rebut.fallacies import Fallacy, Kind
from rebut.policy.records import Rule
from rebut.readers.reader import Statement, Step


class Form(StrEnum):
    AFFIRMING_THE_CONSEQUENT = "affirming_the_consequent"
    DENYING_THE_ANTECEDENT = "denying_the_antecedent"
    CIRCULAR_SUPPORT = "circular_support"
    IGNORED_EXCEPTION = "ignored_exception"
    FALSE_EITHER_OR = "false_either_or"
    UNSUPPORTED_PREMISE = "unsupported_premise"


_KINDS = {
    Form.CIRCULAR_SUPPORT: Kind.CIRCULAR_REASONING,
    Form.IGNORED_EXCEPTION: Kind.FAULTY_GENERALIZATION,
    Form.FALSE_EITHER_OR: Kind.FALSE_DILEMMA,
}


@dataclass(frozen=True)
class Fault:
    """`rules` starts with the one that is misused. The others are those that the counterexample needs."""

    form: Form
    why: str
    counterexample: str
    rules: tuple[Rule, ...]
    premises: tuple[Statement, ...]

    def finding(self, step: Step) -> Fallacy:
        """The proof is exact, so the finding is as sure as the least sure reading that it rests on."""
        read = (*self.premises, *filter(None, [step.conclusion]))
        return Fallacy(
            kind=_KINDS.get(self.form, Kind.DEDUCTIVE_FALLACY).value,
            span=step.span,
            confidence=min((each.confidence for each in read), default=1.0),
            form=self.form.value,
            text=step.text,
            premise=_joined(self.premises),
            conclusion=step.conclusion.text if step.conclusion else None,
            why=self.why,
            rule=(self.rules[0].label or None) if self.rules else None,
            quotes=tuple(dict.fromkeys(quote for rule in self.rules for quote in rule.quotes)),
            counterexample=self.counterexample,
        )


def _joined(statements: Iterable[Statement]) -> str:
    return "; ".join(dict.fromkeys(each.text for each in statements))
