"""What a search for fallacies gives, and its stored form."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from rebut.fallacies.finding import Fallacy
from rebut.models.chat.client import Usage

THRESHOLD = 0.5  #: by default, a finding is more likely a fallacy than not


@dataclass(frozen=True)
class Findings:
    """The informal fallacies in one text."""

    fallacies: tuple[Fallacy, ...] = ()  #: the surest first
    usage: Usage = field(default_factory=Usage)
    models: tuple[tuple[str, str], ...] = ()  #: the (name, revision) of each that ran
    format: Literal["rebut-fallacies/1"] = "rebut-fallacies/1"

    def to_dict(self) -> dict[str, Any]:
        return {"format": self.format, **asdict(self)}
