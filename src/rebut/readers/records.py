"""Facts from JSON records, through a policy's bindings. No model is involved."""

from __future__ import annotations

import copy
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from rebut.documents.conversation import Speaker, Turn
from rebut.documents.document import Quote
from rebut.documents.messages import ToolCall
from rebut.errors import InputError
from rebut.logic.scanner import shown, suggestion
from rebut.policy.case import Fact
from rebut.policy.formulas import Symbol, Value, indexed, split
from rebut.policy.identifiers import child, escaped, numbered, unnumbered
from rebut.policy.paths import Match, container, find, nearest
from rebut.policy.policy import Policy
from rebut.policy.records import NO_SPAN, Closing, Kind, Predicate
from rebut.policy.terms import pointer
from rebut.policy.values import typed_value


@dataclass(frozen=True)
class Record:
    value: object  #: None for a result that is not JSON, of which only the call can be read
    source: str  #: what quotes and errors call it, such as "message 7"
    call: ToolCall | None = None  #: the call that returned it, if that is known

    @staticmethod
    def of(turn: Turn) -> Record | None:
        """Only a tool's result is a record. JSON that a person pastes is their word."""
        if turn.speaker is not Speaker.TOOL:
            return None
        return Record(parsed(turn.text), turn.source, turn.call or ToolCall("", "{}"))

    @property
    def arguments(self) -> Match:
        return Match(parsed(self.call.arguments) if self.call else None, "")


def parsed(text: str) -> dict[str, object] | list[object] | None:
    """The JSON object or list in a text. Its numbers keep every digit."""
    try:
        value = json.loads(text, parse_float=_exact) if text.lstrip()[:1] in ("{", "[") else None
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict | list) else None


def _exact(digits: str) -> Decimal | float:
    number = Decimal(digits)
    return number if abs(number.adjusted()) < 400 else float(digits)


@dataclass(frozen=True)
class Miss:
    """A path that matched nothing. As text, it names the place and the nearest field that is there."""

    problem: str
    path: str
    within: object

    def __str__(self) -> str:
        close = nearest(self.path, self.within)
        return self.problem + (f"; did you mean {shown(close)}?" if close else "")


