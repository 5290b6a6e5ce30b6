"""Gather a document's terms into tariffs: the prices of one thing, and all that adds to or limits them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from rebut.documents.blocks import Kind
from rebut.documents.outline import Sentence
from rebut.policy.quantity import Quantity
from rebut.readers.local import wording
from rebut.readers.local.grouping import Matter
from rebut.readers.local.lexicon import cue
from rebut.readers.local.norms import AllOf, AnyOf, Exemption, Formula, Norm, Test, tests
from rebut.readers.local.numbers.figures import figures
from rebut.readers.local.numbers.limits import limits
from rebut.readers.local.numbers.quantities import alike, one_of
from rebut.readers.local.numbers.rates import Rate, plural, rates
from rebut.readers.local.pricing.prices import stems
from rebut.readers.local.pricing.terms import FLAT, Part, Stretch, Term, stretches, terms

_NEAR = 2  # paragraphs or list items between a price and what changes it, unless the price is in a table
_OPENER = r"(?:This is a case of |It is )?(?:for |on )?"
_COUNTING = re.compile(rf"{_OPENER}(?:each|every|per)\b", re.I)
_STRETCH = re.compile(r"\bfirst\b|\b(?:after|beyond) th(?:at|e \w+(?:th|nd|rd))\b|\bcovers?\b", re.I)
_LATER = re.compile(r"\b(?:each|every|per|then|thereafter|after|beyond|rest|remain\w+|further)\b", re.I)
_RATES_NOTE = re.compile(r"\b(?:prices|rates|fees|charges|fares|amounts|figures)\b[^.]{0,20}?( per .*)", re.I)
_ACTUAL = re.compile(
    r"\bactual \w+|\bthe (?:amount|cost|value) \w+(?:ed|en|st|nt)\b|\bthe (?:loss|claim|bill)\b"
)


@dataclass(eq=False)
class Entry:
    """A term, with when it applies and how many of its units are charged."""

    term: Term
    sentence: Sentence
    norm: Norm | None
    conditions: list[Formula] = field(default_factory=list)
    exemptions: list[Exemption] = field(default_factory=list)
    free: dict[str, Stretch] = field(default_factory=dict)  #: by the key of a rate
    most: dict[str, Stretch] = field(default_factory=dict)
    waivers: list[Norm] = field(default_factory=list)
    is_standing: bool = False  #: an extra that everyone pays


@dataclass(eq=False)
class Tariff:
    entries: list[Entry]
    waivers: list[Norm] = field(default_factory=list)
    notes: list[Sentence] = field(default_factory=list)  #: sentences with no term that say how to count
    unread: list[Sentence] = field(default_factory=list)  #: those with arithmetic that is not modelled
    lead: Sentence | None = None  #: the one that says what "This is £5 a day" is for

    def having(self, *parts: Part) -> list[Entry]:
        return [each for each in self.entries if each.term.part in parts]

    def rivals(self, *parts: Part) -> list[list[Entry]]:
        """These terms, in groups of which only one applies: the tiers of a discount, or one excess."""
        groups: list[list[Entry]] = []
        for entry in self.having(*parts):
            if groups and _replaces(entry, groups[-1][-1]):
                groups[-1].append(entry)
            else:
                groups.append([entry])
        return groups

    @property
    def unit(self) -> str:
        """That of its sum, or nothing if only the case can say."""
        units = (each.term.value.unit for each in self.entries if not each.term.whole)
        return next((each for each in units if each != "percent"), "")

    @property
    def needs_arithmetic(self) -> bool:
        counted = any(
            not (each.term.value.unit == "percent" and rate.key == "year")
            for each in self.entries
            for rate in each.term.rates
        )
        multiple = any(each.term.whole and not each.term.value.unit for each in self.entries)
        return counted or multiple or len(self.having(Part.PRICE)) < len(self.entries)


def _replaces(entry: Entry, earlier: Entry) -> bool:
    if entry.term.part is not earlier.term.part or entry.free or earlier.free or not entry.conditions:
        return False
    own, other = (
        {limit.kind for test in tests(each.conditions) for limit in limits(test.text)}
        for each in (entry, earlier)
    )
    named = [set(re.findall("excess|deductible", each.term.clause.lower())) for each in (entry, earlier)]
    near = entry.sentence.paragraph - earlier.sentence.paragraph <= (entry.sentence.kind is Kind.ITEM)
    return bool(
        (own & other and near) or named[0] & named[1] or re.search(r"\binstead\b", entry.sentence.text)
    )


def _entries(sentence: Sentence, norms: Sequence[Norm]) -> Iterator[Entry]:
    if sentence.cells:
        for norm in norms:
            for term in terms(norm.mention.text) if norm.mention else ():
                plain = replace(term, part=Part.PRICE) if term.part is Part.EXTRA else term
                yield from [Entry(plain, sentence, norm)] if plain.part is Part.PRICE else []
        return
    conditions = [test.text for norm in norms for test in tests(norm.conditions)]
    for term in terms(sentence.text) if sentence.kind is not Kind.HEADING else ():
        own = [each for each in norms if each.mention and term.words in each.mention.words]
        tested = any(term.words in each for each in conditions)
        if term.part is Part.PRICE and tested and not own and not term.rates:
            continue
        if term.part in (Part.CAP, Part.FLOOR) and tested and not cue("firm_limit").search(term.clause):
            continue
        yield Entry(term, sentence, own[0] if own else norms[0] if len(norms) == 1 else None)


def _signature(entry: Entry) -> tuple[str, bool, set[str]]:
    unit = one_of(entry.term.value.unit)
    return (
        unit.unit if unit.kind == "money" else unit.kind,
        bool(entry.term.whole),
        {each.key for each in entry.term.rates},
    )


def _is_later(entry: Entry, tariff: Tariff) -> bool:
    """Whether a price is for the units after those that the tariff's first price covers."""
    first = tariff.entries[0]
    covers = any(each.covered for each in stretches(first.term.clause))
    counts = entry.sentence is first.sentence or _LATER.search(entry.term.clause)
    own = any(each.covered for each in stretches(entry.term.clause))
    near = entry.sentence.paragraph - first.sentence.paragraph <= bool(entry.sentence.kind is Kind.ITEM)
    same = _signature(entry)[:2] == _signature(first)[:2] and not entry.term.whole
    return bool(same and covers and counts and entry.term.rates and near and not own)


