"""Prometheus metrics. Every label comes from a fixed set, and none from a request."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from rebut.server.work import WorkQueue

_SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)


class Metrics:
    def __init__(self, queues: Mapping[str, WorkQueue]) -> None:
        registry = self._registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "rebut_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "rebut_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=registry
        )
        self.verdicts = Counter(
            "rebut_verdicts", "Verdicts of check and ask.", ["verdict", "reason"], registry=registry
        )
        jobs = Gauge("rebut_jobs", "Jobs that are running or waiting.", ["queue"], registry=registry)
        for name, queue in queues.items():
            jobs.labels(name).set_function(partial(getattr, queue, "unfinished"))

    def text(self) -> bytes:
        return generate_latest(self._registry)
