"""How an instance's identifier is spelled in the index of a name, such as `departs[JG7FMM/2]`."""

from __future__ import annotations

import re
from urllib.parse import unquote

#: The index of a name that the case does not tie to any one of its several instances.
WHICH = "?"
_RESERVED = re.compile(r"[][/,?%]")


def escaped(identifier: str) -> str:
    return _RESERVED.sub(lambda mark: f"%{ord(mark[0]):X}", identifier)


def child(parent: str, own: str) -> str:
    return f"{parent}/{own}" if parent else own


def identifier(index: str) -> str:
    """An instance's own identifier, as its record has it."""
    return unquote(index.rpartition("/")[2])


def is_one_instance(index: str) -> bool:
    """False for `WHICH`, and for the index of a formula that is about several instances at once."""
    return index != WHICH and "," not in index


def numbered(shared: str, place: int) -> str:
    """One of the items of a list that share an identifier, such as `A1#2`."""
    return f"{shared}#{place}"


def unnumbered(own: str) -> str:
    return re.sub(r"#\d+$", "", own)