def _stands_beside(entry: Entry, tariff: Tariff) -> bool:
    """Whether two prices of one paragraph are a rate and the flat fee that goes with it."""
    first, gap = tariff.entries[0], entry.sentence.paragraph - tariff.entries[-1].sentence.paragraph
    others = [each for each in (entry, first) if not FLAT.search(each.term.clause)]
    same = _signature(entry)[:2] == _signature(first)[:2] and not entry.sentence.cells
    near = gap <= (entry.sentence.kind is Kind.ITEM)
    return near and same and len(others) == 1 and bool(others[0].term.rates)


def _rival_of(entry: Entry, tariff: Tariff, home: Mapping[Norm, Matter]) -> bool:
    """Whether a price is what the tariff's thing costs in another case."""
    last = tariff.having(Part.PRICE)[-1]
    if not (entry.norm and last.norm) or _signature(entry)[:2] != _signature(last)[:2]:
        return False
    if entry.norm.is_cell or last.norm.is_cell:
        column = [
            each.norm.echoes[0] if each.norm.echoes else each.norm for each in (entry, last) if each.norm
        ]
        return column[0] is column[1]
    same = home[entry.norm] is home[last.norm] and entry.sentence.section == last.sentence.section
    equal = _signature(entry) == _signature(last)
    if entry.sentence is last.sentence:
        told_apart = equal or (same and entry.norm.conditions and last.norm.conditions)
        return entry.norm is not last.norm and bool(told_apart)
    return same and (equal or (entry.norm.is_fallback and not entry.term.rates))


def _is_about_another(entry: Entry, tariff: Tariff) -> bool:
    """Whether a limit in a sentence of its own names something that the tariff never mentions."""
    sentence, last = entry.sentence, tariff.entries[-1].sentence
    follows = sentence.paragraph == last.paragraph and cue("firm_limit").search(entry.term.clause)
    if entry.term.part not in (Part.CAP, Part.FLOOR) or sentence is last or follows:
        return False
    said = [
        one for each in tariff.entries for one in (each.sentence, each.sentence.stem, each.sentence.heading)
    ]
    known = stems(" ".join(each.text for each in said if each))
    own = stems(cue("total").sub("", cue("floor").sub("", cue("cap").sub("", entry.term.before))))
    return bool(own) and not own & known


