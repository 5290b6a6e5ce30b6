"""Which instances of each entity a case has, which one it is about, and whose each fact is.

An instance's index is its identifier, after that of the instance that has it: `JG7FMM/2` is the second
flight of one booking. A case that names no instance is about one with an empty identifier.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from rebut.errors import InputError
from rebut.logic.scanner import shown, suggestion
from rebut.policy.case import Fact
from rebut.policy.choices import possible
from rebut.policy.formulas import Symbol, indexed, split
from rebut.policy.identifiers import child, escaped, identifier, numbered, unnumbered
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Predicate
from rebut.policy.terms import pointer, terms, value_terms

#: The instance that each entity stands for, within one rule.
Place = Mapping[str, str]


class Instances:
    def __init__(self, policy: Policy, facts: Iterable[Fact]) -> None:
        self._policy, self._terms = policy, terms(policy)
        self._members: dict[tuple[str, str], dict[str, None]] = {}
        self._listed: set[tuple[str, str]] = set()
        self._named: dict[str, Fact] = {}
        self._by_term: dict[str, list[tuple[str, Fact]]] = {}
        for fact in facts:
            base, index = split(fact.predicate)
            self._by_term.setdefault(base, []).append((index, fact))
            self._named[fact.predicate] = fact
        for entity in sorted(policy.entities, key=lambda each: len(policy.lineage(each.name))):
            self._gather(entity)

    def members(self, entity: str, parent: str) -> list[str] | None:
        """The indexes of one parent's instances, or None if the case does not list them."""
        found = self._members.get((entity, parent))
        return None if found is None else list(found)

    def focus(self, entity: str, place: Place) -> str | None:
        """The instance that is meant here. None if the case has several and does not say which."""
        if not entity or entity in place:
            return place.get(entity, "")
        if (parent := self.focus(self._terms[entity].of, place)) is None:
            return None
        pointers = [indexed(pointer(entity, holder), index) for holder, index in place.items()]
        for name in (*pointers, pointer(entity)):
            if fact := self._named.get(name):
                index = child(parent, escaped(fact.value.text)) if isinstance(fact.value, Symbol) else None
                return None if index is None or self._is_shared(entity, index) else index
        found = self._members.get((entity, parent)) or [child(parent, "")]
        return next(iter(found)) if len(found) == 1 else None

    def place(self, entity: str, index: str) -> dict[str, str]:
        """An instance, and those that have it."""
        found = {}
        while entity:
            found[entity] = index
            entity, index = self._terms[entity].of, index.rpartition("/")[0]
        return found

    def whose(self, entity: str, index: str) -> str | None:
        """The whole index, where a name gives only its end or none of it."""
        if not index or not entity:
            return self.focus(entity, {})
        head, _, own = index.rpartition("/")
        parent = self.whose(self._terms[entity].of, head)
        return None if parent is None or self._is_shared(entity, child(parent, own)) else child(parent, own)

    def identifier(self, entity: str, index: str) -> str:
        """As its record has it, so items that share one are each equal to it."""
        return identifier(unnumbered(index) if self._is_shared(entity, unnumbered(index)) else index)

    def _is_shared(self, entity: str, index: str) -> bool:
        """Whether several items have this identifier, so that it names none of them."""
        members = self._members.get((entity, index.rpartition("/")[0]), {})
        return index not in members and all(numbered(index, place) in members for place in (1, 2))

    def all(self, entity: str) -> list[str]:
        return [index for (kind, _), found in self._members.items() if kind == entity for index in found]

    def mentions(self, entity: str) -> bool:
        """Whether the case says anything of an instance of this entity."""
        return any(name in self._terms and self._terms[name].of == entity for name in self._by_term)

    def require_known(self, name: str, place: str) -> None:
        """Refuse a name whose index, or a pointer whose value, is no instance of the case."""
        base, index = split(name)
        entity = self._terms[base].of if base in self._terms else ""
        if (pointed := base.removeprefix("the ")) in self._terms and base == pointer(pointed):
            value = self._named[name].value if name in self._named else None
            entity, index = pointed, escaped(value.text) if isinstance(value, Symbol) else ""
        while entity and index.endswith("/") and self.members(entity, index[:-1]) is None:
            entity, index = self._terms[entity].of, index[:-1]  # the unnamed instance of a missing list
        if entity and self._is_shared(entity, index):
            advice = f"say which, as in {shown(numbered(index, 1))}"
            raise InputError(f"{place}: the case has more than one {entity} {shown(index)}; {advice}")
        if entity and index and (known := self.all(entity)) and self.whose(entity, index) not in known:
            advice = (
                suggestion(index, known) or f"; it has {', '.join(known[:12])}{', …' * (len(known) > 12)}"
            )
            raise InputError(f"{place}: the case has no {entity} {shown(index)}{advice}")

    def require_whose(self, fact: Fact) -> None:
        """Refuse a fact that names no instance, if it may contradict what is known of one of several."""
        term = self._terms.get(fact.predicate)
        if not term or not term.of or isinstance(fact.value, tuple) or self.focus(term.of, {}) is not None:
            return
        for index, other in self._by_term.get(term.name, ()):
            if index and other.value != fact.value:
                advice = f"say which, as in {shown(indexed(term.name, index))}"
                raise InputError(f"the fact {term.name!r}: the case has more than one {term.of}; {advice}")

    def attributed(self, facts: Iterable[Fact]) -> dict[str, Fact]:
        """The last word on each ground predicate.

        A fact that could be about any of several instances is an unsure reading of each that has none.
        """
        found: dict[str, Fact] = {}
        values, affirmed = value_terms(self._policy), set[str]()
        for fact in facts:
            base, index = split(fact.predicate)
            term = self._terms.get(values[base][0] if base in values else base)
            if term is None or fact.arguments:
                found[f"{fact.predicate}{fact.arguments or ''}"] = fact
                continue
            for whose, each in self._shares(term, index, fact):
                name = indexed(term.name, whose)
                if each is None:
                    found.setdefault(name, replace(fact, predicate=name, value=None))
                elif base not in values:
                    found[name] = each if each.predicate == name else replace(each, predicate=name)
                elif each.value is not False or not self._policy.rules_for(term.name):
                    value = _narrowed(term, found.get(name), values[base][1], each, name in affirmed)
                    affirmed.update([name] if each.value else [])
                    found[name] = replace(each, predicate=name, value=value)
        return found

    def _shares(self, term: Predicate, index: str, fact: Fact) -> Iterator[tuple[str, Fact | None]]:
        """Each instance that a fact may be about, with the fact if it surely is."""
        if not term.of:
            yield index, fact
        elif isinstance(fact.value, tuple) and not index and term.kind is not Kind.ENTITY:
            parent = self.focus(self._terms[term.of].of, {})
            members = self.all(term.of) if parent is None else self.members(term.of, parent) or []
            for at, each in enumerate(members):
                yield each, replace(fact, value=fact.value[at]) if len(fact.value) == len(members) else None
        elif (whose := self.whose(term.of, index)) is not None:
            yield whose, fact
        else:
            yield from ((each, None) for each in self.all(term.of))

    def _gather(self, entity: Predicate) -> None:
        """A list that the case gives is complete. Otherwise the instances are those that its facts name."""
        for index, fact in self._by_term.get(entity.name, ()):
            if isinstance(fact.value, tuple) and (parent := self.whose(entity.of, index)) is not None:
                self._members[entity.name, parent] = {
                    child(parent, escaped(str(e))): None for e in fact.value
                }
                self._listed.add((entity.name, parent))
        for index in self._mentioned(entity.name):
            whole = self.whose(entity.name, index)
            if whole and (key := (entity.name, whole.rpartition("/")[0])) not in self._listed:
                self._members.setdefault(key, {})[whole] = None

    def _mentioned(self, entity: str) -> Iterator[str]:
        for name, facts in self._by_term.items():
            owner = self._terms[name].of if name in self._terms else ""
            lineage = [owner, *self._policy.lineage(owner)]
            if entity not in lineage:
                continue
            depth = lineage.index(entity)
            for index, fact in facts:
                steps = index.split("/")
                if len(steps) > depth and steps[-1 - depth]:
                    yield "/".join(steps[: len(steps) - depth])
                elif (
                    not depth and isinstance(fact.value, tuple) and self._terms[name].kind is not Kind.ENTITY
                ):
                    yield from map(str, range(1, len(fact.value) + 1))


def _narrowed(
    choice: Predicate, before: Fact | None, value: str, said: Fact, affirmed: bool
) -> Symbol | None:
    """A choice after a yes or no on one of its values. A yes to two that exclude each other is unsure."""
    known = before.value if before and isinstance(before.value, Symbol) else Symbol("")
    if said.value is None:
        return known if known.text else None
    if before and before.value is None and (affirmed or not said.value):
        return None
    if not said.value:
        after = Symbol(known.text, (*known.besides, value))
    elif possible(choice, known).isdisjoint(choice.families[value]):
        return None if affirmed else Symbol(value)
    else:
        after = known if known.text in choice.families[value] else Symbol(value, known.besides)
    left = possible(choice, after)
    return Symbol(next(iter(left))) if len(left) == 1 else after if left else None
