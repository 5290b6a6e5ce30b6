"""Typed facts that the caller knows, checked against the policy's vocabulary."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from rebut.checking.report import Written
from rebut.deciding.instances import Instances
from rebut.documents.conversation import Conversation
from rebut.errors import InputError, ProgramError
from rebut.logic.scanner import suggestion
from rebut.policy.case import Claim, Fact
from rebut.policy.formula_parser import parse_condition
from rebut.policy.formulas import Comparison, Literal, Symbol, Value, indexed, names, split, written
from rebut.policy.identifiers import child, escaped
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Predicate
from rebut.policy.terms import terms
from rebut.policy.validation import condition_problem
from rebut.policy.values import typed_value

MAX_INSTANCES = 10_000
_STATED_AS_YES_OR_NO = (Kind.CONDITION, Kind.OUTCOME)
_RECENT_CLAIMS = 1000


def known_facts(policy: Policy, record: Mapping[str, object]) -> tuple[Fact, ...]:
    """`{"member": True, "days": "12 days", "bag": [{"weight": "20 kg"}]}` as facts. None is no fact."""
    if not isinstance(record, Mapping):
        raise InputError(f"facts must be a record of names and values, not {type(record).__name__}")
    known, facts = terms(policy), list[Fact]()
    for name, given in record.items():
        term = known.get(name)
        if term and isinstance(given, bool) and term.kind in _STATED_AS_YES_OR_NO:
            facts.append(Fact(name, given))
        else:
            facts += _facts(policy, name, given)
    return tuple(facts)


def require_instances(
    policy: Policy, facts: Sequence[Fact], stated: Iterable[Fact], claims: Iterable[Claim] = ()
) -> None:
    """Refuse a fact that the caller `stated`, or a claim, about an instance that the case does not have."""
    if policy.entities:
        instances = Instances(policy, facts)
        for fact in stated:
            instances.require_known(fact.predicate, f"the fact {fact.predicate!r}")
            instances.require_whose(fact)
        for claim in claims:
            for name in names([claim.literal] if claim.literal else []):
                instances.require_known(name, f"the claim {claim.text!r}")


def known_claim(policy: Policy, text: str, start: int = 0) -> Claim:
    """`refund`, `~refund`, `fee[2] = $30` or `tier is gold` as a claim."""
    return Claim(text, (start, start + len(text)), _asserted(policy, text))


def _asserted(policy: Policy, text: str) -> Literal | Comparison:
    recent: dict[str, Literal | Comparison] = policy.memo.setdefault("claims", {})
    if found := recent.get(text):
        return found
    try:
        said = parse_condition(text.strip().removesuffix("."))
    except ProgramError as error:
        problem = f"{error.problem}; for a claim in English, give it as the answer"
        raise ProgramError(problem, None, error.column, "the claim") from None
    if not isinstance(said, Literal | Comparison) or not names([said]):
        raise InputError("a claim is `name`, `~name` or one comparison, such as `fee = $30`")
    if fault := condition_problem(said, policy):
        raise InputError(f"the claim {text!r:.80}: {fault}")
    if len(recent) > _RECENT_CLAIMS:
        recent.clear()
    recent[text] = said
    return said


def _facts(policy: Policy, name: str, given: object) -> Iterator[Fact]:
    about = subject(policy, name)
    base, index = split(about.predicate)
    term = (known := terms(policy)).get(about.predicate) or known[base]
    if given is None:
        return
    if term.kind is Kind.ENTITY:
        yield from _instances(policy, term, index, given)
        return
    try:
        value = typed_value(term, given)
    except InputError as error:
        raise InputError(f"the fact {name!r}: {error}") from None
    if isinstance(value, tuple) and term.of and index:
        raise InputError(f"the fact {name!r}: one {term.of} has one value, not a list")
    yield Fact(about.predicate, value, arguments=about.arguments)


def _instances(policy: Policy, entity: Predicate, parent: str, given: object) -> Iterator[Fact]:
    """The list of an entity's instances, and then the facts of each."""
    name = indexed(entity.name, parent)
    own = [each.name for each in terms(policy).values() if each.of == entity.name]
    listed = _listed(name, given, own)
    yield Fact(name, tuple(map(Symbol, listed)))
    for identifier, record in listed.items():
        index = child(parent, escaped(identifier))
        for field, value in record.items():
            if field in own:
                yield from _facts(policy, indexed(field, index), value)
            elif field != "id":
                advice = suggestion(str(field), own) or f"; it has {', '.join(own[:12]) or 'none'}"
                raise InputError(f"{indexed(entity.name, index)} has no fact named {field!r}{advice}")


