"""The facts of a case. The model is not shown the answer, so the answer cannot colour them."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import accumulate

from pydantic import ValidationError

from rebut.documents.conversation import Conversation, Turn
from rebut.errors import InputError
from rebut.models.chat.client import Chat, Reply, Usage
from rebut.policy.case import Fact
from rebut.policy.choices import chosen
from rebut.policy.computing import compare, compute
from rebut.policy.formula_parser import parse_expression
from rebut.policy.formulas import Aggregate, Symbol, Value, indexed, names, parts, split
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind, Predicate
from rebut.policy.terms import value_name
from rebut.readers.llm.forms import CaseForm, FactForm
from rebut.readers.llm.problems import Problems
from rebut.readers.llm.prompting import entry, instance_lines, instructions, line, material, values_of
from rebut.readers.llm.quoting import locate

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_BATCH = 60_000  # characters of turns in one call


@dataclass(frozen=True)
class Stated:
    """A fact. If the case gives only a range, its value is the least and `up_to` the most."""

    fact: Fact
    up_to: Value | None = None


def itemised_terms(policy: Policy) -> set[str]:
    """A total of fees works each fee out from that item's own numbers, so these take a value for each."""
    formulas = parts(each for rule in policy.rules for each in (rule.head, *rule.body))
    totals = (each for each in formulas if isinstance(each, Aggregate) and len(each.arguments) == 1)
    reached = (policy.vocabulary[name] for name in policy.reach(*names(totals)) if name in policy.vocabulary)
    return {term.name for term in reached if not (term.kind.is_yes_no or term.kind.is_symbolic or term.of)}


def term_lines(policy: Policy, terms: Sequence[Predicate]) -> list[str]:
    itemised = itemised_terms(policy)
    return [
        entry(
            term.name,
            term.meaning,
            kind=None if term.kind.is_yes_no or term.unit or term.options else term.kind,
            # These may be the source's own examples, which a model would not guess.
            also=term.also if term.kind is Kind.CONDITION else None,
            unit=term.unit,
            of=term.of,
            values=values_of(term),
            each=term.name in itemised or None,
            derived=(term.kind is not Kind.OUTCOME and bool(policy.rules_for(term.name))) or None,
            decided=term.kind is Kind.OUTCOME or None,
        )
        for term in terms
    ]


def turn_line(number: int, turn: Turn) -> str:
    return line(turn=number, speaker=turn.speaker, asked=turn.asked, text=turn.text)


def read_facts(
    chat: Chat, policy: Policy, terms: Sequence[Predicate], case: Conversation, sample: int = 0
) -> Reply[list[Stated]]:
    """The facts after each turn are kept, so a conversation that has grown costs only its new turns."""
    turns, vocabulary = case.evidence, {term.name: term for term in terms}
    if not turns or not terms:
        return Reply([], Usage())
    setting = {
        "Terms": term_lines(policy, terms),
        "Known instances": instance_lines(policy, case),
        "Today": [line(date=str(case.as_of), weekday=_WEEKDAYS[case.as_of.weekday()])] if case.as_of else [],
    }
    today = case.as_of or date.today()
    needs = {
        "facts_instances": any(term.of or term.kind is Kind.ENTITY for term in terms),
        "facts_items": not itemised_terms(policy).isdisjoint(vocabulary),
        "facts_turns": len(turns) > 1 or turns[0].asked,
    }
    prompt = instructions("facts", *(name for name, needed in needs.items() if needed))
    lines = [turn_line(number, turn) for number, turn in enumerate(turns, 1)]
    # A new record lists new instances. That voids what was read only if a fact depends on their names.
    listed, general = str(setting["Known instances"]), (setting["Terms"], setting["Today"])
    marks = list(accumulate(lines, _chained, initial=f"{instructions('facts')}{general}{sample}"))
    done, known = _resumed(chat, marks, listed)
    usage = Usage()
    for end in _batch_ends(lines, done):

        def accept(form: CaseForm, end: int = end) -> list[FactForm]:
            _checked(form.facts, vocabulary, turns[:end], today)
            return form.facts

        earlier = [line(**fact.model_dump()) for fact in known.values()]
        shown = material({**setting, "Facts from earlier turns": earlier, "Case": lines[done:end]})
        reply = chat.fill(prompt, shown, CaseForm, accept, sample=sample, brief=True)
        known |= {fact.term: fact for fact in reply.value}
        particular = any(_is_of_an_instance(name, vocabulary) for name in known)
        mark = _chained(marks[end], listed) if particular else marks[end]
        chat.remember(mark, CaseForm(facts=list(known.values())).model_dump_json())
        done, usage = end, usage + reply.usage
    return Reply(
        _checked(sorted(known.values(), key=lambda fact: fact.turn), vocabulary, turns, today), usage
    )


def _chained(mark: str, turn: str) -> str:
    return hashlib.sha256(f"{mark}\n{turn}".encode()).hexdigest()


