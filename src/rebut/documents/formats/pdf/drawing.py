"""What pdfium finds drawn on a page: letters, paths, pictures, and what was typed or struck over them.

Boxes here are in the page's own space, but with y negated so that it grows downwards.
"""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix, PdfPage

from rebut.documents.formats.pdf.page import Box, Letter
from rebut.documents.symbols import UNREADABLE, as_drawn

WORD_GAP = "\n"  #: where pdfium sees a gap between words, though no space is drawn
_DEEPEST_FORM = 15
_THICKEST_RULE = 3


@dataclass
class Drawing:
    letters: list[Letter] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)  #: level and upright lines
    shapes: list[Box] = field(default_factory=list)  #: the bounds of every path
    pictures: list[Box] = field(default_factory=list)
    covers: list[tuple[int, Box]] = field(default_factory=list)  #: opaque rectangles, each with its layer
    struck: list[Box] = field(default_factory=list)  #: what a reviewer's annotation strikes out


def _got(getter: Callable[..., Any], kind: Any, count: int, *arguments: object) -> list[Any]:
    """pdfium hands back numbers through pointers."""
    values = [kind() for _ in range(count)]
    getter(*arguments, *values)
    return [value.value for value in values]


def _string(getter: Callable[..., int], *arguments: object) -> str:
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    getter(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _box(left: float, bottom: float, right: float, top: float) -> Box:
    return Box(min(left, right), -max(top, bottom), max(left, right), -min(top, bottom))


def _address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value


def drawing_of(page: PdfPage) -> Drawing:
    drawing, layers = Drawing(), {}
    count = pdfium.FPDFPage_CountObjects(page)
    tops = (pdfium.FPDFPage_GetObject(page, at) for at in range(count))
    for layer, (each, kind, matrix) in enumerate(_flattened(tops, PdfMatrix(), 0)):
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            layers[_address(each)] = layer
            continue
        bounds = _box(*matrix.on_rect(*_got(pdfium.FPDFPageObj_GetBounds, ctypes.c_float, 4, each)))
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            drawing.pictures.append(bounds)
        elif kind == pdfium.FPDF_PAGEOBJ_PATH:
            drawing.shapes.append(bounds)
            _add_path(drawing, each, matrix, layer)
    drawing.letters += _letters(page, layers)
    _add_annotations(drawing, page)
    return drawing


def _own_matrix(each: Any) -> PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(each, matrix)
    return PdfMatrix.from_raw(matrix)


def _flattened(objects: Iterator[Any], matrix: PdfMatrix, depth: int) -> Iterator[tuple[Any, int, PdfMatrix]]:
    for each in objects:
        kind = pdfium.FPDFPageObj_GetType(each)
        if kind != pdfium.FPDF_PAGEOBJ_FORM:
            yield each, kind, matrix
        elif depth < _DEEPEST_FORM:
            inner = (
                pdfium.FPDFFormObj_GetObject(each, at) for at in range(pdfium.FPDFFormObj_CountObjects(each))
            )
            yield from _flattened(inner, _own_matrix(each).multiply(matrix), depth + 1)


def _outlines(path: Any, matrix: PdfMatrix) -> list[list[tuple[float, float, bool]]]:
    """The points of each separate stroke of a path, and whether a straight line leads to each."""
    outlines: list[list[tuple[float, float, bool]]] = []
    for at in range(pdfium.FPDFPath_CountSegments(path)):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        x, y = matrix.on_point(*_got(pdfium.FPDFPathSegment_GetPoint, ctypes.c_float, 2, segment))
        if kind == pdfium.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        outlines[-1].append((x, y, kind == pdfium.FPDF_SEGMENT_LINETO))
        if pdfium.FPDFPathSegment_GetClose(segment):
            outlines[-1].append((*outlines[-1][0][:2], True))
    return outlines


def _add_path(drawing: Drawing, path: Any, matrix: PdfMatrix, layer: int) -> None:
    filled, stroked = _got(pdfium.FPDFPath_GetDrawMode, ctypes.c_int, 2, path)
    outlines = _outlines(path, _own_matrix(path).multiply(matrix))
    for points in outlines:
        xs, ys, _ = zip(*points, strict=True)
        bounds = _box(min(xs), min(ys), max(xs), max(ys))
        if min(bounds.width, bounds.height) <= _THICKEST_RULE:
            drawing.rules.append(bounds)
        elif stroked:
            sides = (_box(*a[:2], *b[:2]) for a, b in pairwise(points) if b[2])
            drawing.rules += [side for side in sides if min(side.width, side.height) < 1]
        is_rectangle = len(outlines) == 1 and len({round(x) for x in xs}) == len({round(y) for y in ys}) == 2
        if filled and is_rectangle and not pdfium.FPDFPageObj_HasTransparency(path):
            drawing.covers.append((layer, bounds))


def _is_artifact(text: Any) -> bool:
    for at in range(pdfium.FPDFPageObj_CountMarks(text)):
        name = (ctypes.c_ushort * 16)()
        pdfium.FPDFPageObjMark_GetName(pdfium.FPDFPageObj_GetMark(text, at), name, 32, ctypes.c_ulong())
        if bytes(name).startswith("Artifact\0".encode("utf-16-le")):
            return True
    return False


def _look(text: Any, at: int, layer: int) -> Letter:
    """What the letters of one text object share."""
    owner, matrix, name = (
        pdfium.FPDFText_GetTextObject(text, at),
        pdfium.FS_MATRIX(),
        ctypes.create_string_buffer(200),
    )
    pdfium.FPDFText_GetMatrix(text, at, matrix)
    pdfium.FPDFText_GetFontInfo(text, at, name, len(name), None)
    signed = pdfium.FPDFText_GetFontSize(text, at)
    across = math.hypot(matrix.a, matrix.b) or 1
    size = abs(signed * (matrix.a * matrix.d - matrix.b * matrix.c) / across)
    angle = math.degrees(math.atan2(matrix.b * signed, matrix.a * signed))
    font = name.value.decode(errors="replace")
    return Letter(0, 0, 0, 0, "", size, font, angle, layer, _is_artifact(owner))


def _letters(page: PdfPage, layers: dict[int | None, int]) -> Iterator[Letter]:
    text = page.get_textpage()
    looks: dict[int | None, Letter] = {}
    x, y, loose, high = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF(), ""
    look: Letter | None = None
    for at in range(text.count_chars()):
        if pdfium.FPDFText_IsGenerated(text, at):
            if look is not None:
                yield look.moved(look, WORD_GAP)
            continue
        owner = _address(pdfium.FPDFText_GetTextObject(text, at))
        look = looks.get(owner) or looks.setdefault(owner, _look(text, at, layers.get(owner, 0)))
        code = pdfium.FPDFText_GetUnicode(text, at)
        sign, high = high + chr(min(code, 0x10FFFF)), ""
        if 0xD800 <= code < 0xDC00:  # the first half of an emoji
            high = sign
            continue
        if code < 32 and pdfium.FPDFText_IsHyphen(text, at):
            sign = "-"
        elif (code < 32 and not sign.isspace()) or pdfium.FPDFText_HasUnicodeMapError(text, at):
            drawn = as_drawn(sign, look.font)  # a symbol font needs no table of its letters
            sign = drawn if drawn != sign else UNREADABLE
        elif sign not in "×÷µ" or "ding" in look.font.lower():
            sign = as_drawn(sign.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), look.font)
        pdfium.FPDFText_GetCharOrigin(text, at, x, y)
        pdfium.FPDFText_GetLooseCharBox(text, at, loose)
        yield look.at(sign, x.value, -y.value, _box(loose.left, loose.bottom, loose.right, loose.top))
    text.close()


