import shlex
import sys
import time
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from benchmarks import tables
from rebut.cli import application
from rebut.errors import RebutError


def test_the_printed_command_gives_the_rows_that_time_allowed(
    reader, rows_file, tmp_path, monkeypatch, capsys
):
    data = rows_file(("a member", "confirmed"), ("a member in debt", "defeated"), policies=6)
    page = tmp_path / "evaluation.md"
    page.write_text(f"Before\n{tables.MARKS[0]}\nold\n{tables.MARKS[1]}\nAfter\n")
    monkeypatch.setattr(tables, "PAGE", page)
    monkeypatch.setattr(tables, "monotonic", lambda: 60 * len(reader.cases))  # a minute a row

    def run(minutes):
        options = ["--data", tmp_path, "--cases", data, "--sets", "policies", "--minutes", minutes, "--write"]
        monkeypatch.setattr(sys, "argv", ["tables.py", *map(str, options)])
        tables.main()
        return capsys.readouterr().out

    assert "--limit 5` | 5 | 0 |" in run(5)
    printed = run(4)
    assert "--limit 9` | 9 | 0 |" in printed
    assert "Not measured: `sara`" in printed
    assert run(0) == printed
    assert page.read_text("utf-8") == f"Before\n{tables.MARKS[0]}\n{printed}{tables.MARKS[1]}\nAfter\n"
    command = shlex.split(printed[printed.index("`rebut eval") :].split("`")[1])
    assert "9 rows scored" in CliRunner().invoke(application(), command[1:]).stdout
    assert len(reader.cases) == 9


def test_a_row_that_overruns_is_given_up(monkeypatch):
    monkeypatch.setattr(tables, "GRACE", 0)
    slow = SimpleNamespace(name="slow", versions={}, predict=lambda _: time.sleep(60))
    with pytest.raises(RebutError, match="out of time"):
        tables.Until(slow, time.monotonic(), begun={"1"}).predict(SimpleNamespace(id="1"))
