"""Real Dask processes, all on loopback."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import rebut
from rebut.errors import RebutError
from tests.batch.logs import log
from tests.checking.cases import LAPTOPS

pytestmark = pytest.mark.full

ROWS = [*log(150), {"id": "bad"}]


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the processes of the scheduler and two workers."""
    from distributed import Client

    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    file, processes = tmp_path / "scheduler.json", []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *loopback]
        processes.append(subprocess.Popen(command, env=environment, cwd=tmp_path, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        with Client(address) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def run(reader, output, **options):
    return rebut.check_many(ROWS, source=LAPTOPS, reader=reader, output=output, **options)


def assert_same_as_one_process(reader, output):
    reader.pause = 0
    run(reader, output.with_name("alone.jsonl"))
    assert output.read_bytes() == output.with_name("alone.jsonl").read_bytes()


def test_local_workers_share_one_compiled_policy(reader, tmp_path):
    reader.pause = 0.01
    run(reader, tmp_path / "out.jsonl", workers=2)
    assert reader.noted("compile") == [os.getpid()]
    assert len(set(reader.noted("read")) - {os.getpid()}) == 2
    assert_same_as_one_process(reader, tmp_path / "out.jsonl")


def test_a_worker_killed_part_way_changes_nothing(reader, tmp_path, cluster):
    address, (_, doomed, survivor) = cluster
    reader.pause = 0.03
    run(
        reader,
        tmp_path / "out.jsonl",
        scheduler=address,
        progress=lambda done, _: done == 30 and doomed.kill(),
    )
    assert doomed.poll() is not None
    assert set(reader.noted("read")) == {doomed.pid, survivor.pid}
    assert_same_as_one_process(reader, tmp_path / "out.jsonl")


def test_a_lost_scheduler_is_an_error_and_the_run_resumes_without_it(reader, tmp_path, cluster):
    address, (scheduler, *_) = cluster
    reader.pause = 0.03
    with pytest.raises(RebutError, match="the connection to the cluster was lost"):
        run(
            reader,
            tmp_path / "out.jsonl",
            scheduler=address,
            progress=lambda done, _: done == 30 and scheduler.kill(),
        )
    assert run(reader, tmp_path / "out.jsonl").reused >= 30
    assert_same_as_one_process(reader, tmp_path / "out.jsonl")
