"""The Policy: a defeasible logic program, with the English that each part of it stands for."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from rebut.documents.document import Quote
from rebut.logic.scanner import LINE_END
from rebut.policy.formulas import Assignment, Literal, names, parts
from rebut.policy.records import (
    BLANK,
    Closing,
    Kind,
    Modality,
    Origin,
    Predicate,
    Priority,
    Quotation,
    Rule,
    Source,
    Table,
    Tool,
    Unread,
)


@dataclass(frozen=True)
class Passage:
    """One statement as it stood in a file, kept so that saving changes only what was edited."""

    before: str  #: the comments and blank lines above it
    text: str
    statement: object  #: None for the comments at the end of the file
    comments: tuple[str, ...] = ()  #: those inside `text`


@dataclass(frozen=True)
class Policy:
    """The rules of a source. `rebut.compile` makes one, and `Policy.load` reads a saved one."""

    predicates: tuple[Predicate, ...] = ()
    rules: tuple[Rule, ...] = ()
    priorities: tuple[Priority, ...] = ()
    sources: tuple[Source, ...] = ()
    unread: tuple[Unread, ...] = ()
    origin: Origin | None = None
    layout: tuple[Passage, ...] = field(default=(), compare=False, repr=False)
    quotations: tuple[Quotation, ...] = ()
    tables: tuple[Table, ...] = field(default=(), compare=False)  #: how some of `rules` are written
    tools: tuple[Tool, ...] = ()

    @classmethod
    def parse(cls, text: str, *, file: str | None = None) -> Policy:
        """Read the text of a policy file. `file` names it in error messages."""
        from rebut.policy.parser import parse_policy

        return parse_policy(text, file=file)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Policy:
        """Read a `.delp` file."""
        from rebut.documents.files import read_text

        return cls.parse(read_text(Path(path)), file=str(path))

    def to_text(self) -> str:
        """The policy file. One that was loaded keeps its comments and order."""
        from rebut.policy.writer import write_policy

        return write_policy(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.delp` file, atomically. If a person wrote or edited the one there, a backup is kept."""
        from rebut.outputs import save_output

        save_output(Path(path), self.to_text(), private=False)

    def validate(self) -> None:
        """Raise the `ProgramError` that loading this policy from a file would raise, if there is one."""
        from rebut.policy.validation import validate

        validate(self)

    @property
    def is_empty(self) -> bool:
        return not (self.rules or self.unread or self.quotations)

    @cached_property
    def needs_grounding(self) -> bool:
        """Whether it has choices, texts, entities or bindings."""
        return bool(self.tools) or any(each.kind.is_symbolic or each.path for each in self.predicates)

    @cached_property
    def entities(self) -> tuple[Predicate, ...]:
        return tuple(each for each in self.predicates if each.kind is Kind.ENTITY)

    @cached_property
    def memo(self) -> dict[object, Any]:
        """What other modules have worked out from this policy, which never changes."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "memo"}

    @cached_property
    def duties(self) -> tuple[str, ...]:
        """The predicates that some rule requires or recommends."""
        heads = ((rule, self.vocabulary[rule.head.predicate]) for rule in self.rules if not rule.denies)
        binding = (Modality.REQUIRED, Modality.RECOMMENDED)
        return tuple(
            dict.fromkeys(term.name for rule, term in heads if (rule.modality or term.modality) in binding)
        )

    def lineage(self, name: str) -> list[str]:
        """The entity that has a predicate, the entity that has that one, and so on."""
        found: list[str] = []
        while name in self.vocabulary and (name := self.vocabulary[name].of) and name not in found:
            found.append(name)
        return found

    @cached_property
    def quotes(self) -> tuple[Quote, ...]:
        """All that it quotes of its sources, once each."""
        ruled = (quote for rule in self.rules for quote in rule.quotes)
        unread = (each.quote for each in self.unread)
        return tuple(dict.fromkeys([*ruled, *unread, *(each.quote for each in self.quotations)]))

    @cached_property
    def lines(self) -> dict[object, int]:
        """The line on which each statement starts, if the policy was read from a file."""
        found: dict[object, int] = {}
        line = 1
        for passage in self.layout:
            line += len(LINE_END.findall(passage.before))
            found.setdefault(passage.statement, line)
            if isinstance(table := passage.statement, Table):
                found |= _rows(table, passage.text, line)
            line += len(LINE_END.findall(passage.text))
        return found

    @cached_property
    def listing(self) -> str:
        """The statements in their standard form, with no format line or comments. Every report holds it."""
        from rebut.policy.writer import list_statements

        return list_statements(self)

    @cached_property
    def vocabulary(self) -> dict[str, Predicate]:
        """Every predicate by name. One that a plain DeLP program never declares is worded after its name."""
        known = {predicate.name: predicate for predicate in self.predicates}
        for rule in self.rules:
            if (name := rule.head.predicate) not in known:
                known[name] = _undeclared(
                    name, Kind.AMOUNT if isinstance(rule.head, Assignment) else Kind.OUTCOME
                )
        bodies = [rule.body for rule in self.rules] + [priority.body for priority in self.priorities]
        for part in parts(condition for body in bodies for condition in body):
            if isinstance(part, Literal) and part.predicate not in known:
                known[part.predicate] = _undeclared(part.predicate, Kind.CONDITION)
        return known

    def rules_for(self, predicate: str) -> tuple[Rule, ...]:
        """The rules for and against a predicate."""
        return self._rules_by_head.get(predicate, ())

    def inputs_for(self, predicate: str) -> tuple[Predicate, ...]:
        """Everything that a case could say which bears on `predicate`, nearest first.

        That is conditions, numbers and dates, derived ones included, and outcomes that another rule
        has as a condition. It includes `predicate` itself unless that is an outcome or an amount.
        """
        if predicate not in self._inputs:
            found = (self.vocabulary[name] for name in self.reach(predicate) if name in self.vocabulary)
            self._inputs[predicate] = tuple(
                each
                for each in found
                if each.kind not in (Kind.SWITCH, Kind.AMOUNT)
                and (
                    each.kind is not Kind.OUTCOME or (each.name != predicate and each.name in self._premises)
                )
            )
        return self._inputs[predicate]

    def is_premise(self, predicate: str) -> bool:
        """Whether any rule reads it."""
        return predicate in self._premises

    def reach(self, *predicates: str) -> tuple[str, ...]:
        """These predicates and all that their verdicts can depend on, nearest first."""
        found = list(dict.fromkeys(predicates))
        seen = set(found)
        for name in found:
            fresh = [other for other in self.dependencies.get(name, ()) if other not in seen]
            seen.update(fresh)
            found.extend(fresh)
        return tuple(found)

    @cached_property
    def dependencies(self) -> dict[str, tuple[str, ...]]:
        """For each predicate, those that bear on it directly."""
        edges: dict[str, list[str]] = {name: [] for name in self.vocabulary}
        for rule in self.rules:
            edges[rule.head.predicate].extend(rule.reads)
        for rule in self._strict_rules_in_dispute():
            # An attack on a strict rule's conclusion is an attack on its derived premises.
            for name in rule.reads:
                if any(other.body or not other.strict for other in self.rules_for(name)):
                    edges[name].append(rule.head.predicate)
        heads = {rule.label: rule.head.predicate for rule in self.rules if rule.label}
        for priority in self.priorities:
            pair = (priority.stronger, priority.weaker)
            for name in pair:
                edges.setdefault(heads.get(name, name), []).extend(names(priority.body))
                if name not in heads:
                    edges[name].extend(other for other in pair if other != name)
        return {name: tuple(dict.fromkeys(found)) for name, found in edges.items()}

    def _strict_rules_in_dispute(self) -> list[Rule]:
        labels = {rule.label for rule in self.rules}
        disputed = [
            name for each in self.priorities for name in (each.stronger, each.weaker) if name not in labels
        ]
        disputed += [
            name for name, rules in self._rules_by_head.items() if len({r.denies for r in rules}) > 1
        ]
        seen, found = set(disputed), []
        for name in disputed:
            for rule in self.rules_for(name):
                if rule.strict and isinstance(rule.head, Literal):
                    found.append(rule)
                    disputed.extend(other for other in rule.reads if other not in seen)
                    seen.update(rule.reads)
        return found

    @cached_property
    def _rules_by_head(self) -> dict[str, tuple[Rule, ...]]:
        grouped: dict[str, list[Rule]] = {}
        for rule in self.rules:
            grouped.setdefault(rule.head.predicate, []).append(rule)
        return {name: tuple(rules) for name, rules in grouped.items()}

    @cached_property
    def _premises(self) -> frozenset[str]:
        return frozenset(name for rule in self.rules for name in rule.reads)

    @cached_property
    def _inputs(self) -> dict[str, tuple[Predicate, ...]]:
        return {}


def _rows(table: Table, text: str, start: int) -> dict[object, int]:
    """The line of each rule of a table. Its label ends in the number of its row, and perhaps its column."""
    drawn = (at for at, line in enumerate(LINE_END.split(text), start) if line.lstrip().startswith("|"))
    lines = list(drawn)[1 - len(table.cells) :]
    return {rule: lines[int(rule.label[len(table.label) :].split("_")[1]) - 1] for rule in table.rules}


def _undeclared(name: str, kind: Kind) -> Predicate:
    words = name.replace("_", " ").strip()
    meaning = words[:1].upper() + words[1:] + ("." if kind.is_yes_no else f" is {BLANK}.")
    return Predicate(name, meaning, kind, closing=Closing.OPEN)
