"""What a figure is due for: "a night", "per user per month", "for each complete week of delay"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from rebut.policy.quantity import Quantity
from rebut.policy.records import BLANK
from rebut.readers.local.lexicon import cue, lexicon
from rebut.readers.local.numbers.figures import Figure, figures
from rebut.readers.local.numbers.quantities import number

_MARKER = re.compile(r"\b(?:(?P<counted>each|every)|per(?! ?cent\b)|(?P<article>an?)) |/(?=[a-z])", re.I)
_MANNERS = {
    "complete": r"completed?|full|whole|clear",
    "started": r"started",
    "extra": r"extra|additional|further|subsequent|excess|other",
}
ONE_PERIOD = re.compile(r"(?:an?|one) (hour|day|night|week|month)\b", re.I)  # "A day pass costs"
_PART_COUNTS = re.compile(r" \(?or (?:any )?part\b")
_DETAIL = re.compile(r" (?:(?:of|who|that|which|by|on|without|you|it)\b[a-z' -]+|(?:overdue|late)\b)")
_MEANING = re.compile(r"The number of (?:lots of )?(.+?)(?: is)? ___\.")
_LONGEST_PHRASE, _LONGEST_DETAIL = 3, 8


@dataclass(frozen=True)
class Rate:
    """`noun` is singular, and `size` is the 100 of "per 100 g". `manner` is one of `_MANNERS`, or empty."""

    noun: str
    size: Fraction = Fraction(1)
    manner: str = ""
    detail: str = ""  #: the words that say which ones count: "of lateness", "who moves with you"

    @property
    def unit(self) -> Figure:
        """One of it. What is counted rather than measured has no `kind`."""
        return replace(figures(f"1 {self.noun}")[0], value=self.size)

    @property
    def is_period(self) -> bool:
        return self.unit.kind == "time" or bool(cue("season").fullmatch(self.noun))

    @property
    def recurs(self) -> bool:
        """Whether it is a period that a standing price is quoted for."""
        return self.key in ("month", "quarter", "term", "season", "year")

    @property
    def key(self) -> str:
        """The same for rates that one count serves: "a head" and "per guest", "a night" and "per day"."""
        return self.unit.unit or ("person" if cue("person").fullmatch(self.noun) else self.noun)

    @property
    def meaning(self) -> str:
        """The sentence that asks how many times it is due."""
        lots = f"lots of {Quantity(self.size)}" if self.size != 1 else ""
        words = " ".join(filter(None, (lots, self.manner, plural(self.noun), self.detail)))
        return f"The number of {words} is {BLANK}."

    @staticmethod
    def asked_by(meaning: str) -> Rate | None:
        found = _MEANING.fullmatch(meaning)
        return _rate(found[1])[0] if found else None


def singular(noun: str) -> str:
    irregular = {many: one for one, many in lexicon()["plurals"].items()}
    if noun in irregular:
        return str(irregular[noun])
    return re.sub(r"(ox|ch|sh|ss)es$|(?<=\w[^sui'])s$", r"\1", re.sub(r"(?<=\w[^aeiou])ies$", "y", noun))


def plural(noun: str) -> str:
    if noun in lexicon()["plurals"] or (len(noun) <= 3 and figures(f"1 {noun}")[0].kind not in ("", "time")):
        return str(lexicon()["plurals"].get(noun, noun))
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + ("es" if noun.endswith(("x", "ch", "sh", "s")) else "s")


def noun_phrase(text: str) -> list[str]:
    """The words that open a text, up to its first noun's end."""
    words: list[str] = []
    for word in re.split(r"[^\w' ²³-]", text, maxsplit=1)[0].lower().split()[:_LONGEST_PHRASE]:
        closed = (cue(name).fullmatch(word) for name in ("common", "preposition", "auxiliary", "subject"))
        if any(closed) or cue("phrase_end").fullmatch(word) or (words and (word == "late" or figures(word))):
            break
        if words and re.search(r"[a-z]{2}ed$|[a-z]{4}ing$", word) and not _manner(words[-1]):
            break
        words.append(word)
        if singular(word) != word:
            break
    return words


def _manner(word: str) -> str:
    return next((name for name, words in _MANNERS.items() if re.fullmatch(words, word)), "")


def _rate(text: str) -> tuple[Rate | None, int]:
    """The rate that the words after "per" name, and where its noun ends."""
    size, start = Fraction(1), 0
    if (found := figures(text)) and found[0].start == 0 and found[0].kind not in ("money", "date", "clock"):
        digits = re.match(r"[\d,.]+ ?|\S+ ", text)
        size, start = number(found[0]), digits.end() if digits else 0
    words = noun_phrase(text[start:])
    if not words or size <= 0:
        return None, 0
    noun, last = words[-1], len(words)
    for at in range(len(words)):
        named = "1 " + " ".join(words[at:])
        if (unit := figures(named)[0]).kind and not _manner(words[at]):
            noun = named[2 : unit.end]
            last = at + len(noun.split())
            break
    end = start + len(" ".join(words[:last]))
    manner = "started" if _PART_COUNTS.match(text, end) else next(filter(None, map(_manner, words)), "")
    detail = _DETAIL.match(text, end)
    kept = re.split(r" (?:and|but|beyond|after|over|adds?|costs?)\b", detail.group())[0] if detail else ""
    shown = kept.strip() if len(kept.split()) <= _LONGEST_DETAIL else ""
    return Rate("person" if noun == "head" else singular(noun), size, manner, shown), end


def _named(text: str, *, follows_figure: bool) -> Iterator[Rate]:
    reached = 0 if follows_figure else -1
    for marker in _MARKER.finditer(text):
        gap = text[max(reached, 0) : marker.start()]
        adjoins = reached >= 0 and re.fullmatch(r" ?(?:(?:extra|more|off) )?", gap)
        rate, end = _rate(text[marker.end() :])
        if rate and (adjoins or not (marker["article"] or marker.group() == "/")):
            reached = marker.end() + end
            yield rate


def _each_of(before: str) -> str:
    """What "each" is one of: the last plural noun before it that is not a figure's unit."""
    for each in reversed([each for each in figures(before) if each.kind]):
        before = before[: each.start] + before[each.end :]
    plurals = (word for word in reversed(re.findall(r"[a-z]{4,}", before.lower())) if singular(word) != word)
    nouns = (singular(each) for each in plurals if not cue("phrase_end").fullmatch(each))
    return next(nouns, "person" if re.search(r"\b(?:gets?|pays?|receives?) $", before) else "item")


def rates(before: str, after: str) -> tuple[Rate, ...]:
    """The rates of a figure, from the words of its clause on either side."""
    found = [*_named(after, follows_figure=True), *_named(before, follows_figure=False)]
    if re.match(r" (?:apiece\b|each\b(?! (?!for|to|and|if|when)\w))", after):
        found.append(Rate(_each_of(before)))
    found += periods(before)
    if subject := ONE_PERIOD.match(before):
        found.append(Rate(subject[1].lower()))
    return tuple({each.key: each for each in reversed(found)}.values())[::-1]


def periods(text: str) -> list[Rate]:
    """The periods that adjectives name: "the daily fee"."""
    named = lexicon()["periodic"]
    return [Rate(named[word]) for word in re.findall(r"[a-z]+", text.lower()) if word in named]