def _listed(name: str, given: object, own: Sequence[str]) -> dict[str, Mapping[str, object]]:
    """Instances come as a list, as one record, as records by their identifiers, or as how many there are."""
    if isinstance(given, Mapping):
        by_id = all(isinstance(each, Mapping) and key not in own for key, each in given.items())
        given = [{**each, "id": key} for key, each in given.items()] if by_id else [given]
    elif isinstance(given, int) and not isinstance(given, bool) and 0 <= given <= MAX_INSTANCES:
        given = [{}] * given
    if not isinstance(given, list | tuple) or len(given) > MAX_INSTANCES:
        wanted = f"a list of up to {MAX_INSTANCES:,} records, one for each"
        raise InputError(f"the fact {name!r}: it is an entity, so give {wanted}, not {given!r:.80}")
    found: dict[str, Mapping[str, object]] = {}
    for position, each in enumerate(given, 1):
        record = each if isinstance(each, Mapping) else {"id": each}
        identifier = record.get("id", position)
        if isinstance(identifier, bool) or not isinstance(identifier, str | int) or identifier == "":
            raise InputError(
                f"the fact {name!r}: item {position} needs text as its id, not {identifier!r:.80}"
            )
        if str(identifier) in found:
            raise InputError(f"the fact {name!r}: two items have the id {identifier!r}")
        found[str(identifier)] = record
    return found


def beside(known: Sequence[Fact], case: Conversation) -> Conversation:
    """The case as a reader should take it, given these facts. A known `today` dates its "yesterday"."""
    days = (each.value for each in known if each.predicate == "today" and isinstance(each.value, date))
    return replace(
        case, as_of=next(days, case.as_of), known=tuple((each.predicate, each.value) for each in known)
    )


def subject(policy: Policy, name: str) -> Literal:
    """What a fact's name refers to: a predicate, or in a plain DeLP program an atom such as `bird(tina)`."""
    about, known = Literal(str(name)), terms(policy)
    if about.predicate not in known and about.predicate.endswith(")") and not policy.needs_grounding:
        parsed = parse_condition(name)
        about = parsed if isinstance(parsed, Literal) and not parsed.negated else about
    base, index = (about.predicate, "") if about.predicate in known else split(about.predicate)
    if base not in known or known[base].kind is Kind.SWITCH:
        usable = [each.name for each in known.values() if each.kind is not Kind.SWITCH]
        declared = [each for each in usable if each in policy.vocabulary]
        listed = ", ".join(declared[:12]) + ", …" * (len(declared) > 12)
        advice = suggestion(base, usable) or f"; it has {listed or 'none'}"
        raise InputError(f"the policy has no fact named {name!r}{advice}")
    if index and not known[base].of:
        raise InputError(f"the fact {name!r}: {base} belongs to no entity, so it takes no brackets")
    return about


def as_written(value: bool | Value | tuple[Value, ...] | None) -> Written:
    """A value in the form that `known_facts` reads."""
    if value is None or isinstance(value, bool):
        return value
    return tuple(map(_one_written, value)) if isinstance(value, tuple) else _one_written(value)


def _one_written(value: Value) -> str:
    if isinstance(value, Symbol):
        return ", ".join(filter(None, (value.text, *(f"not {each}" for each in value.besides))))
    return written(value)
