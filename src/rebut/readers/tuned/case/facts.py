"""The facts of a case. The model says whether a condition holds, or picks a figure; code reads the figure."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from rebut.language.figures import DATE, Figure
from rebut.models.runtime import softmax
from rebut.models.tuned import COLUMNS, Scores
from rebut.policy.case import Fact
from rebut.policy.computing import holds
from rebut.policy.formulas import AtLeast, Comparison, Condition, Literal, Not, Value, names
from rebut.policy.records import Predicate
from rebut.readers.tuned.calibration import calibration
from rebut.readers.tuned.case.evidence import Evidence, Line
from rebut.readers.tuned.case.values import mentions, settled, value_of
from rebut.readers.tuned.models import Models
from rebut.readers.tuned.questions import CASE, Says, Wording, of_fact, token_rows
from rebut.readers.tuned.source.catalogue import Catalogue

_MOST_ITEMS = 3  # of a tool's results, for one condition


@dataclass(frozen=True)
class _Asked:
    """One question about a predicate. With `implies`, it is another wording, and only a yes says anything."""

    predicate: Predicate
    wording: Wording
    lines: list[Line]
    implies: bool | None = None
    partial: bool = False  #: the records have more items than are read


@dataclass(frozen=True)
class _Picked:
    chance: float
    line: Line
    value: Value | None  #: None if code cannot tell what the figure comes to
    is_date: bool


class Facts:
    """Only what is asked for is read. `found` has None for a predicate that the case does not mention."""

    def __init__(self, catalogue: Catalogue, evidence: Evidence, models: Models) -> None:
        self._catalogue, self._policy, self._evidence, self._models = (
            catalogue,
            catalogue.policy,
            evidence,
            models,
        )
        self.found: dict[str, Fact | None] = {}
        self._limited: dict[
            str, Predicate
        ] = {}  # for a number that quotes a condition's words: that condition

    def read(self, predicates: Iterable[Predicate]) -> None:
        wanted = dict.fromkeys(predicates)
        for condition in list(wanted):
            for number in (
                self._policy.vocabulary[name] for name in names(self._catalogue.limit(condition.name))
            ):
                wanted[number] = None
                self._limited |= {number.name: condition} if condition.meaning in number.meaning else {}
        fresh = [each for each in wanted if each.name not in {*self.found, *self._evidence.known, "today"}]
        asked = [question for each in fresh for question in self._questions(each)]
        scores = self._models.read(
            [of_fact(each.lines, each.wording, self._models.tokenizer) for each in asked]
        )
        self.found |= dict.fromkeys(each.name for each in fresh)
        for predicate, own in groupby(zip(asked, scores, strict=True), lambda pair: pair[0].predicate):
            self.found[predicate.name] = self._combined(predicate, list(own))

    def read_surely(self, predicates: Iterable[Predicate]) -> None:
        """For a draft's conditions. The gate has judged their passage, so an unsure reading is dropped."""
        before = set(self.found)
        self.read(predicates)
        for name in self.found.keys() - before:
            if (fact := self.found[name]) and (fact.value is None or fact.hedged):
                self.found[name] = None

    def shows(self, statement: str) -> float:
        """The probability that the case says this."""
        question = of_fact(
            self._evidence.about([statement], CASE), Wording(statement), self._models.tokenizer
        )
        return (
            float(self._models.read([question])[0].whole("fact")[Says.YES]) if self._evidence.lines else 0.0
        )

    def truth(self, condition: Condition) -> bool | None:
        """Whether the facts that have been read meet a draft's condition. An exception is presumed away."""
        match condition:
            case Not(literal):
                return not self.truth(literal)
            case AtLeast(count, inside):
                truths = [self.truth(each) for each in inside]
                return (
                    True
                    if truths.count(True) >= count
                    else None
                    if len(truths) - truths.count(False) >= count
                    else False
                )
            case Comparison():
                values = {name: self._value(name) for name in names([condition])}
                return holds(
                    condition, {name: each for name, each in values.items() if isinstance(each, Value)}
                )
        assert isinstance(condition, Literal)
        said = self.measured(condition.predicate)
        stated = self._value(condition.predicate) if said is None else said
        return stated != condition.negated if isinstance(stated, bool) else None

    def measured(self, name: str) -> bool | None:
        """Whether the case's figure is within a condition's limit."""
        limit = self._catalogue.limit(name)
        return self.truth(AtLeast(len(limit), limit)) if limit else None

    def _value(self, name: str) -> object:
        fact = self.found.get(name)
        return self._evidence.known.get(name, fact.value if fact and not fact.hedged else None)

    def _questions(self, predicate: Predicate) -> list[_Asked]:
        wording = self._catalogue.wording(self._limited.get(predicate.name, predicate))
        evidence, topics = self._evidence, [wording.text]
        spoken = evidence.about(topics, CASE, [each for each in evidence.lines if not each.record])
        asked = [_Asked(predicate, wording, spoken)] if spoken else []
        others = dict.fromkeys(predicate.also, True) | dict.fromkeys(
            (predicate.opposite, *predicate.also_opposite), False
        )
        others = {words: sign for words, sign in others.items() if words and predicate.meaning not in words}
        if spoken and others and predicate.kind.is_yes_no:
            likeness = evidence.likeness(spoken, [predicate.meaning, *others]).max(0)
            if best := int(likeness.argmax()):
                words, sign = list(others.items())[best - 1]
                asked.append(_Asked(predicate, Wording(words), spoken, sign))
        items = evidence.items(wording.text)
        for lines in items[:_MOST_ITEMS]:
            asked.append(
                _Asked(
                    predicate, wording, evidence.about(topics, CASE, lines), partial=len(items) > _MOST_ITEMS
                )
            )
        return asked

    def _combined(self, predicate: Predicate, answers: Sequence[tuple[_Asked, Scores]]) -> Fact | None:
        """A record outranks a person, and a later record an earlier one. Items that differ settle nothing."""
        read = self._yes_or_no if predicate.kind.is_yes_no else self._figure
        found = [(asked, fact) for asked, scores in answers if (fact := read(asked, scores))]
        if not found:
            return None
        turns = [record[0] if (record := asked.lines[0].record) else -1 for asked, _ in found]
        latest = [pair for pair, turn in zip(found, turns, strict=True) if turn == max(turns)]
        sure = [fact for _, fact in latest if fact.value is not None or max(turns) >= 0] or [latest[0][1]]
        best = max(sure, key=lambda each: each.confidence)
        agreed = len({each.value for each in sure}) == 1 and not any(asked.partial for asked, _ in latest)
        return best if agreed else replace(best, value=None)

    def _yes_or_no(self, asked: _Asked, scores: Scores) -> Fact | None:
        chances, bars, name = scores.whole("fact").tolist(), calibration(), asked.predicate.name
        says = max((Says.YES, Says.NO, Says.POSSIBLY), key=chances.__getitem__)
        sure = chances[says] >= bars.fact
        if chances[Says.NOTHING] >= bars.silence or (
            asked.implies is not None and not (sure and says is Says.YES)
        ):
            return None
        if not sure and self._policy.rules_for(name) and not self._catalogue.limit(name):
            return None  # its rules can still decide it
        value = None if not sure else says is not Says.NO if asked.implies is None else asked.implies
        quote = self._evidence.nearest(asked.wording.text, asked.lines).quote
        return Fact(name, value, round(chances[says], 3), sure and says is Says.POSSIBLY, quote)

    def _figure(self, asked: _Asked, scores: Scores) -> Fact | None:
        if not (picked := list(self._picked(asked, scores))):
            return None
        name, values = asked.predicate.name, tuple(each.value for each in picked if each.value is not None)
        least = min(each.chance for each in picked)
        unsure = Fact(name, None, round(least, 3), quote=picked[-1].line.quote)
        if least < calibration().fact or len(values) < len(picked):
            return unsure
        if name in self._catalogue.itemised:
            # A total over some of the items would be wrong: "I have two bags, and one weighs 20 kg."
            whole = self.shows(f"Each is listed: {asked.wording.text}") >= calibration().fact
            return replace(unsure, value=values) if whole else unsure
        return replace(unsure, value=values[0]) if len(set(values)) == 1 else unsure

    def _picked(self, asked: _Asked, scores: Scores) -> Iterator[_Picked]:
        predicate, today, earlier = asked.predicate, self._evidence.today, list[Figure]()
        for line, rows in zip(asked.lines, scores.rows[0][2::2], strict=True):
            own = []
            for figure in mentions(line.text, today):
                logits = scores.logits[
                    token_rows(line.text, figure, rows, self._models.tokenizer), COLUMNS["value"]
                ]
                if (chance := float(softmax(logits.mean(0))[1])) > 1 - calibration().silence:
                    meant = value_of(predicate, figure, line.text, earlier[-2:], today)
                    value = settled(predicate.name, meant, self._policy, today) if meant else None
                    own.append(_Picked(chance, line, value, figure.dimension == DATE))
                earlier.append(figure)
            # "On 3 May (19 days ago)" gives one figure in two forms, of which only one fits.
            fitting = [each for each in own if each.value is not None]
            yield from fitting if fitting and any(each.is_date for each in own) else own
