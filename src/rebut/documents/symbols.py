"""The signs that symbol fonts draw. Such a font stores "µ" as "m", and a tick as "ü"."""

from __future__ import annotations

import re

TICK, CROSS = "✓", "✗"
UNREADABLE = "\ufffd"
_PRIVATE = 0xF000  # Office keeps a symbol font's codes this far up, in Unicode's private area

_SYMBOL = {
    **dict(zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)),
    **dict(zip("abcdefghijklmnopqrstuvwxyz", "αβχδεφγηιϕκλµνοπθρστυϖωξψζ", strict=True)),
    **dict(zip("@\xa0¢£¤¥«¬\xad®¯²³´·¸¹º»¼ÖÞ", "≅€′≤⁄∞↔←↑→↓″≥×•÷≠≡≈…√⇒", strict=True)),
}
_FONTS = {
    "wingdings": dict(zip("ûüýþ¨oqJKLCD(*àè§lnØv", "✗✓☒☑☐☐☐☺😐☹👍👎☎✉→→•••••", strict=True)),
    "wingdings2": dict(zip("OPQRSTUV£ÍÎÏÐÑÒÓ\x97", "✗✓☒☑☒☒⊗⊗☐✗✗✗✗✗✗✗•", strict=True)),
    "wingdings3": {},
    "webdings": dict(zip("arx=", "✓✗🚫•", strict=True)),
    "zapfdingbats": dict(zip("345678ln", "✓✔✕✖✗✘••", strict=True)),
    "marlett": dict(zip("abr", "✓✓✗", strict=True)),
}
#: LibreOffice draws both Symbol and Wingdings with this font, so only the codes that cannot be bullets count.
_OPEN_SYMBOL = {
    ord(code) + offset: table.get(code, code)
    for table, codes in ((_SYMBOL, "abdgmpDW£³´<>°±"), (_FONTS["wingdings"], "ûüýþ"))
    for code in codes
    for offset in (0, _PRIVATE)
}
#: Icon fonts have codes of their own in the private area.
_ICONS = {
    "fontawesome": {TICK: "\uf00c\uf058\uf05d\uf14a\uf046\uf560", CROSS: "\uf00d\uf057\uf05c\uf05e\uf2d3"},
    "bootstrapicons": {TICK: "\uf26a\uf26b\uf26e\uf272\uf633", CROSS: "\uf622\uf623\uf62a\uf659"},
    "material": {TICK: "\ue5ca\ue876\ue86c", CROSS: "\ue5cd\ue14c\ue5c9\ue14b"},
    "glyphicons": {TICK: "\ue013", CROSS: "\ue014"},
}


def as_drawn(text: str, font: str) -> str:
    """What `text` looks like in this font. Text in an ordinary font is returned as it is."""
    name = re.sub(r"^[a-z]{6}\+|[\W_]|(?:mt|itc|regular|bold|italic)\b", "", font.lower())
    if name in ("symbol", "standardsymbolsps") or name in _FONTS:
        return "".join(_symbol(letter, name) for letter in text)
    if name == "opensymbol":
        return text.translate(_OPEN_SYMBOL)
    for family, signs in _ICONS.items():
        if name.startswith(family):
            return text.translate({ord(code): sign for sign, codes in signs.items() for code in codes})
    return text


def _symbol(letter: str, font: str) -> str:
    if letter.isspace():
        return letter
    if _PRIVATE <= ord(letter) < _PRIVATE + 256:
        letter = chr(ord(letter) - _PRIVATE)
    if ord(letter) > 255 or letter == " ":
        return letter  # already the sign itself
    return _FONTS[font].get(letter, UNREADABLE) if font in _FONTS else _SYMBOL.get(letter, letter)


_NAMES = {
    CROSS: {"x", "xmark", "times", "close", "cross", "crossmark", "cancel", "clear", "ban", "block", "remove"}
    | {"no", "false", "unchecked", "excluded", "unavailable", "not"},
    TICK: {"check", "checkmark", "checked", "tick", "done", "ok", "yes", "true", "included", "available"},
    "–": {"minus", "dash"},
}


def named_sign(name: str) -> str:
    """The sign that a picture's name stands for, as in "fa-check" or "circle-xmark.svg"."""
    # Neither the size in "fa-2x" nor Word's description "A close up of a logo" is a cross.
    words = set(re.findall("[a-z]+", re.sub(r"\d+x|[Cc]lose.?up|(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return next((sign for sign, names in _NAMES.items() if names & words), "")