def _add_annotations(drawing: Drawing, page: PdfPage) -> None:
    for at in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation, bounds = pdfium.FPDFPage_GetAnnot(page, at), pdfium.FS_RECTF()
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        pdfium.FPDFAnnot_GetRect(annotation, bounds)
        box = _box(bounds.left, bounds.bottom, bounds.right, bounds.top)
        if pdfium.FPDFAnnot_GetFlags(annotation) & (
            pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
        ):
            pass
        elif kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            drawing.struck += list(_quads(annotation)) or [box]
        elif kind == pdfium.FPDF_ANNOT_LINE and min(box.width, box.height) < 8:
            drawing.struck.append(box)
        elif kind == pdfium.FPDF_ANNOT_FREETEXT:
            drawing.letters += _typed(_string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents"), box)
        elif kind == pdfium.FPDF_ANNOT_WIDGET and page.pdf.formenv:
            drawing.letters += _typed(_field(page.pdf.formenv, annotation), box)
        pdfium.FPDFPage_CloseAnnot(annotation)


def _quads(annotation: Any) -> Iterator[Box]:
    for at in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        quad = pdfium.FS_QUADPOINTSF()
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, at, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield _box(min(xs), min(ys), max(xs), max(ys))


def _field(form: Any, widget: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON):
        return "☑" if pdfium.FPDFAnnot_IsChecked(form, widget) else "☐"
    return _string(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)


def _typed(text: str, box: Box) -> list[Letter]:
    """What was typed into a box, as one wide letter on the box's first line."""
    size = min(max(box.height, 2), 11)
    top = box.top + (min(box.height, 2 * size) - size) / 2
    words = " ".join(text.split())
    return [Letter(box.left, top, box.right, top + size, words, size, "", is_typed=True)] if words else []
