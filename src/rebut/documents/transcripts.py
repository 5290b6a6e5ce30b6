"""Who said what in a pasted chat."""

from __future__ import annotations

import re
from collections import Counter
from enum import StrEnum
from itertools import groupby, pairwise

from rebut.errors import InputError


class Speaker(StrEnum):
    USER = "user"
    TOOL = "tool"
    ASSISTANT = "assistant"
    SYSTEM = "system"


_Line = tuple[str, str]  # a name, and what follows it
_NAMES = {
    Speaker.USER: "user|customer|client|patient|caller|guest|passenger|member|employee|visitor|human|me",
    Speaker.ASSISTANT: ("assistant|agent|bot|chatbot|gpt|ai|support|operator|advis[oe]r|rep|representative"),
    Speaker.TOOL: "tool|function",
    Speaker.SYSTEM: "system",
}
_TIME = r"(?:[\[(]?\d[\d:/., -]{2,20}(?:[AaPp][Mm])?[\])]?[ \t-]*)?"
_NAME = r"(?P<name>[^\W\d][\w.'-]*(?: [\w.'()-]+){0,2}?)"
_LABEL = re.compile(rf"^[ \t>]*{_TIME}\**{_NAME} {{0,8}}{_TIME}\**:\**(?:[ \t]+|(?=\r?\n))", re.M)
_RUN_IN = re.compile(rf"(?<=[.!?] )(?P<name>(?=[A-Z])(?i:{'|'.join(_NAMES.values())})): ")
_LIKE_A_SPACE = re.compile(r"[^\S\r\n]|[\u200b-\u200f\ufeff]|\x1b\[[\d;]*m")
#: Headings of forms, notes and emails, which look like names but are nobody.
_FIELD = re.compile(
    r"(?:subject|message|note|issue|problem|request|query|detail|from|to|cc|re|title|body|reason|summary"
    r"|scenario|case|context|background|fact|history|symptom|complaint|plan|update|edit|also|p\.?s\.?"
    r"|order|item|product|status|date|name|answer|reply|response|q|a|\w{3,}(?:tion|ment))s?",
    re.I,
)
_OF_ONESELF = re.compile(r"\b(?:I|my|mine)\b", re.I)
_OF_THE_OTHER = re.compile(r"(?<!thank )(?<!can )(?<!could )\byour?\b", re.I)
_SERVICE = re.compile(
    r"\b(?:(?:can|may) I (?:help|assist)|(?:happy|glad|here) to help|let me|one moment|I see|I can see"
    r"|for (?:contacting|calling|waiting)|sorry (?:to hear|about)|anything else"
    r"|I(?:'ll| will) (?:check|look))\b",
    re.I,
)
_TALK = re.compile(r"\?|\b(?:I|my|we|you|your|hi|hello|thanks|sorry|please|ok|okay|noted)\b", re.I)


def _role_of(name: str) -> Speaker | None:
    """The role in "Agent", "Agent Sam", "Sam (agent)" or "Customer support", but not in "Travel agent"."""
    aside = re.search(r"\((\w+)\)", name)
    words = [aside[1]] if aside else name.split()
    roles = [
        next((role for role, names in _NAMES.items() if re.fullmatch(names, word, re.I)), None)
        for word in words
    ]
    if re.fullmatch(r"customer (service|care)( \w+)?|virtual \w+|[\w-]+(?-i:Bot|GPT)", name, re.I):
        return Speaker.ASSISTANT
    if None in roles and any(word.islower() for word in words):
        return None
    return Speaker.ASSISTANT if Speaker.ASSISTANT in roles else next(filter(None, roles), None)


def _could_be_a_person(name: str) -> bool:
    words = name.split()
    return (len(words) == 1 or not words[-1].islower()) and not any(map(_FIELD.fullmatch, words))


