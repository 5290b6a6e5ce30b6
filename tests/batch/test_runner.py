import itertools
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from rebut.batch.journal import Journal
from rebut.batch.runner import run_rows
from rebut.errors import InputError, ModelError


def run(path, rows, work=lambda n: n * n, settings=None, **options):
    with Journal(path, settings or {"policy": "a"}) as journal:
        return list(run_rows(rows, work, journal, content=lambda row: row, **options))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rows.journal"


def test_only_new_and_changed_rows_are_done_again(path):
    run(path, [1, 2, 3])
    again = run(path, [1, 7, 3, 4])
    assert [(f.result, f.resumed) for f in again] == [(1, True), (49, False), (9, True), (16, False)]


def test_changed_settings_are_named_and_give_no_stale_result(path):
    run(path, [2], settings={"policy": "a", "model": "m"})
    with Journal(path, {"policy": "b", "model": "m"}) as journal:
        assert journal.changed == ("policy",)
        assert [f.result for f in run_rows([2], lambda n: -n, journal, content=str)] == [-2]
    assert run(path, [2], settings={"policy": "a", "model": "m"})[0].resumed


def test_a_failed_row_gets_an_error_and_is_tried_again(path):
    def work(n):
        if n == 2:
            raise ModelError("the reply is garbled")
        return float("nan") if n == 4 else 3 // (3 - n)

    errors = [f.error for f in run(path, [1, 2, 3, 4], work)]
    assert errors[:2] == [None, "the reply is garbled"]
    assert [error.split(":")[0] for error in errors[2:]] == ["ZeroDivisionError", "ValueError"]
    assert [(f.result, f.resumed) for f in run(path, [1, 2])] == [(1, True), (4, False)]


def test_rows_that_end_out_of_order_come_back_in_order(path):
    last_started = threading.Event()

    def work(n):
        if n == 5:
            last_started.set()
        assert n or last_started.wait(10)
        return n

    with ThreadPoolExecutor(2) as pool:
        assert [f.result for f in run(path, range(6), work, executor=pool)] == list(range(6))


def test_an_endless_input_is_read_only_a_little_ahead(path):
    rows = itertools.count()
    with Journal(path, {}) as journal, ThreadPoolExecutor(2) as pool:
        finished = run_rows(rows, str, journal, content=str, executor=pool, ahead=4)
        assert [f.result for f in itertools.islice(finished, 50)][-1] == "49"
    assert next(rows) <= 54


CHILD = """
import os, resource, signal, sys
from pathlib import Path
from rebut.batch.journal import Journal
from rebut.batch.runner import run_rows

def work(n):
    if sys.argv[2] == "kill" and n == 20:
        os.kill(os.getpid(), signal.SIGKILL)
    return n * n

if sys.argv[2] == "fill":
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
with Journal(Path(sys.argv[1]), {"policy": "a"}) as journal:
    for finished in run_rows(range(500), work, journal, content=lambda row: row):
        print(finished.row, flush=True)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")
@pytest.mark.parametrize("fault", ["kill", "fill"])
def test_no_finished_row_is_lost_or_doubled(path, fault):
    child = subprocess.run([sys.executable, "-c", CHILD, path, fault], capture_output=True, text=True)
    if fault == "kill":
        assert child.returncode == -signal.SIGKILL
    else:
        assert "Finished rows are kept, and the same command resumes" in child.stderr
    done = len(child.stdout.split())
    assert 0 < done < 500
    again = run(path, range(500))
    assert [f.result for f in again] == [n * n for n in range(500)]
    assert [f.row for f in again if f.resumed] == list(range(done))


def test_two_runs_cannot_share_a_journal(path):
    with Journal(path, {}), pytest.raises(InputError, match="another run is using"):
        Journal(path, {})


@pytest.mark.parametrize("kind", ["text", "database"])
def test_someone_elses_file_is_left_alone(path, kind):
    if kind == "text":
        path.write_text("id,answer\n1,Yes\n" * 20)
    else:
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TABLE orders (id)")
    before = path.read_bytes()
    with pytest.raises(InputError, match="is not a journal"):
        Journal(path, {})
    assert path.read_bytes() == before