def _is_of_an_instance(name: str, terms: Mapping[str, Predicate]) -> bool:
    return name not in terms or terms[name].kind is Kind.ENTITY or bool(terms[name].of)


def _resumed(chat: Chat, marks: Sequence[str], listed: str) -> tuple[int, dict[str, FactForm]]:
    """The most turns that have been read before, and their facts."""
    for done in range(len(marks) - 1, 0, -1):
        if kept := chat.remembered(_chained(marks[done], listed)) or chat.remembered(marks[done]):
            with suppress(ValidationError):
                return done, {fact.term: fact for fact in CaseForm.model_validate_json(kept).facts}
    return 0, {}


def _batch_ends(lines: Sequence[str], start: int) -> Iterator[int]:
    size = 0
    for at in range(start, len(lines)):
        if size and size + len(lines[at]) > _BATCH:
            yield at
            size = 0
        size += len(lines[at])
    if size:
        yield len(lines)


def _checked(
    forms: Sequence[FactForm], terms: Mapping[str, Predicate], turns: Sequence[Turn], today: date
) -> list[Stated]:
    problems, found, seen = Problems(), [], set()
    for form in forms:
        with problems.at(f"the fact for {form.term}"):
            base, index = (form.term, "") if form.term in terms else split(form.term)
            if base not in terms or (index and not terms[base].of):
                raise InputError("there is no such term")
            if form.term in seen:
                raise InputError("it is given twice")
            seen.add(form.term)
            stated = _stated(form, replace(terms[base], name=form.term), turns, today)
            found += (
                []
                if form.certainty == "withdrawn"
                else _ruled_out(stated)
                if form.holds is False
                else [stated]
            )
    problems.raise_any()
    return found


def _ruled_out(stated: Stated) -> list[Stated]:
    """With `holds` false, a choice's values are those that it does not have."""
    fact, (name, index) = stated.fact, split(stated.fact.predicate)
    values = [
        e for e in (fact.value if isinstance(fact.value, tuple) else [fact.value]) if isinstance(e, Symbol)
    ]
    denied = (
        replace(fact, predicate=indexed(value_name(name, each.text), index), value=False) for each in values
    )
    return [*map(Stated, denied)] or [stated]


def _stated(form: FactForm, term: Predicate, turns: Sequence[Turn], today: date) -> Stated:
    if not 1 <= form.turn <= len(turns):
        raise InputError(f"there is no turn {form.turn}")
    turn = turns[form.turn - 1]
    if not (span := locate(form.quote, turn.text)):
        raise InputError(f"{form.quote!r} is not in the text of turn {form.turn}; copy its words exactly")
    quote, hedged = turn.quote(*span), form.certainty == "hedged"
    if form.certainty in ("unsure", "withdrawn"):
        return Stated(Fact(term.name, None, quote=quote))
    if term.kind.is_yes_no:
        if form.holds is None:
            raise InputError("`holds` must be true or false; leave out a term that the case does not settle")
        return Stated(Fact(term.name, form.holds, hedged=hedged, quote=quote))
    values = tuple(_value(text, term, today) for text in form.values)
    if term.kind is Kind.ENTITY:
        return Stated(Fact(term.name, values, quote=quote))
    if term.kind.is_symbolic and (form.up_to or (len(values) > 1 and form.holds is not False)):
        raise InputError("it takes one value; for several instances, give a fact for each, like `kind[2]`")
    if term.kind is Kind.TEXT and form.holds is False:
        raise InputError("only a choice's values can be ruled out")
    if not values:
        raise InputError("it needs a value; leave out a term that the case does not settle")
    up_to = _value(form.up_to, term, today) if form.up_to else None
    if up_to is not None and (len(values) > 1 or compare(values[0], up_to) > 0):
        raise InputError("with `up_to`, `values` must hold just the least value")
    return Stated(
        Fact(term.name, values if len(values) > 1 else values[0], hedged=hedged, quote=quote), up_to
    )


def _value(text: str, term: Predicate, today: date) -> Value:
    if term.kind.is_symbolic:
        return chosen(term, text) if term.options else Symbol(text)
    value = compute(parse_expression(text), {"today": today})
    if term.kind is Kind.DATE and isinstance(value, date):
        return value
    # A bare 20 "fits" a percentage, as 2,000%.
    bare = isinstance(value, Quantity) and term.unit and value.magnitude and not value.unit
    if term.kind is not Kind.DATE and isinstance(value, Quantity) and value.fits(term.unit) and not bare:
        return value if len(value.unit.split("*")) == 1 else value.to(term.unit)
    wanted = (
        "a date" if term.kind is Kind.DATE else f"a quantity in {term.unit}" if term.unit else "a bare number"
    )
    raise InputError(f"{text!r} is not {wanted}; if it cannot be made one, the fact is `unsure`")