def _helpfulness(lines: list[_Line]) -> Counter[str]:
    """How much each speaker sounds like the help. The user tends to speak first and last."""
    scores = Counter[str]()
    scores.subtract([lines[0][0], lines[-1][0]])
    for name, said in lines:
        rest, offers = _SERVICE.subn("", said)
        scores[name] += 3 * offers + len(_OF_THE_OTHER.findall(rest)) - len(_OF_ONESELF.findall(rest))
    return scores


def _people(lines: list[_Line], roles: dict[str, Speaker]) -> list[str]:
    """The names that give no role, yet are speakers. The fields of a form may recur, but they do not talk."""
    strangers = list(dict.fromkeys(name for name, _ in lines if name not in roles))
    named = [name for name in strangers if _could_be_a_person(name)]
    talking = {name for name, said in lines if _TALK.search(said)}
    talking |= {name for (asker, said), (name, _) in pairwise(lines) if asker in named and said.endswith("?")}
    helping = {name for name, said in lines if _OF_THE_OTHER.search(said) or _SERVICE.search(said)}
    helping |= {name for name, said in lines[:-1] if said.endswith("?")}
    order = [name for name, _ in lines if name in named or name in roles]
    runs = [name for name, _ in groupby(order)]
    if len(set(runs)) == 2 < len(runs) and talking.issuperset(runs):
        helping.update(runs)
    if Speaker.USER in roles.values():
        return [name for name in named if name in helping]
    if Speaker.ASSISTANT in roles.values():
        return [name for name in named if name in talking] or strangers[:1]
    speakers = named if len(named) == 2 else [name for name in named if name in talking]
    return speakers if len(speakers) > 1 and helping.intersection(speakers) else []


def _cast(lines: list[_Line]) -> dict[str, Speaker]:
    """The role of each speaker. Of several people with no role, only one is taken for the user."""
    roles = {name: role for name in dict(lines) if (role := _role_of(name))}
    people = _people(lines, roles)
    cast = roles | dict.fromkeys(people, Speaker.ASSISTANT)
    if not people or Speaker.USER in roles.values():
        return cast
    scores = _helpfulness([line for line in lines if line[0] in cast])
    user, *others = sorted(people, key=scores.__getitem__)
    if others and scores[user] == scores[others[0]]:
        raise InputError(
            f"the case is a chat between {user} and {others[0]}, and does not show which is the user; "
            f"mark the other one, as in '{others[0]} (agent):'"
        )
    return cast | {user: Speaker.USER}


def transcript(text: str) -> list[tuple[Speaker, str, int]]:
    """Each turn of a chat with its start, or none if it is no chat. A form's "Weight: 20 kg" is no turn."""
    plain = _plain(text)
    labels = list(_LABEL.finditer(plain))
    if len(labels) == 1:  # a chat that has lost its line breaks
        labels += _RUN_IN.finditer(plain, labels[0].end())
    roles = _cast([(label["name"], said.strip()) for label, said in _said(labels, plain)])
    if Speaker.ASSISTANT not in roles.values():
        return []
    spoken = [label for label in labels if label["name"] in roles]
    return [(Speaker.USER, text[: spoken[0].start()].rstrip(), 0)] + [
        (roles[label["name"]], said, label.end()) for label, said in _said(spoken, text)
    ]


def first_label(text: str) -> int:
    """Where the first line that starts with a name and a colon is, or else the text's end."""
    label = _LABEL.search(_plain(text))
    return label.start() if label else len(text)


def _plain(text: str) -> str:
    """The text at the same positions, with ordinary line ends, spaces and colons, and no colour codes."""
    lines = re.sub(r"\r(?!\n)|[\v\f\x85\u2028\u2029]", "\n", text).replace("：", ":")
    return _LIKE_A_SPACE.sub(lambda found: " " * len(found[0]), lines)


def _said(labels: list[re.Match[str]], text: str) -> list[tuple[re.Match[str], str]]:
    ends = [label.start() for label in labels[1:]] + [len(text)]
    return [(label, text[label.end() : end].rstrip()) for label, end in zip(labels, ends, strict=False)]