class RecordReader:
    """Reads records oldest first. What a later one says of the same instance replaces what an earlier did."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._facts: dict[str, Fact] = {}
        self._found: set[str] = set()
        #: The facts whose paths matched nothing in some record.
        self.unmatched: dict[str, Miss] = {}
        self._parts: dict[str, list[Predicate]] = {}
        for each in (each for each in policy.predicates if each.path):
            self._parts.setdefault(each.of, []).append(each)

    def copy(self) -> RecordReader:
        """A reader that goes on from here, and leaves this one as it is."""
        other = copy.copy(self)
        other._facts, other._found, other.unmatched = {**self._facts}, {*self._found}, {**self.unmatched}
        return other

    @property
    def stated(self) -> tuple[Fact, ...]:
        return tuple(self._facts.values())

    @property
    def facts(self) -> tuple[Fact, ...]:
        """A `complete` entity of which no record was seen has no instances."""
        roots = (each for each in self._parts.get("", ()) if each.kind is Kind.ENTITY)
        none = (
            Fact(e.name, ()) for e in roots if e.closing is Closing.COMPLETE and e.name not in self._facts
        )
        return (*self.stated, *none)

    @property
    def never_matched(self) -> dict[str, Miss]:
        """By predicate, the paths that matched nothing in any record."""
        missed = [(split(name)[0], miss) for name, miss in self.unmatched.items()]
        return {name: miss for name, miss in missed if name not in self._found}

    def read(self, record: Record) -> bool:
        """Whether any binding matched the record's own value."""
        matched = False
        for term in self._parts.get("", ()):
            if term.returned_by and record.call and record.call.name not in term.returned_by:
                continue
            if term.in_call:
                self.bind(term, term.path, record.arguments, "", record)
            elif record.value is not None:
                matched |= self.bind(term, term.path, Match(record.value, ""), "", record)
        return matched

    def bind(self, term: Predicate, path: str, within: Match, index: str, record: Record) -> bool:
        """State `term` of the instance `index`, from what `path` matches."""
        try:
            found = [Match(each.value, within.place + each.place) for each in find(path, within.value)]
        except InputError as error:
            raise InputError(f"{record.source}: {error}") from None
        if term.kind is Kind.ENTITY:
            matched = self._instances(term, path, found, within, index, record)
        else:
            matched = self._value(term, [each for each in found if not _is_blank(each.value)], index, record)
        if matched:
            self._found.add(term.name)
        else:
            self._withdraw(term, path, within, index)
            where = f"{record.source}, at ${within.place}" if within.place else record.source
            problem = f"the path {shown(path)} of {shown(term.name)} matches nothing"
            self.unmatched[indexed(term.name, index)] = Miss(f"{where}: {problem}", path, within.value)
        return matched

    def point(self, name: str, path: str, within: Match, record: Record) -> None:
        """State which instance is meant. If nothing says so, that is unsure, and no other is taken for it."""
        found = self._identifier(path, within, record)
        self._facts[name] = Fact(name, None if found is None else Symbol(found))

    def _withdraw(self, term: Predicate, path: str, within: Match, index: str) -> None:
        """A field that has become null or blank no longer has the value that an earlier record gave."""
        is_list = term.kind is Kind.ENTITY
        if indexed(term.name, index) not in self._facts or (is_list and not term.of):
            return
        if not find((container(path) or path) if is_list else path, within.value, nulls=True):
            return
        if is_list:
            self._forget(term, index)
        else:
            del self._facts[indexed(term.name, index)]

    def _value(self, term: Predicate, found: Sequence[Match], index: str, record: Record) -> bool:
        if not found:
            return False
        values = [_typed(term, each, record) for each in found]
        items = tuple(each for each in values if isinstance(each, Value))
        if (
            len(values) > 1
            and term.kind in (Kind.NUMBER, Kind.DATE)
            and not term.of
            and len(items) == len(values)
        ):
            values = [items]
        elif len(set(values)) > 1 or (term.of and isinstance(values[0], tuple)):
            problem = (
                f"{shown(term.name)} has several values here; declare it `@of` an entity that has one each"
            )
            raise InputError(f"{record.source}, at ${found[-1].place}: {problem}")
        shown_as = "; ".join(f"${each.place}: {_as_json(each.value)}" for each in found[:5])
        name = indexed(term.name, index)
        self._facts[name] = Fact(name, values[0], quote=Quote(record.source, NO_SPAN, shown_as))
        return True

    def _instances(
        self, entity: Predicate, path: str, found: Sequence[Match], within: Match, parent: str, record: Record
    ) -> bool:
        """Instances with identifiers gather over all records. Any other list replaces the one before it."""
        name, anywhere = indexed(entity.name, parent), not entity.of and path == entity.path
        groups: dict[tuple[str, str], list[Match]] = {}
        owners: list[tuple[tuple[str, str], int]] = []
        if not anywhere:
            self._require_list(entity, path, within, record)
        for position, each in enumerate(found, 1):
            own = self._own_identifier(entity, each, record)
            if anywhere and entity.id and own is None:
                self._require_identifier(entity, each, record)
            if not anywhere or self._is_instance(entity, each, own):
                # The same identifier in two lists is one instance, and twice in one list is two.
                key = own or str(position), _holder_of(each, path) if anywhere else ""
                groups.setdefault(key, []).append(each)
                owners.append((key, len(groups[key])))
        shared = {own for (own, _), group in groups.items() if len(group) > 1}
        listed = {
            numbered(key[0], at) if len(groups[key]) > 1 else key[0]: groups[key][at - 1]
            for key, at in owners
        }
        if not listed and not _is_empty_list(path, within, anywhere):
            return False
        earlier = self._facts[name].value if name in self._facts else ()
        kept = (
            earlier if anywhere and (entity.id or entity.id_argument) and isinstance(earlier, tuple) else ()
        )
        if earlier and not kept:
            self._forget(entity, parent)
        members = dict.fromkeys(map(str, kept))
        for own in [own for own in members if own in shared or unnumbered(own) in shared]:
            del members[own]  # nothing says which of the new items an earlier one was
            self._forget_instance(entity, child(parent, escaped(own)))
        members |= dict.fromkeys(listed)
        for own, each in listed.items():
            if numbered(own, 1) in members and numbered(own, 2) in members:
                problem = f"more than one {entity.name} has the identifier {shown(own)}, and this may be any"
                raise InputError(f"{record.source}, at ${within.place}{each.place}: {problem}")
        self._facts[name] = Fact(name, tuple(map(Symbol, members)))
        for own, each in listed.items():
            index = child(parent, escaped(own))
            for term in self._parts.get(entity.name, ()):
                self.bind(term, term.path, record.arguments if term.in_call else each, index, record)
            for link in entity.about:
                if (target := indexed(pointer(link.name, entity.name), index)) not in self._facts or find(
                    link.path, each.value
                ):
                    self.point(target, link.path, each, record)
        return True

    def _is_instance(self, entity: Predicate, found: Match, own: str | None) -> bool:
        """A path such as `$` matches any record, so an instance must have its identifier, or a fact."""
        if entity.id:
            return own is not None
        return entity.name not in self._parts or self._has_fields(entity, found)

    def _has_fields(self, entity: Predicate, found: Match) -> bool:
        return any(find(each.path, found.value) for each in self._parts.get(entity.name, ()))

    def _require_list(self, entity: Predicate, path: str, within: Match, record: Record) -> None:
        """Refuse what stands where a list belongs, if its instances would be miscounted."""
        holder = container(path)
        for each in find(holder, within.value) if holder else ():
            if isinstance(each.value, list):
                is_wrong = any(item is None for item in each.value)
            elif isinstance(each.value, dict):  # instances by their keys, unless it is one instance alone
                is_wrong = self._has_fields(entity, each) and not any(
                    self._has_fields(entity, Match(item, "")) for item in each.value.values()
                )
            else:
                is_wrong = not _is_blank(each.value)
            if is_wrong:
                problem = f"give a list with a record for each, not {_as_json(each.value)}"
                place = f"{record.source}, at ${within.place}{each.place}"
                raise InputError(f"{place}, for {shown(entity.name)}: {problem}")

    def _require_identifier(self, entity: Predicate, found: Match, record: Record) -> None:
        """Refuse an item of a named list that `any` and `sum` would pass over for want of its identifier."""
        if _list_of(found) and container(entity.path) and self._has_fields(entity, found):
            problem = f"the `@id` {shown(entity.id)} of {shown(entity.name)} matches nothing"
            place = f"{record.source}, at ${found.place}"
            raise InputError(str(Miss(f"{place}: {problem}", entity.id, found.value)))

    def _own_identifier(self, entity: Predicate, found: Match, record: Record) -> str | None:
        if entity.id:
            return self._identifier(entity.id, found, record)
        if entity.id_argument and record.call:
            return self._identifier(entity.id_argument, record.arguments, record)
        return None

    def _identifier(self, path: str, within: Match, record: Record) -> str | None:
        found = [each for each in find(path, within.value) if not _is_blank(each.value)]
        for each in found:
            if len(found) > 1 or isinstance(each.value, bool) or not isinstance(each.value, str | int):
                problem = f"an identifier is one string or whole number, not {_as_json(each.value)}"
                raise InputError(f"{record.source}, at ${within.place}{each.place}: {problem}")
        return str(found[0].value) if found else None

    def _forget(self, entity: Predicate, parent: str) -> None:
        """Drop all that earlier records said of the instances in one list."""
        fact = self._facts.pop(indexed(entity.name, parent), None)
        for own in fact.value if fact and isinstance(fact.value, tuple) else ():
            self._forget_instance(entity, child(parent, escaped(str(own))))

    def _forget_instance(self, entity: Predicate, index: str) -> None:
        for term in self._parts.get(entity.name, ()):
            if term.kind is Kind.ENTITY:
                self._forget(term, index)
            self._facts.pop(indexed(term.name, index), None)
        for link in entity.about:
            self._facts.pop(indexed(pointer(link.name, entity.name), index), None)


