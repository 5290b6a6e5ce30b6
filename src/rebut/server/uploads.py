"""A file that was sent, as a document."""

from __future__ import annotations

import base64
import re
import tempfile
from pathlib import Path

from rebut.documents.document import Document
from rebut.documents.sources import read_document
from rebut.errors import InputError
from rebut.server.bodies import Upload


def extract(upload: Upload) -> Document:
    try:
        data = base64.b64decode("".join(upload.base64.split()), validate=True)
    except ValueError:
        raise InputError("base64: this is not Base64") from None
    return read_file(upload.name, data)


def read_file(name: str, data: bytes) -> Document:
    """The sender's name for the file gives a suffix and a title, and never a path."""
    if not name:
        raise InputError("the file has no name")
    suffix = re.search(r"\.[a-zA-Z]{1,10}\Z", name)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"upload{suffix[0] if suffix else ''}")
        path.write_bytes(data)
        try:
            document = read_document(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    return Document(name, document.text, document.pages)
