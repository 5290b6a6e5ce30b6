"""What the routes share."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from starlette.responses import Response

from rebut.fallacies.finder import Finder, finder_for
from rebut.server.batching import shared_nli
from rebut.server.library import Library
from rebut.server.limits import Limits
from rebut.server.metrics import Metrics
from rebut.server.proxy.settings import ProxySettings
from rebut.server.work import WorkQueue


@dataclass(frozen=True)
class Answerer:
    """The LLM behind `/v1/ask`. The operator chooses it, and no request can."""

    model: str
    url: str | None = None
    local: bool = False  #: it only answers, and the local reader reads


@dataclass(frozen=True)
class Service:
    library: Library
    limits: Limits
    answerer: Answerer | None = None
    token: str | None = None
    proxy: ProxySettings | None = None

    @cached_property
    def reading(self) -> WorkQueue:
        """For jobs that need a model."""
        return WorkQueue(self.limits)

    @cached_property
    def reasoning(self) -> WorkQueue:
        """For jobs that need none, so that a reviewer's change never waits behind checks."""
        return WorkQueue(replace(self.limits, workers=2))

    @cached_property
    def finder(self) -> Finder:
        """It uses whichever model reads for checks."""
        return finder_for(getattr(self.library.reader, "chat", None), shared_nli)

    @cached_property
    def metrics(self) -> Metrics:
        return Metrics({"reading": self.reading, "reasoning": self.reasoning}, self.library)


async def reply(queue: WorkQueue, job: Callable[[], object]) -> Response:
    """The job's result as JSON. It is encoded on the worker too, to keep the event loop free."""
    body = await queue.run(lambda: json.dumps(job(), allow_nan=False, separators=(",", ":")))
    return Response(body, media_type="application/json")
