"""Tell a document that a page shows in a frame from a video, a map or a form."""

from __future__ import annotations

import re

from rebut.documents.web.styles import Element

_DOCUMENT = re.compile(
    r"\.(?:pdf|docx?|odt|rtf|txt|md)(?![\w./-])|docs\.google\.com/(?:document|spreadsheets)"
    r"|^[^?#]*(?<![a-z])(?:polic(?:y|ies)|terms|conditions|faqs?|returns|refunds?)(?![a-z])",
    re.I,
)
_DOCUMENT_TYPE = re.compile(r"application/pdf|text/plain")


def embedded_document(element: Element) -> str:
    """Why the element's text cannot be read. It is empty unless the element shows another document."""
    if element.tag not in ("iframe", "frame", "embed", "object"):
        return ""
    address = element.get("src") or element.get("data") or element.get("data-src", "")
    is_written = re.search(r"\w+ \w+ \w+\.(?:\s|<|$)", element.get("srcdoc", ""))
    if not (is_written or _DOCUMENT.search(address) or _DOCUMENT_TYPE.match(element.get("type", ""))):
        return ""
    shown = f"{address!r:.100}" if address else "another document"
    return f"the page embeds {shown}, which is not read; remove it, and give that document as a source too"
