"""Check rows on Dask: local processes, or a cluster that is already running."""

from __future__ import annotations

import logging
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from distributed import Client, LocalCluster, WorkerPlugin, get_worker

from rebut.batch.rows import Row
from rebut.batch.work import RowChecker
from rebut.errors import InputError, RebutError
from rebut.models.runtime import thread_count

CONNECT_SECONDS = 10
WORKER_SECONDS = 120
_AHEAD = 4  # rows in hand for each one being checked, so that one slow row leaves none idle

_log = logging.getLogger(__name__)


class _Resident(WorkerPlugin):
    """The scheduler gives one copy to each worker, also to those that join or restart later."""

    def __init__(self, checker: RowChecker) -> None:
        self.checker, self.settings = checker, checker.settings()
        self.differs: list[str] = []

    def setup(self, worker: Any) -> None:
        self.differs = [
            name for name, value in self.checker.settings().items() if value != self.settings[name]
        ]


def _check(name: str, row: Row) -> dict[str, Any]:
    resident: Any = get_worker().plugins[name]
    if resident.differs:
        raise RebutError(f"a worker has another {resident.differs[0]}; install the same Rebut on all of them")
    report: dict[str, Any] = resident.checker(row)
    return report


class _Relay(ThreadPoolExecutor):
    """Each thread waits for one row on the cluster. Dask's own executor hangs if the scheduler dies."""

    def __init__(self, client: Any, name: str, threads: int) -> None:
        super().__init__(threads)
        self._client, self._name = client, name

    def submit(self, *arguments: Any, **options: Any) -> Future[Any]:
        self._require_connection()
        return super().submit(*arguments, **options)

    def check(self, row: Row) -> object:
        self._require_connection()
        # Only what the check needs leaves this process: the user's other columns stay here.
        return self._client.submit(_check, self._name, replace(row, values={}), pure=False).result()

    def _require_connection(self) -> None:
        if self._client.status != "running":
            raise RebutError("the connection to the cluster was lost; the same command resumes")


@contextmanager
def on_dask(
    checker: RowChecker, workers: int | None, scheduler: str | None
) -> Iterator[tuple[Callable[[Row], object], Executor, int]]:
    """The work for a row, the executor to run it on, and how many rows to keep in hand."""
    with ExitStack() as stack:
        client: Any = stack.enter_context(_connect(scheduler or stack.enter_context(_local(workers or 1))))
        _wait_for_worker(client)
        name = f"rebut-{uuid.uuid4().hex}"
        try:
            client.register_plugin(_Resident(checker), name=name)
        except ImportError as error:
            raise RebutError(f"install the same Rebut on the scheduler and all workers: {error}") from None
        at_once = max(2 * sum(client.nthreads().values()), 16)
        relay = _Relay(client, name, at_once)
        try:
            yield relay.check, relay, _AHEAD * at_once
        finally:
            relay.shutdown(wait=False, cancel_futures=True)
            if client.status == "running":
                client.unregister_worker_plugin(name)


def _local(workers: int) -> Any:
    start: Any = LocalCluster
    return start(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,  # Dask would take the model for a leak, and restart the worker
        env={"REBUT_THREADS": str(max(thread_count() // workers, 1))},
        silence_logs=logging.CRITICAL,
    )


def _connect(address: Any) -> Any:
    connect: Any = Client
    try:
        return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(
            f"{address} is not a scheduler's address, such as tcp://host:8786: {error}"
        ) from None
    except OSError:
        raise RebutError(f"no Dask scheduler answered at {address} within {CONNECT_SECONDS} s") from None


def _wait_for_worker(client: Any) -> None:
    if not client.nthreads():
        _log.warning("The cluster has no worker yet; waiting for one.")
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise RebutError(f"no worker joined the cluster within {WORKER_SECONDS} s") from None
