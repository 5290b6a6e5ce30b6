"""Links and footnotes whose other half is defined elsewhere in the text."""

from __future__ import annotations

import re

from rebut.documents.markdown.traced import Traced, outside_code
from rebut.documents.markers import raised

#: "[Members]: free" is also a definition to Markdown. Here it has to give an address, or a rule might go.
_DEFINITION = outside_code(
    r"^[ \t>]*\[(?P<label>[^]^\n][^]\n]*)\]:[ \t]*\n?[ \t]*"
    r"(?:<[^>\n]*>|(?:[#/…]|\.\.?/|[a-z]+:|[\w-]+(?:/[a-z]|\.[a-z]{2}))\S*)"
    r"""(?:[ \t]+["'(].*(?:(?:\n.+){0,20}?["')])??(?<=["')]))?[ \t]*$"""
)
_LINK = outside_code(r"\[(?P<text>[^][]{1,500})\](?:\[(?P<label>[^][]{0,200})\]|(?!\())")
#: reStructuredText and MyST write a link as `text <target>`, with a role before it or "_" after it.
_ROLE = re.compile(
    r"(?:(?P<role>:[a-z:]{2,12}:|\{[a-z]{2,12}\})|(?<![\w`]))"
    r"`(?P<text>[^`<]{1,500}?)(?:\s*<[^`<>]{1,500}>)?`(?(role)|__?(?!\w))"
)
_SPACED_TARGET = outside_code(r"(?<=\])\( ?(?:https?://|/|…)[^()\n]{1,500}\)")
_NOTE = outside_code(
    r"^ {0,3}\[\^(?P<label>[^]\s]+)\]:"
    r"(?P<note>.*(?:\n(?![ \t]*(?:\[\^|#|[-*+] |---))[ \t]*\S.*|\n+(?: {2,}|\t)(?!\[\^)\S.*)*)"
)
_MARK = outside_code(
    r"\[\^(?P<label>[^]\s]{1,100})\](?P<defines>:?)",
    r"\^\[(?P<inline>[^][]{1,2000})\](?!\()",
    r"(?<=\S)\^(?P<power>\d{1,3})\^",
)


def without_targets(source: Traced) -> Traced:
    """Rewrites as "[text]()" the links that Markdown's own inline syntax does not cover."""
    source = source.rewritten(_ROLE, lambda found: ["[", found.span("text"), "]()"])
    source = source.rewritten(_SPACED_TARGET, lambda found: ["(" + "…" * (len(found[0]) - 2) + ")"])
    labels = {_key(each["label"]) for each in _DEFINITION.finditer(source.text) if each["label"]}
    if not labels:
        return source
    return source.rewritten(_DEFINITION, lambda _: []).rewritten(
        _LINK,
        lambda found: (
            ["[", found.span("text"), "]()"] if _key(found["label"] or found["text"]) in labels else None
        ),
    )


def _key(label: str) -> str:
    return " ".join(label.lower().split())


def with_raised_notes(source: Traced) -> Traced:
    """Footnotes as print sets them: a raised number at the sentence, and the same before the note."""
    defined = {each.start("label") for each in _NOTE.finditer(source.text)}
    used = (each for each in _MARK.finditer(source.text) if each["label"])
    labels = dict.fromkeys(each["label"].lower() for each in used if each.start("label") not in defined)
    marks = {label: raised(str(number)) for number, label in enumerate(labels, 1)}

    def note(found: re.Match[str]) -> list[str | tuple[int, int]]:
        if found["label"].lower() not in marks:
            return []  # a page does not show a note that nothing refers to
        start = found.start("note")
        lines = [(start + each.start(), start + each.end()) for each in re.finditer(r"\S.*", found["note"])]
        return ["\n" + marks[found["label"].lower()], *(each for line in lines for each in (" ", line)), "\n"]

    def mark(found: re.Match[str]) -> list[str | tuple[int, int]]:
        if found["inline"]:
            return [" (", found.span("inline"), ")"]
        if found["power"]:
            return [raised(found["power"])]
        apart = "," if found.string.startswith("[^", found.end()) else ""
        return [marks.get(found["label"].lower(), "") + apart, found.span("defines")]

    return source.rewritten(_NOTE, note).rewritten(_MARK, mark)
