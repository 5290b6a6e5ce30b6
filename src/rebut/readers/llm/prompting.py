"""The instructions, which are data files, and the material that goes with them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files

from rebut.documents.conversation import Conversation
from rebut.policy.formulas import split
from rebut.policy.policy import Policy
from rebut.policy.records import Predicate

_MOST_INSTANCES = 100


@cache
def instructions(*names: str) -> str:
    folder = files(__package__) / "prompts"
    return "\n\n".join((folder / f"{name}.md").read_text("utf-8").strip() for name in names)


def line(**fields: object) -> str:
    """One JSON line. Users' text is only ever a string in one, so it cannot pose as the prompt's own."""
    return _json(_filled(fields))


def entry(key: str | int, text: str, **fields: object) -> str:
    """A shorter JSON line, for the long lists that every check sends: `["fee","It costs ___.",{…}]`."""
    more = _filled(fields)
    return _json([key, text, *([more] if more else [])], separators=(",", ":"))


def _filled(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value not in (None, "", [], ())}


def _json(value: object, separators: tuple[str, str] | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=separators)
    return text.encode("utf-8", "backslashreplace").decode()


def material(sections: Mapping[str, Iterable[str]]) -> str:
    """The sections that have any lines, each under its title."""
    bodies = {title: "\n".join(lines) for title, lines in sections.items()}
    return "\n\n".join(f"# {title}\n{body}" for title, body in bodies.items() if body)


def term_line(term: Predicate) -> str:
    return line(
        name=term.name,
        kind=term.kind,
        meaning=term.meaning,
        unit=term.unit,
        of=term.of,
        values=values_of(term),
    )


def values_of(choice: Predicate) -> dict[str, str] | None:
    return {each.name: each.wording for each in choice.options} or None


def instance_lines(policy: Policy, case: Conversation) -> list[str]:
    """The instances that records and typed facts list, so that the model uses their identifiers."""
    kinds = {each.name for each in policy.entities}
    listed = ((name, ids) for name, ids in case.known if split(name)[0] in kinds and isinstance(ids, tuple))
    return [line(entity=name, ids=list(map(str, ids[:_MOST_INSTANCES]))) for name, ids in listed][
        :_MOST_INSTANCES
    ]