def _target(entry: Entry, found: Sequence[Tariff]) -> Tariff | None:
    """The tariff that a term changes: the nearest before it, or else the prices of its section's table."""

    def fits(tariff: Tariff) -> bool:
        unit = entry.term.value.unit
        if unit == "percent" or not tariff.unit:
            return one_of(unit).kind in ("share", "money") and one_of(tariff.unit or "USD").kind == "money"
        return alike(one_of(unit), one_of(tariff.unit))

    earlier = [
        each for each in found if fits(each) and each.entries[0].sentence.section == entry.sentence.section
    ]
    earlier = [each for each in earlier if not _is_about_another(entry, each)]
    keys = {each.key for each in entry.term.rates}
    earlier.sort(
        key=lambda each: (each.entries[-1].sentence.paragraph, keys <= _signature(each.entries[0])[2])
    )
    gaps = {each: entry.sentence.paragraph - each.entries[-1].sentence.paragraph for each in earlier}
    tables = [each for each in earlier if each.entries[0].sentence.cells]
    prose = [each for each in earlier if each not in tables]
    listed = entry.sentence.kind is Kind.ITEM
    if prose and gaps[prose[-1]] <= _NEAR * listed:
        return prose[-1]
    if entry.term.part in (Part.CAP, Part.FLOOR, Part.EXCESS) and not (tables and gaps[tables[-1]] <= 1):
        return None
    priced = [each for each in tables if cue("price").search(each.entries[0].term.before)]
    return next(iter([*priced, *(each for each in prose[-1:] if gaps[each] <= 1)]), None)


def _of_the_case(entry: Entry) -> Entry | None:
    """The price that "the amount stolen, less £50" and "the actual cost, capped at £40" start from."""
    named = _ACTUAL.search(entry.sentence.text)
    if entry.term.part is Part.EXCESS:
        if not (named or re.search(r"\b(?:excess|deductible)\b", entry.term.clause)):
            return None
    elif entry.term.part is not Part.CAP or not (named and named.group().startswith("actual")):
        return None
    whole = f"the {named.group().removeprefix('the ')}" if named else "the amount claimed"
    term = Term(
        Part.PRICE, Quantity(100, "percent"), "The sum paid starts from ", "", f" of {whole}", (), whole
    )
    return Entry(term, entry.sentence, None)


def _repeats_a_stretch(test: Test, tariff: Tariff) -> bool:
    counts = {one.count for each in tariff.entries for one in (*each.free.values(), *each.most.values())}
    same = test.sentence in tariff.notes and any(each.value in counts for each in limits(test.text))
    return bool(counts and (same or _STRETCH.search(test.text)))


def _pruned(formula: Formula, entry: Entry, tariff: Tariff) -> Formula | None:
    """A condition without the tests that only repeat the arithmetic: "each night", "the first two days"."""
    if isinstance(formula, Test):
        counted = _repeats_a_stretch(formula, tariff)
        own = (each.term.words for each in tariff.entries if each.sentence is formula.sentence)
        repeats = any(words and words in formula.text for words in own) and not formula.sentence.cells
        counts = entry.term.rates and _COUNTING.match(formula.text) and not limits(formula.text)
        empty = not re.search(
            r"\w{4}", cue("cap").sub("", re.sub(rf"^{_OPENER}|\bwhich\b", "", formula.text))
        )
        nouns = re.sub(rf"^{_OPENER}|\.$", "", formula.text) in {each.noun for each in entry.term.rates}
        return (
            None
            if counted or repeats or counts or nouns or (empty and not figures(formula.text))
            else formula
        )
    if isinstance(formula, AnyOf | AllOf):
        parts = tuple(kept for part in formula.parts if (kept := _pruned(part, entry, tariff)))
        return replace(formula, parts=parts) if parts else None
    part = _pruned(formula.part, entry, tariff)
    return replace(formula, part=part) if part else None


def _condition(entry: Entry, tariff: Tariff) -> None:
    term, norm = entry.term, entry.norm
    is_limit = term.part in (Part.CAP, Part.FLOOR)
    if norm and (not is_limit or (norm.mention and term.words in norm.mention.words)):
        shared = tariff.entries[0].norm.conditions if is_limit and tariff.entries[0].norm else []
        own = (each for each in norm.conditions if each not in shared)
        entry.conditions = [kept for each in own if (kept := _pruned(each, entry, tariff))]
        entry.exemptions = [each for each in norm.exemptions if _pruned(each.condition, entry, tariff)]
    subject = re.split(
        rf"[,:]| (?:{cue('auxiliary').pattern}|costs?|adds?|gets?|pays?|takes?)\b", term.blanked
    )[0]
    changes = term.part in (Part.EXTRA, Part.DISCOUNT, Part.SURCHARGE) and not entry.free
    alone = entry.sentence is not tariff.entries[0].sentence and all(each.is_period for each in term.rates)
    always = entry.is_standing or cue("all_of").search(term.clause)
    unconditional = changes and alone and not entry.conditions and not always
    if changes and (cue("optional").search(term.clause) or unconditional):
        if wording.BLANK in subject or re.fullmatch(r"we|you|there|it|they", subject, re.I):
            tariff.unread += [] if entry.conditions else [entry.sentence]
        else:
            entry.conditions = [Test(wording.as_sentence(wording.phrase(subject)), entry.sentence, True)]
    elif not norm and term.words and cue("conditional").search(term.clause.replace("subject to", "")):
        tariff.unread.append(entry.sentence)