def given_records(records: object) -> Iterator[Record]:
    """What a caller passes as `records`: one JSON object, or a list of them."""
    several = isinstance(records, list | tuple)
    for number, each in enumerate(records if isinstance(records, list | tuple) else [records], 1):
        value = each.model_dump(mode="json") if hasattr(each, "model_dump") else each
        source = f"record {number}" if several else "the record"
        if not isinstance(value, dict | list):
            raise InputError(f"{source} must be a JSON object or list, not {type(each).__name__}")
        yield Record(value, source)


def _typed(term: Predicate, found: Match, record: Record) -> bool | Value | tuple[Value, ...]:
    try:
        return typed_value(term, found.value)
    except InputError as error:
        inside = suggestion(term.name, list(map(str, found.value))) if isinstance(found.value, dict) else ""
        raise InputError(
            f"{record.source}, at ${found.place}, for {shown(term.name)}: {error}{inside}"
        ) from None


def _is_empty_list(path: str, within: Match, anywhere: bool) -> bool:
    """Whether the list is there with no instance in it, which differs from a record that lacks it."""
    holder = container(path)
    if holder is None or (anywhere and holder == "$"):
        return False
    found = find(holder, within.value)
    return bool(found) and all(isinstance(each.value, list | dict) for each in found)


def _list_of(item: Match) -> str | None:
    """The place of the list that holds it, which is empty for a record that is itself a list."""
    return item.place.rpartition("[")[0] if item.place.endswith("]") else None


def _holder_of(item: Match, path: str) -> str:
    """The place of the list, or of the object of instances by their keys. An item in neither stands alone."""
    if (holder := _list_of(item)) is not None:
        return holder
    return item.place.rpartition(".")[0] if container(path) else item.place


def _is_blank(value: object) -> bool:
    return isinstance(value, str) and not value.strip()


def _as_json(value: object) -> str:
    text = str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 80 else f"{text[:80]}…"
