"""Prometheus metrics. Every label comes from a fixed set, and none from a request."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from rebut.checking.brief import brief
from rebut.checking.report import Report
from rebut.policy.policy import Policy
from rebut.server.library import Library
from rebut.server.work import WorkQueue

_SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)


class Metrics:
    def __init__(self, queues: Mapping[str, WorkQueue], library: Library) -> None:
        self._library = library
        registry = self._registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "rebut_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "rebut_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=registry
        )
        self._verdicts = Counter("rebut_verdicts", "Verdicts.", ["verdict", "reason"], registry=registry)
        self._decisions = Counter(
            "rebut_decisions",
            "Verdicts under the server's own policies, by the deciding rule.",
            ["policy", "verdict", "rule"],
            registry=registry,
        )
        self.replies = Counter(
            "rebut_proxy_replies",
            "What the proxy did with requests.",
            ["policy", "action"],
            registry=registry,
        )
        self.missed = Counter(
            "rebut_shadow_missed",
            "Replies that got no verdict in shadow mode.",
            ["policy"],
            registry=registry,
        )
        self._stale = Gauge(
            "rebut_policy_stale", "1 while a policy's files cannot be loaded.", ["policy"], registry=registry
        )
        jobs = Gauge("rebut_jobs", "Jobs that are running or waiting.", ["queue"], registry=registry)
        for name, queue in queues.items():
            jobs.labels(name).set_function(partial(getattr, queue, "unfinished"))

    def count(self, report: Report, name: str | None, policy: Policy) -> None:
        """`name` is None for rules that came with the request, whose labels a caller chose."""
        self._verdicts.labels(report.verdict, report.reason or "").inc()
        if name is not None:
            rule = brief(report).rule or ""
            closed = rule.removeprefix("closing:") in policy.vocabulary
            written = closed or any(each.label == rule for each in policy.rules)
            self._decisions.labels(name, report.verdict, rule if written else "").inc()

    def text(self) -> bytes:
        self._stale.clear()
        for name in {*self._library.named, *self._library.shelf.problems}:
            self._stale.labels(name).set(name in self._library.shelf.problems)
        return generate_latest(self._registry)