def _matching(stretch: Stretch, entry: Entry) -> Rate | None:
    """The rate of an entry that a stretch is about. What is not measured may go by two names."""
    own = entry.term.rates
    if stretch.rate is None:
        return own[-1] if own else None
    kind = stretch.rate.unit.kind
    fitting = [each for each in own if each.unit.kind == kind and (kind or not each.is_period)]
    return next((each for each in fitting if each.key == stretch.rate.key), fitting[0] if fitting else None)


def _count(tariff: Tariff, beside: Sequence[Sentence]) -> None:
    """Apply what the tariff's clauses, and the sentences beside them, say of how many units are charged."""
    charged = tariff.having(Part.PRICE, Part.EXTRA)
    for sentence in beside:
        if note := _RATES_NOTE.search(sentence.text):
            more = rates("", re.split(r"[,;]| and ", note[1])[0])
            for entry in charged:
                keys = {each.key for each in entry.term.rates}
                fresh = (each for each in more if each.key not in keys)
                entry.term = replace(entry.term, rates=(*entry.term.rates, *fresh))
    said: list[tuple[Stretch, Entry | None, Sentence]] = [
        (stretch, entry, entry.sentence) for entry in charged for stretch in stretches(entry.term.clause)
    ]
    plain = (each for each in beside if not terms(each.text) and each.kind is not Kind.HEADING)
    said += [(stretch, None, each) for each in plain for stretch in stretches(each.text)]
    for stretch, owner, sentence in said:
        for entry in charged:
            rate = _matching(stretch, entry)
            apart = entry is not owner or ";" in entry.term.before  # "It includes 100; more cost 20p each"
            later = stretch.covered and entry.term.part is Part.EXTRA and apart
            if rate is None or not (later or entry is owner or (owner is None and not stretch.covered)):
                continue
            if later and stretch.rate and not rate.unit.kind:  # "each brother or sister" counts children
                renamed = tuple(stretch.rate if each is rate else each for each in entry.term.rates)
                entry.term, rate = replace(entry.term, rates=renamed), stretch.rate
            (entry.free if later or stretch.free else entry.most).setdefault(rate.key, stretch)
            tariff.notes.append(sentence)


def _opposed(norm: Norm | None, home: Mapping[Norm, Matter]) -> list[Norm]:
    signs = home[norm].signs if norm else {}
    return [
        each
        for each, sign in signs.items()
        if norm and sign != signs[norm] and (norm.is_cell or each.sentence.section == norm.sentence.section)
    ]


def _only_counts(norm: Norm, tariff: Tariff) -> bool:
    """Whether a norm frees some of the units ("days when it is unused"), which the count leaves out."""
    counted = [plural(rate.noun) for rate in tariff.entries[0].term.rates if rate.detail]
    return any(
        (norm.sentence in tariff.notes and _repeats_a_stretch(test, tariff))
        or any(re.match(rf"{_OPENER}{re.escape(noun)} ", test.text) for noun in counted)
        for test in tests(norm.conditions)
    )


def _waive(
    tariff: Tariff, beside: Sequence[Sentence], norms: Sequence[Norm], home: Mapping[Norm, Matter]
) -> None:
    """Find the norms under which nothing is due, in all or for one extra."""
    last, said = tariff.entries[-1].sentence, {*beside, *(each.sentence for each in tariff.entries)}
    against = _opposed(tariff.entries[0].norm, home)
    owners = {
        norm: entry
        for entry in tariff.entries
        if entry.term.part is not Part.PRICE
        for norm in _opposed(entry.norm, home)
        if norm not in against and not norm.is_fallback
    }
    for norm in dict.fromkeys([*norms, *against, *owners]):
        source = norm.echoes[0] if norm.echoes and norm.echoes[1] and not norm.mention else norm
        words = source.mention.words if source.mention else ""
        priced = terms(words) or (cue("reduction").search(words) and norm not in owners)
        if not norm.conditions or priced or _only_counts(norm, tariff):
            continue
        follows = norm.sentence.paragraph == last.paragraph + 1 and cue("exemption").search(words)
        worded = (norm.sentence in said and not norm.is_cell and cue("waiver").search(words)) or follows
        own = [each for each in tariff.entries if each.sentence is norm.sentence]
        if norm in owners:
            owners[norm].waivers.append(norm)
        elif worded or norm in against:
            (own[-1] if own and own[0].term.part is not Part.PRICE else tariff).waivers.append(norm)


