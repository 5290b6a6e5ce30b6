"""The marks that number a list's items and that point to footnotes."""

from __future__ import annotations

import re

MARKER = re.compile(
    r"(?P<bullet>[-*+•◦▪‣·–—])\s+"
    r"|\(?(?P<letter>[a-z]|[ivx]{2,4})\)\s+|(?P<dotted>[a-z]|[ivx]{2,4})\.\s+"
    r"|\((?P<capital>[A-Z]|\d{1,2})\)\s+"
    r"|(?P<number>\d{1,3}(?:\.\d{1,3})*)[.)]\s+|(?P<decimal>\d{1,3}(?:\.\d{1,3})+)\s+(?=[A-Z][a-z ])"
)
BULLET = "-"
#: A footnote's mark as it stands in text, both at its sentence and before the note.
NOTE_MARK = re.compile(r"[⁰¹²³⁴-⁹]+|[ᵃᵇᶜᵈᵉᶠᵍʰ]|[ⁱᵛˣ]+|\*{1,3}|[†‡]{1,2}|\[\d{1,2}\]")
_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LETTERS = dict(zip("abcdefgh", "ᵃᵇᶜᵈᵉᶠᵍʰ", strict=True))
_BRACKETED = re.compile(r"[\[(](\d{1,3}|[a-h])[\])]|(\d{1,3}|[a-h])\)")


def raised(text: str) -> str:
    """Superscript text. Its digits stay raised, so that "£50" with note 1 does not become "£501"."""
    if bracketed := _BRACKETED.fullmatch(text):
        text = bracketed[1] or bracketed[2]
    if re.fullmatch("[ivx]{1,4}", text):
        return text.translate(str.maketrans("ivx", "ⁱᵛˣ"))
    return _LETTERS.get(text) or text.translate(_DIGITS)


def numeral(number: int, style: str) -> str:
    """An item's number in one of the styles of HTML's `type`: 1, a, A, i or I."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 400:
        return str(number)
    if style in "aA":
        return chr(ord(style) + (number - 1) % 26) * ((number + 25) // 26)
    ones = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
    tens = ones[number // 10 % 10].translate(str.maketrans("ivx", "xlc"))
    roman = "c" * (number // 100) + tens + ones[number % 10]
    return roman if style == "i" else roman.upper()


def is_marker(text: str) -> bool:
    found = MARKER.match(f"{text} Aa")
    return found is not None and found.end() > len(text)
