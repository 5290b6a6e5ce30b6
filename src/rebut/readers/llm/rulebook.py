"""The terms and rules that the model has written so far, each part checked as it is added."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from rebut.discourse.weights import Weights
from rebut.documents.document import Document, Quote
from rebut.errors import InputError
from rebut.models.chat.replies import InvalidReply
from rebut.policy.drafting import Provision, draft
from rebut.policy.formula_parser import parse_condition, parse_head
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind, Option, Origin, Predicate, Priority, Role, Table, Unread
from rebut.policy.tables import table_from, typed
from rebut.policy.validation import validate
from rebut.readers.llm.forms import (
    LeftoverForm,
    PreferenceForm,
    RepairForm,
    RuleForm,
    SourceForm,
    TableForm,
    TermForm,
)
from rebut.readers.llm.problems import Problems

_NAME = re.compile(r"[a-z][a-z0-9_]*")


@dataclass(frozen=True)
class Rulebook:
    quotes: Mapping[int, Quote]  #: the sentences, by number
    terms: Mapping[str, Predicate] = field(default_factory=dict)
    provisions: tuple[Provision, ...] = ()
    preferences: tuple[Priority, ...] = ()
    leftovers: Mapping[int, LeftoverForm] = field(default_factory=dict)
    tables: tuple[Table, ...] = ()
    fixed: frozenset[str] = frozenset()  #: the terms of an existing file, which a person may have edited

    @property
    def statements(self) -> list[int]:
        """The sentences that stay as they were written."""
        return [number for number, each in self.leftovers.items() if each.reason == "statement"]

    def finished(self) -> Rulebook:
        """A sentence that still waits for a later clause would put every outcome in doubt."""
        if waiting := sorted(n for n, each in self.leftovers.items() if each.reason == "refers_ahead"):
            raise InvalidReply(
                f"no part follows, so sentences {waiting} cannot refer ahead; write their rules, "
                "or list them in leftovers with another reason"
            )
        return self

    def repaired(self, form: RepairForm) -> Rulebook:
        """With rules withdrawn and others added. No sentence may be left without a rule unawares."""
        labels = {each.label for each in self.provisions} | {each.label for each in self.tables}
        if unknown := [label for label in form.withdrawn if label not in labels]:
            raise InvalidReply(f"withdrawn: there is no rule or table {unknown[0]}")
        rest = replace(
            self,
            provisions=tuple(each for each in self.provisions if each.label not in form.withdrawn),
            tables=tuple(each for each in self.tables if each.label not in form.withdrawn),
        )
        bare = self._ruled() - rest._ruled()
        return rest.extended(
            form, self.quotes, [n for n, quote in self.quotes.items() if quote in bare]
        ).finished()

    def _ruled(self) -> set[Quote]:
        cited = (each.quote for each in self.provisions if isinstance(each.quote, tuple))
        return {quote for quotes in (*cited, *(each.quotes for each in self.tables)) for quote in quotes}

    def extended(self, form: SourceForm, shown: Collection[int], due: Collection[int]) -> Rulebook:
        """With one more part, or `InvalidReply`. It may cite `shown`, and must account for all of `due`."""
        problems = Problems()
        terms = dict(self.terms)
        for term in form.terms:
            with problems.at(f"term {term.name}"):
                known = terms.setdefault(term.name, predicate := _predicate(term))
                if term.amends and term.name not in self.fixed:
                    terms[term.name] = _amended(known, predicate)
                elif (known.kind, known.meaning, known.of) == (
                    predicate.kind,
                    predicate.meaning,
                    predicate.of,
                ):
                    # A later part may name more values of a choice.
                    more = (each for each in predicate.options if each.name not in known.option)
                    terms[term.name] = replace(known, options=(*known.options, *more))
                else:
                    raise InputError(
                        f"it is already declared, as {known.meaning!r}; "
                        "use it without declaring it if it is the same thing, or choose another name"
                    )
        labels = self._labels(form.rules, problems)
        provisions, preferences = list(self.provisions), list(self.preferences)
        for rule in form.rules:
            with problems.at(f"rule {rule.label}"):
                provisions.append(_provision(rule, self._cited(rule.sentences, shown), labels))
        for each in form.preferences:
            with problems.at(f"the preference for {each.stronger}"):
                preferences.append(_priority(each, self._cited(each.sentences, shown), terms))
        tables = list(self.tables)
        for table in form.tables:
            with problems.at(f"table {table.label}"):
                tables.append(_table(table, self._cited(table.sentences, shown), terms))
        cited = {n for rule in form.rules for n in rule.sentences}
        cited |= {n for each in form.preferences for n in each.sentences}
        cited |= {n for each in form.tables for n in each.sentences}
        left = {each.sentence: each for each in form.leftovers}
        for number, leftover in left.items():
            with problems.at("leftovers"):
                self._cited([number], shown)
                if leftover.reason == "inexpressible" and not leftover.outcomes:
                    raise InputError(
                        f"name the outcomes whose result sentence {number} could change; "
                        "if there are none, it is a `statement`"
                    )
        if missed := sorted(set(due) - cited - set(left)):
            problems.add(f"sentences {missed} are neither cited by a rule nor listed in leftovers")
        problems.raise_any()
        # A sentence may give one rule and still say more than the notation can.
        leftovers = {
            number: each
            for number, each in {**self.leftovers, **left}.items()
            if (number not in cited and number in {*due, *self.leftovers}) or each.reason == "inexpressible"
        }
        extended = replace(
            self,
            terms=terms,
            provisions=tuple(provisions),
            preferences=tuple(preferences),
            leftovers=leftovers,
            tables=tuple(tables),
        )
        with problems.at("the program is invalid"):
            validate(extended.policy())
        problems.raise_any()
        return extended

    def policy(self, documents: Sequence[Document] = (), origin: Origin | None = None) -> Policy:
        unread = [
            Unread(self.quotes[n], self._touched(each))
            for n, each in sorted(self.leftovers.items())
            if each.reason != "statement"
        ]
        policy = draft(
            self.terms.values(), self.provisions, documents=documents, unread=unread, origin=origin
        )
        ranked = policy.reach(*(name for each in self.preferences for name in (each.stronger, each.weaker)))
        # Two strict rules for outcomes that exclude each other would be a contradiction, not a contest.
        rules = tuple(replace(r, strict=False) if r.head.predicate in ranked else r for r in policy.rules)
        rules += tuple(rule for table in self.tables for rule in table.rules)
        return replace(
            policy, rules=rules, tables=self.tables, priorities=(*policy.priorities, *self.preferences)
        )

    def _touched(self, leftover: LeftoverForm) -> tuple[str, ...]:
        """What a sentence without a rule puts in doubt."""
        return tuple(leftover.outcomes) if leftover.reason == "inexpressible" else ()

    def _cited(self, numbers: Sequence[int], shown: Collection[int]) -> tuple[Quote, ...]:
        if not numbers:
            raise InputError("it cites no sentence")
        if unknown := [number for number in numbers if number not in shown]:
            raise InputError(f"there is no sentence {unknown[0]} in what you were shown")
        return tuple(self.quotes[number] for number in dict.fromkeys(numbers))

    def _labels(self, rules: Sequence[RuleForm], problems: Problems) -> dict[str, str]:
        """This part's labels, renamed where an earlier part has used them."""
        earlier = {provision.label for provision in self.provisions}
        taken = earlier | {rule.label for rule in rules}
        labels: dict[str, str] = {}
        for label in (rule.label for rule in rules):
            if label in labels:
                problems.add(f"two rules have the label {label}")
            if not _NAME.fullmatch(label):
                problems.add(f"the label {label!r} must be lower_snake_case, starting with a letter")
            spare = next(name for n in count(2) if (name := f"{label}_{n}") not in taken)
            labels[label] = spare if label in earlier else label
            taken.add(labels[label])
        return labels