def _gathered(entries: Iterator[Entry], home: Mapping[Norm, Matter]) -> list[Tariff]:
    found: list[Tariff] = []
    recent: list[Tariff] = []
    for entry in entries:
        recent = [each for each in recent[-12:] if each.entries[0].sentence.section == entry.sentence.section]
        if entry.term.part is Part.PRICE and recent and _is_later(entry, recent[-1]):
            entry.term = replace(entry.term, part=Part.EXTRA)
        elif entry.term.part is Part.PRICE and recent and _stands_beside(entry, recent[-1]):
            entry.term, entry.is_standing = replace(entry.term, part=Part.EXTRA), True
        if entry.term.part is Part.PRICE:
            target = next((each for each in reversed(recent) if _rival_of(entry, each, home)), None)
        else:
            target = _target(entry, recent)
        if target:
            target.entries.append(entry)
            continue
        if start := _of_the_case(entry):
            found.append(Tariff([start, entry]))
        elif entry.term.part is Part.PRICE or (entry.term.part is Part.EXTRA and entry.term.rates):
            entry.term = replace(entry.term, part=Part.PRICE)
            found.append(Tariff([entry]))
        else:
            continue
        recent.append(found[-1])
    return found


def tariffs(sentences: Sequence[Sentence], matters: Sequence[Matter]) -> list[Tariff]:
    """Those whose sum takes arithmetic. A plain price is one of its outcome's amounts."""
    home = {norm: matter for matter in matters for norm in matter.signs}
    by_sentence: dict[Sentence, list[Norm]] = {}
    for norm in sorted(home, key=lambda each: each.segment.start):
        by_sentence.setdefault(norm.sentence, []).append(norm)
    by_paragraph: dict[int, list[Sentence]] = {}
    for sentence in sentences:
        by_paragraph.setdefault(sentence.paragraph, []).append(sentence)
    found = _gathered((each for one in sentences for each in _entries(one, by_sentence.get(one, []))), home)
    owners = {entry.sentence: tariff for tariff in found for entry in tariff.entries}
    for tariff in found:
        first, last = tariff.entries[0].sentence, tariff.entries[-1].sentence
        places = {each.sentence.paragraph for each in tariff.entries}
        places |= {each.sentence.paragraph + 1 for each in tariff.entries if each.sentence.cells}
        near = [each for place in sorted(places) for each in by_paragraph.get(place, [])]
        beside = [*filter(None, [first.stem, first.heading]), *_about(tariff, near, owners)]
        _count(tariff, beside)
        for entry in tariff.entries:
            _condition(entry, tariff)
        following = [
            each for each in by_paragraph.get(last.paragraph + 1, []) if each.section == last.section
        ]
        _waive(
            tariff, beside, [norm for each in near + following for norm in by_sentence.get(each, [])], home
        )
        tariff.unread += [each for each in beside if cue("other_arithmetic").search(each.text)]
        tariff.unread += _not_told_apart(tariff)
        if re.match(r"(?:This|That|It) ", first.text):
            tariff.lead = next((one for one, other in pairwise(near) if other is first), None)
    return [each for each in found if each.needs_arithmetic]


def _not_told_apart(tariff: Tariff) -> Iterator[Sentence]:
    """Two prices of one sentence under the same conditions show that it was misread."""
    for one, other in pairwise(tariff.having(Part.PRICE)):
        if one.sentence is other.sentence and one.conditions == other.conditions:
            yield one.sentence


def _about(tariff: Tariff, near: Sequence[Sentence], owners: Mapping[Sentence, Tariff]) -> Iterator[Sentence]:
    """Of a paragraph with several tariffs, each sentence is about the last one before it, or the first."""
    own = {each.sentence for each in tariff.entries}
    priced = [each for each in near if each in owners]
    current = not priced or priced[0] in own
    for sentence in near:
        current = sentence in own if sentence in owners else current
        if current:
            yield sentence
