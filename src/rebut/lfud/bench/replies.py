"""Which option a reply picks. A reply that picks none, or several, is unparsed: it is never guessed."""

from __future__ import annotations

import re
import unicodedata

from rebut.lfud.items import NO, YES, Item, words_of

_DRESSING = re.compile(r"\\(?:boxed|text\w*|math\w*)|[*_`#$\\{}\"“”]|(?<!\w)['‘’]|['‘’](?!\w)")
_TAG = re.compile(r"<answer>|</?\w+>", re.IGNORECASE)
_NOUN = r"(?i:option|choice|letter|answer)"
# "A" before a word is the article, unless no noun could be that word.
_AFTER_A = r"(?i:is|was|because|since|as|or|and|but|would|seems|best|has|shows|contains|commits|fits)\b"
_CAPITAL = rf"(?:[B-H]|A(?![ \t]+(?!{_AFTER_A})\w))(?![\w'’]|-\w|\.\w)"
_SMALL = r"[a-h](?=[ \t]*(?:[^\w\s'’.-]|\.(?!\w)|-\s|\n|$|or\b|because\b|since\b))"
_LETTER = rf"(?:{_NOUN}[ \t]+)?[(\[]?(?<![\w'’])(?P<letter>{_CAPITAL}|{_SMALL})[)\]]?"
_JOINED = rf"[ \t.]*(?:,?\s*(?i:or|and|nor)\s+(?i:maybe\s+|possibly\s+)?|[/&+][ \t]*){_LETTER}"
_LISTED = r"[ \t]*[,;\s]\s*[(\[]?(?P<letter>[A-Ha-h])[)\]]?[ \t]*(?:[,.;\n]|$|or\b|and\b)"
_DENIED = re.compile(
    r"\s*(?:\?|(?:[-:–—]\s*)?(?:is\s+)?(?:wrong|incorrect)\b|(?:is|does)\s*n[o'’]t\b|cannot\b)", re.IGNORECASE
)
_DECLARED = (
    r"(?i:(?<!other )(?<!wrong )(?<!incorrect )"
    r"\b(?:answer|choice|(?:correct|right|best) (?:option|one|letter))(?: to [^\n.:]{1,40}?)?"
    r"\s*(?:(?:is|would be|must be)\b\s*:?|[-:=–])|\b(?:choose|pick|select|go with))\s*"
)
_CONCLUDED = rf"(?i:\b(?:so|therefore|thus|hence|think|say|sure))[,:!]?\s+{_LETTER}[.!]?$"
_ENDORSED = r"\s+(?i:is\s+(?:the\s+)?(?:correct|right|best|answer))"
_MARKED = r"(?:(?:\b(?i:option|choice)|\bis|['’]s)[ \t]+\(?|\(|^)(?P<letter>" + _CAPITAL + r")\)?"
_YES_OR_NO = rf"(?:[^\n]*?{_DECLARED})?(yes|no)\b(?!\s+(?:or|and|idea|way|one)\b|/)"
_NEGATED = re.compile(r"(?:\bnot|n['’]t|\bneither|\bnever)\s+(?:\w+\s+)?$", re.IGNORECASE)


def choice_in(reply: str, item: Item) -> int | None:
    text = _TAG.sub(lambda tag: "answer: " * (tag[0].lower() == "<answer>"), reply)
    text = re.sub(r"[ \t]+", " ", _DRESSING.sub("", unicodedata.normalize("NFKC", text)))
    text = re.sub(r"\s*\n\s*", "\n", text).strip().lstrip(">- ")
    options = [words_of(option) for option in item.options]
    if words_of(text) in options:
        return options.index(words_of(text))
    for find in (_declared, _opening, _marked):
        if picked := find(text):
            (letter, *others) = picked
            return item.letters.index(letter) if not others and letter in item.letters else None
    if item.task == 1 and (said := re.match(_YES_OR_NO, text, re.IGNORECASE)):
        return item.options.index(YES if said[1].lower() == "yes" else NO)
    spelt = f" {' '.join(words_of(text))} "
    quoted = [place for place, words in enumerate(options) if f" {' '.join(words)} " in spelt]
    return quoted[0] if len(quoted) == 1 else None


def _declared(text: str) -> set[str]:
    """As in "the answer is B". Of several, the last: a model may think again."""
    patterns = (_DECLARED + _LETTER, _LETTER + _ENDORSED, _CONCLUDED)
    found = [each for pattern in patterns for each in re.finditer(pattern, text) if not _rejected(text, each)]
    return _with_rivals(text, max(found, key=re.Match.end)) if found else set()


def _opening(text: str) -> set[str]:
    """As in "B, since …". A reply that walks through the options also opens with a letter, but picks none."""
    first = re.match(_LETTER, text)
    if not first or _rejected(text, first):
        return set()
    is_subject = re.match(r" (?!because|since|as\b)\w", text[first.end("letter") :])
    if is_subject or re.match(r"\(?[Aa][).] ?\S.*?\s\(?[Bb]\)|A\. ?\S.*?\nB\.", text, re.DOTALL):
        named = (each for each in re.finditer(_LETTER, text) if not _rejected(text, each))
        return {each["letter"].upper() for each in named}
    return _with_rivals(text, first)


def _marked(text: str) -> set[str]:
    """Every letter that is plainly an option's: "option B", "(B)", "it is B", or at the start of a line."""
    found = (each for each in re.finditer(_MARKED, text, re.MULTILINE) if not _rejected(text, each))
    return {letter for each in found for letter in _with_rivals(text, each)}


def _rejected(text: str, found: re.Match[str]) -> bool:
    before = text[max(0, found.start() - 40) : found.start()]
    after = found.end("letter") + (text[found.end("letter") : found.end("letter") + 1] in (")", "]"))
    return bool(_DENIED.match(text, after) or _NEGATED.search(before))


def _with_rivals(text: str, found: re.Match[str]) -> set[str]:
    """The letter, and any that "or", "and" or a bare comma joins to it."""
    rest = text[found.end("letter") :][:80].lstrip(")]")
    before = re.search(r"\b([A-H])\)? (?:or|and) (?:\w+ )?\(?$", text[: found.start("letter")][-40:])
    rival = re.match(_JOINED, rest) or re.match(_LISTED, rest)
    return {
        found["letter"].upper(),
        *([rival["letter"].upper()] if rival else []),
        *(before[1] if before else ""),
    }