def _predicate(term: TermForm) -> Predicate:
    if not _NAME.fullmatch(term.name):
        raise InputError("a name must be lower_snake_case, starting with a letter")
    kind = Kind(term.kind)
    Quantity(1, term.unit)
    return Predicate(
        term.name,
        term.meaning,
        kind,
        of=term.of,
        options=tuple(Option(each.name, each.words, each.kind_of) for each in term.values),
        also=tuple(filter(str.strip, term.also)),
        unit=term.unit,
        modality=term.modality,
        ask=term.ask,
        closing=term.closing,
        opposite=term.opposite if kind.is_yes_no else "",
        question=term.question,
        also_opposite=tuple(filter(str.strip, term.also_opposite)) if kind.is_yes_no else (),
    )


def _amended(known: Predicate, new: Predicate) -> Predicate:
    """Earlier rules use the term, so it keeps its type and all its values."""
    if (known.kind, known.of, known.unit) != (new.kind, new.of, new.unit):
        raise InputError("an amendment cannot change its kind, its entity or its unit")
    options = {each.name: each for each in (*known.options, *new.options)}
    return replace(new, options=tuple(options.values()))


def _provision(rule: RuleForm, quotes: tuple[Quote, ...], labels: Mapping[str, str]) -> Provision:
    if not rule.head and not rule.lifts:
        raise InputError("it needs a head, or a rule that it lifts")

    def resolved(label: str) -> str:
        # No rule lifts itself, so its own label can only mean the earlier rule of that name.
        return label if label == rule.label else labels.get(label, label)

    return Provision(
        parse_head(rule.head) if rule.head else None,
        tuple(map(parse_condition, rule.conditions)),
        quotes,
        tuple(rule.relations),
        overrides=tuple(map(resolved, rule.overrides)),
        lifts=tuple(map(resolved, rule.lifts)),
        label=labels[rule.label],
        nucleus=rule.role == "nucleus",
        modality=rule.modality,
    )


def _table(form: TableForm, quotes: tuple[Quote, ...], terms: Mapping[str, Predicate]) -> Table:
    table = typed(
        table_from(form.label, form.decides, [*map(parse_condition, form.conditions)], form.rows), terms
    )
    relations = tuple(dict.fromkeys(form.relations))
    shared: dict[str, Any] = {"quotes": quotes, "relations": relations, "role": Role.NUCLEUS}
    shared["weight"] = round(Weights.default().of(relations), 4)
    return replace(table, rules=tuple(replace(rule, **shared) for rule in table.rules), **shared)


def _priority(form: PreferenceForm, quotes: tuple[Quote, ...], terms: Mapping[str, Predicate]) -> Priority:
    if not all(name in terms and terms[name].kind.is_yes_no for name in (form.stronger, form.weaker)):
        raise InputError("it must name two declared outcomes; rank rules with `overrides`")
    return Priority(form.stronger, form.weaker, tuple(map(parse_condition, form.conditions)), quotes=quotes)
