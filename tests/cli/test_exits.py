import os
import subprocess
import sys
from pathlib import Path

import pytest
import typer.core

from rebut.cli import main

ROOT = Path(__file__).parents[2]
COMMAND = """
from rebut.checking import checker
from rebut.cli import main
from tests.checking.cases import FormalReader
checker._local_reader = FormalReader
main()
"""
CHECK = ["check", "examples/support/returns.delp", "--answer", "refund"]


def exit_code(words, stream):
    command = [sys.executable, "-c", COMMAND, *words]
    return subprocess.run(command, cwd=ROOT, stdout=stream, stderr=stream, check=False).returncode


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("words", [CHECK, [*CHECK, "--json"], ["--version"], ["chek"]])
def test_a_full_disk_exits_4(words):
    with Path("/dev/full").open("w") as full:
        assert exit_code(words, full) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX pipes")
@pytest.mark.parametrize("words", [CHECK, [*CHECK, "--json"]])
def test_a_closed_pipe_exits_4(words):
    assert exit_code(words, subprocess.DEVNULL) == 3
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        assert exit_code(words, pipe) == 4


def test_windows_does_not_take_a_negation_for_a_home_folder(monkeypatch):
    options = {}
    monkeypatch.setattr(typer.core, "_main", lambda *_, **given: options.update(given))
    main(["query", "birds.delp", "~flies(tweety)"])
    assert options["windows_expand_args"] is False
