"""Cases that the model writes from the source alone, to try the rules that it wrote."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rebut.deciding.rulings import rulings
from rebut.deciding.verdict import Verdict
from rebut.errors import InputError
from rebut.models.chat.client import Chat, Reply, Usage
from rebut.policy.bounds import Bound
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.formulas import Comparison, Literal, names, split
from rebut.policy.policy import Policy
from rebut.policy.records import Kind
from rebut.readers.llm.claims import statement
from rebut.readers.llm.forms import TrialForm, TrialsForm
from rebut.readers.llm.parts import Numbered, leads
from rebut.readers.llm.problems import Problems
from rebut.readers.llm.prompting import instructions, material, term_line


@dataclass(frozen=True)
class Trial:
    """Given the facts, the source bears the result out."""

    name: str
    facts: tuple[Fact, ...]
    result: Literal | Comparison

    def failure(self, policy: Policy) -> str | None:
        """What the rules give instead, if they do not confirm the result."""
        program = CaseProgram(policy, self.facts, (Claim(str(self.result), (0, 0), self.result),))
        try:
            [(_, ruling)] = rulings(program)
        except InputError as error:
            return f"an error: {error}"
        return None if ruling.verdict is Verdict.CONFIRMED else str(ruling.reason or ruling.verdict)


def write_trials(
    chat: Chat, policy: Policy, sentences: Sequence[Numbered], part: Sequence[Numbered]
) -> Reply[list[Trial]]:
    """One call, or none if the part gave no rule with a condition or a term to work from."""
    quotes = {each.quote for each in part}
    heads = {rule.head.predicate for rule in policy.rules if rule.reads and quotes.intersection(rule.quotes)}
    if not heads:
        return Reply([], Usage())
    decided = [name for name in policy.vocabulary if not heads.isdisjoint(policy.reach(name))]
    reached = {each for name in policy.reach(*decided) for each in (name, *policy.lineage(name))}
    terms = [term for term in policy.predicates if term.name in reached and term.kind is not Kind.SWITCH]
    # An outcome's other sentences may lie in other parts, and a case must allow for them too.
    quotes |= {quote for name in reached for rule in policy.rules_for(name) for quote in rule.quotes}
    cited = [each for each in sentences if each.quote in quotes]
    source = sorted([*cited, *leads(cited, sentences)], key=lambda each: each.number)

    def accept(form: TrialsForm) -> list[Trial]:
        problems, found = Problems(), []
        for each in form.cases:
            with problems.at(f"the case {each.name!r}"):
                found.append(_trial(each, policy))
        problems.raise_any()
        return found

    shown = material({"Terms": map(term_line, terms), "Source": [each.shown for each in source]})
    return chat.fill(instructions("cases"), shown, TrialsForm, accept, brief=True)


def _trial(form: TrialForm, policy: Policy) -> Trial:
    facts, result = [_fact(statement(each, policy)) for each in form.given], statement(form.result, policy)
    if len({each.predicate for each in facts}) < len(facts):
        raise InputError("it gives a term twice")
    if {split(each.predicate)[0] for each in facts} & {split(name)[0] for name in names([result])}:
        raise InputError("its result is among its own facts")
    return Trial(" ".join(form.name.split()), tuple(facts), result)


def _fact(said: Literal | Comparison) -> Fact:
    if isinstance(said, Literal):
        return Fact(said.predicate, not said.negated)
    if (bound := Bound.of(said)) is None or bound.operator != "=":
        raise InputError(f"`{said}` must give a term one value")
    return Fact(bound.name, bound.value)
