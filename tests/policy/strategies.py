"""Arbitrary records, with awkward names and texts. Every field of every record is filled."""

from dataclasses import fields
from datetime import UTC, timedelta, timezone

from hypothesis import strategies as st

from rebut.discourse.relations import Relation
from rebut.documents.document import Quote
from rebut.policy.case import ASSUMPTIONS, CRITERIA, SEMANTICS, CaseProgram, Claim, Fact
from rebut.policy.formulas import (
    COMPARATORS,
    FUNCTIONS,
    QUANTIFIERS,
    Aggregate,
    Arithmetic,
    Assignment,
    AtLeast,
    Comparison,
    Literal,
    Not,
    Quantified,
    Symbol,
    Total,
)
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import (
    Closing,
    Form,
    Kind,
    Link,
    Modality,
    Option,
    Origin,
    Predicate,
    Priority,
    Quotation,
    Role,
    Rule,
    Source,
    Tool,
    Unread,
)


def record(kind, /, **parts):
    """A field that is added to a record fails here until the file format, and this module, know it."""
    assert set(parts) == {field.name for field in fields(kind) if field.compare}
    return st.builds(kind, **parts)


def tuples(items, least=0, most=2):
    return st.lists(items, min_size=least, max_size=most).map(tuple)


KEYWORDS = "prefer over if of at least not sum count date source fact format yes assume days e5".split()  # noqa: SIM905
KEYWORDS += ["is", "in", "any", "no", "table", "tool", "like", "position"]
TRAPS = ['".\nrefund.\n%', "\\", "\r\n  @weight 0", "50% off", "\u2028\u202e\x00\x7f", "\ud800", "é可😀"]
texts = st.sampled_from(TRAPS) | st.text(max_size=6)
names = st.sampled_from(
    [*KEYWORDS, *TRAPS, "refund", "Big", "30_days", "2026-01-01", "a b", "_", "a[1]", "a[x y]"]
)
labels = names | st.just("")
shares = st.floats(0, 1)
spans = st.tuples(st.integers(0, 99), st.integers(0, 99)).map(lambda pair: tuple(sorted(pair)))
modalities = st.none() | st.sampled_from(Modality)
units = st.sampled_from(
    ["", "days", "£", "%", "kg", "mg/kg/day", "m^2", "per day", "of", "or", "°C", "µg", "% per year"]
)
zones = st.sampled_from([None, UTC, timezone(timedelta(hours=-3.5))])
magnitudes = st.integers(-5, 2000) | st.fractions() | st.decimals(-9, 9, places=3)
values = st.builds(Quantity, magnitudes, units) | st.dates() | st.datetimes(timezones=zones)
arguments = tuples(st.sampled_from(["tina", "X", "30", "-1.5", '"New York, (50%)."']))
literals = record(Literal, predicate=names, negated=st.booleans(), arguments=arguments)
expressions = st.recursive(
    names | values,
    lambda inner: (
        record(Arithmetic, left=inner, operator=st.sampled_from("+-*/"), right=inner)
        | record(Aggregate, function=st.sampled_from(FUNCTIONS), arguments=tuples(inner, 1))
    ),
    max_leaves=5,
)
comparisons = record(Comparison, left=expressions, operator=st.sampled_from(COMPARATORS), right=expressions)
symbols = st.builds(Symbol, names)
comparisons |= st.builds(Comparison, names, st.sampled_from(["=", "!="]), symbols)


def totals(inner):
    counts = st.builds(Total, st.just("count"), names, tuples(inner, 1))
    sums = record(
        Total, function=st.sampled_from(["sum", "max"]), entity=names, where=tuples(inner), value=expressions
    )
    return counts | sums | st.builds(Total, st.just("position"), names.filter(lambda name: "[" not in name))


paths = st.sampled_from(["$", "$.a[*]", "$['a \"b']"])
links = tuples(record(Link, name=names, path=paths))
conditions = st.recursive(
    literals | record(Not, literal=literals) | comparisons,
    lambda inner: (
        record(AtLeast, count=st.integers(1, 2), conditions=tuples(inner, 1))
        | record(
            Quantified,
            quantifier=st.sampled_from(QUANTIFIERS),
            entity=names,
            where=tuples(inner),
            conditions=tuples(inner, 1),
        )
        | st.builds(Comparison, totals(inner), st.just(">"), values)
    ),
    max_leaves=3,
)
heads = literals | record(Assignment, predicate=names, value=expressions | symbols)
quotes = record(
    Quote, source=texts, span=spans, text=texts, heading=st.none() | texts, page=st.none() | st.integers(0, 9)
)
predicates = record(
    Predicate,
    name=names,
    meaning=texts,
    kind=st.sampled_from(Kind),
    also=tuples(texts),
    unit=units,
    modality=modalities,
    ask=st.booleans(),
    closing=st.sampled_from(Closing),
    opposite=texts,
    question=texts,
    also_opposite=tuples(texts),
    draft=texts,
    of=labels,
    options=tuples(record(Option, name=names, words=texts, parent=labels, like=texts)),
    path=paths | st.just(""),
    returned_by=tuples(names),
    in_call=st.booleans(),
    id=paths | st.just(""),
    id_argument=paths | st.just(""),
    about=links,
)
rules = record(
    Rule,
    label=labels,
    head=heads,
    body=tuples(conditions),
    quotes=tuples(quotes),
    relations=tuples(st.sampled_from(Relation)),
    weight=shares,
    role=st.none() | st.sampled_from(Role),
    strict=st.booleans(),
    modality=modalities,
)
priorities = record(
    Priority, stronger=names, weaker=names, body=tuples(conditions), label=labels, quotes=tuples(quotes)
)
origins = record(Origin, reader=texts, models=tuples(st.tuples(texts, texts)), from_model=st.booleans())
quotations = record(
    Quotation,
    label=names,
    quote=quotes,
    reads=texts,
    form=st.sampled_from(Form),
    under=texts,
    relation=st.none() | st.sampled_from(Relation),
    head=texts,
)
policies = record(
    Policy,
    predicates=tuples(predicates),
    rules=tuples(rules),
    priorities=tuples(priorities),
    sources=tuples(record(Source, name=texts, sha256=texts)),
    unread=tuples(record(Unread, quote=quotes, outcomes=tuples(names))),
    origin=st.none() | origins,
    quotations=tuples(quotations),
    tools=tuples(
        record(Tool, name=names, claim=st.none() | literals | comparisons, about=links, arguments=links)
    ),
)
facts = record(
    Fact,
    predicate=names,
    value=st.none() | st.booleans() | values | symbols | tuples(values | symbols),
    confidence=shares,
    hedged=st.booleans(),
    quote=st.none() | quotes,
    arguments=arguments,
)
claims = record(
    Claim,
    text=texts,
    span=spans,
    literal=st.none() | literals | comparisons,
    modality=modalities,
    confidence=shares,
    unclear=st.booleans(),
    quotes=tuples(quotes),
    provided=tuples(literals | comparisons),
    given=tuples(st.builds(Fact, names, st.none() | st.booleans() | values | symbols | tuples(symbols))),
)
programs = record(
    CaseProgram,
    policy=policies,
    facts=tuples(facts),
    claims=tuples(claims),
    abstained=st.booleans(),
    aside=tuples(names),
    assume=st.sampled_from(ASSUMPTIONS),
    criterion=st.sampled_from(CRITERIA),
    semantics=st.sampled_from(SEMANTICS),
    require_complete=st.booleans(),
)
