"""The text that Word draws for a paragraph's runs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from rebut.documents.formats.parts import LINE_BREAK, PICTURE
from rebut.documents.formats.word.markup import Element, W, is_on, setting, within
from rebut.documents.markers import raised
from rebut.documents.symbols import as_drawn, named_sign

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_EMOJI = "{http://schemas.microsoft.com/office/word/2015/wordml/symex}"
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
_SIGNS = {"tab": " ", "ptab": " ", "br": LINE_BREAK, "cr": LINE_BREAK, "noBreakHyphen": "-"}
_LARGEST_ICON = 400_000  # in Office's units, of which a centimetre has 360,000


class Styles:
    def __init__(self, styles: Element) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}

    def of(self, element: Element, path: str) -> list[Element]:
        """The styles that an element inherits from, nearest first."""
        chain: list[Element] = []
        style = self._styles.get(setting([element], path) or "")
        while style is not None and style not in chain:
            chain.append(style)
            style = self._styles.get(setting([style], "basedOn") or "")
        return chain


class Run:
    """A stretch of text with one formatting: its own, its character style's and its paragraph style's."""

    def __init__(self, run: Element, styles: Styles, paragraph_styles: Sequence[Element]) -> None:
        self._run, self._own, self._outer = run, styles.of(run, "rPr/rStyle"), paragraph_styles
        self._holders = [run, *self._own, *paragraph_styles]

    def _has(self, effect: str) -> bool:
        """Direct formatting decides. Otherwise two styles that both set an effect cancel out."""
        if setting([self._run], f"rPr/{effect}") is not None:
            return is_on([self._run], f"rPr/{effect}")
        return is_on(self._own, f"rPr/{effect}") != is_on(self._outer, f"rPr/{effect}")

    @property
    def is_withdrawn(self) -> bool:
        return self._has("vanish") or self._has("strike") or is_on(self._holders, "rPr/dstrike")

    @property
    def is_white(self) -> bool:
        """White with no shading of its own, of its paragraph, or of a table or shape around it."""
        if (setting(self._holders, "rPr/color") or "").upper() != "FFFFFF":
            return False
        around = [*self._holders, *self._run.iterancestors(f"{W}p")]
        shades = (shade for each in around for shade in each.findall(f"*/{W}shd"))
        is_shaded = any(shade.get(f"{W}fill", "auto").upper() not in ("AUTO", "FFFFFF") for shade in shades)
        boxed = next(self._run.iterancestors(f"{W}tc", f"{W}txbxContent"), None) is not None
        return not (is_shaded or boxed or is_on(self._holders, "rPr/highlight"))

    @property
    def is_raised(self) -> bool:
        lifted = re.match(r"[1-9]|0\.\d", setting(self._holders, "rPr/position") or "")
        is_short = len("".join(each.text or "" for each in self._run.iter(f"{W}t")).strip()) < 4
        return setting(self._holders, "rPr/vertAlign") == "superscript" or bool(lifted and is_short)

    def text(self, child: Element) -> str:
        """What one of the run's children shows."""
        tag = child.tag.removeprefix(W)
        if tag == "t":
            return as_drawn(child.text or "", font_of(self._holders))
        if tag == "sym":
            return as_drawn(chr(int(child.get(f"{W}char", "FFFD"), 16)), child.get(f"{W}font", ""))
        if tag == "fldChar":
            return _form_field(child)
        if tag == "ruby":
            return "".join(each.text or "" for each in child.iterfind(f"{W}rubyBase//{W}t"))
        for emoji in within(child, f"{_EMOJI}symEx"):
            return chr(int(emoji.get(f"{_EMOJI}char", "FFFD"), 16))
        return _SIGNS.get(tag, "") or "".join(_icons(child))


def font_of(holders: Sequence[Element | None]) -> str:
    fonts = (each for holder in holders if holder is not None for each in holder.findall(f"{W}rPr/{W}rFonts"))
    names = (each.get(f"{W}asciiTheme") or each.get(f"{W}ascii") or each.get(f"{W}hAnsi") for each in fonts)
    return next(filter(None, names), "")


def _form_field(field: Element) -> str:
    """The state of a tick box or a drop-down list, which Word does not write as text."""
    for box in field.iter(f"{W}checkBox"):
        return "☑" if is_on([box], "default" if setting([box], "checked") is None else "checked") else "☐"
    for choices in field.iter(f"{W}ddList"):
        entries = [each.get(f"{W}val", "") for each in choices.iter(f"{W}listEntry")]
        return "".join(entries[int(setting([choices], "result") or 0) :][:1])
    return ""


def _icons(child: Element) -> Iterator[str]:
    """A small picture in the line may be a tick or a cross, and its description says which."""
    for picture in within(child, f"{_DRAWING}inline"):
        size, names = picture.find(f"{_DRAWING}extent"), picture.find(f"{_DRAWING}docPr")
        if size is not None and names is not None and int(size.get("cy", 0)) < _LARGEST_ICON:
            said = " ".join(names.get(key, "") for key in ("descr", "title", "name"))
            yield named_sign(said) or PICTURE


def equation(element: Element) -> str:
    """An equation on one line, such as "(a+b)/2"."""
    tag = element.tag.removeprefix(MATH)
    if tag == "t" or element.tag == f"{W}del":
        return element.text or "" if tag == "t" else ""
    parts = [equation(child) for child in element if not child.tag.endswith("Pr")]
    if tag == "f":
        return "/".join(part if part.isalnum() else f"({part})" for part in parts)
    text = "".join(parts)
    forms = {"sup": raised(text) if text.isdigit() else f"^{text}", "d": f"({text})", "rad": f"√({text})"}
    return forms.get(tag, text) if text else ""
