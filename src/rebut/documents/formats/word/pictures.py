"""Refuse a Word file in which pictures stand for the text. Logos, screenshots and a cover are let pass."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from rebut.documents.formats.parts import ONLY_A_PICTURE, Part, has_only_titles
from rebut.documents.formats.word.markup import Element, W
from rebut.errors import InputError

_UNITS_IN_A_POINT = 12_700
_POINTS = {"pt": 1, "in": 72, "cm": 28.35}
#: Widths and heights in points. A scan that is fitted between a page's margins is about 450 by 620.
_LARGEST_LOGO = (250, 140)
_SMALLEST_PAGE = (380, 560)


def check_pictures(name: str, body: Element, parts: Sequence[Part]) -> None:
    is_bare, words = has_only_titles(parts), ""
    for paragraph in body.iter(f"{W}p"):
        for width, height in _sizes(paragraph):
            is_large = width > _LARGEST_LOGO[0] and height > _LARGEST_LOGO[1]
            is_page = width > _SMALLEST_PAGE[0] and height > _SMALLEST_PAGE[1]
            if (is_bare and is_large) or (is_page and words):
                place = f"after {words[-60:]!r}" if words else "at its start"
                raise InputError(f"{name}, {place}: {ONLY_A_PICTURE}, or remove the picture")
        words = "".join(each.text or "" for each in paragraph.iter(f"{W}t")).strip() or words


def _sizes(paragraph: Element) -> Iterator[tuple[float, float]]:
    """Of each picture that is neither deleted nor a backdrop, in Word's new markup and its old."""
    for picture in paragraph.iter("{*}blip", "{*}imagedata"):
        around = list(picture.iterancestors())
        if any(each.tag == f"{W}del" or each.get("behindDoc") == "1" for each in around):
            continue
        extents = (extent for each in around for extent in each.iterchildren("{*}extent"))
        if (extent := next(extents, None)) is not None:
            yield int(extent.get("cx", 0)) / _UNITS_IN_A_POINT, int(extent.get("cy", 0)) / _UNITS_IN_A_POINT
        elif "z-index:-" not in (style := around[0].get("style", "")):
            lengths = re.findall(r"(?<![\w-])(width|height):(\d+(?:\.\d+)?)(pt|in|cm)", style)
            size = {side: float(number) * _POINTS[unit] for side, number, unit in lengths}
            yield size.get("width", 0), size.get("height", 0)
