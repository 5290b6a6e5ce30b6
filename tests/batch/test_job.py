import csv
import json
import signal
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path

import jsonschema
import openpyxl
import pytest

import rebut
from rebut.batch.summary import summary_text
from rebut.errors import InputError
from tests.batch.logs import CASES, log
from tests.checking.cases import LAPTOPS, REFUNDS

ROOT = Path(__file__).parents[2]


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def table(path):
    if path.suffix == ".xlsx":
        sheet = openpyxl.load_workbook(path).active
        assert not [cell for row in sheet for cell in row if cell.data_type == "f"]
        header, *rows = ([("" if cell is None else cell) for cell in row] for row in sheet.values)
    else:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t")
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_each_row_gets_the_report_that_check_gives(reader):
    batch = rebut.check_many(iter(log(7)), source=LAPTOPS, reader=reader)
    assert len(reader.noted("compile")) == 1
    assert [each.id for each in batch.results] == [f"r{n}" for n in range(7)]
    for result, row in zip(batch.results, log(7), strict=True):
        assert result.report == rebut.check(LAPTOPS, case=row["case"], answer="borrow", reader=reader)
    assert (batch.verdicts, batch.reasons) == (
        {"confirmed": 3, "defeated": 2, "undecided": 2},
        {"missing_fact": 2},
    )
    (sentence,) = batch.sentences
    assert (sentence.quote.text, sentence.answers, sentence.examples) == (
        "unless they owe a fine",
        2,
        ("r1", "r4"),
    )


def test_rows_with_their_own_sources_compile_each_once(reader):
    rows = [
        {"source": LAPTOPS, "case": "staff", "answer": "borrow"},
        {"source": [REFUNDS], "case": "~sale", "answer": "refund", "facts": {"days": "45 days"}},
        {"source": LAPTOPS, "case": "staff; fine", "answer": "~borrow"},
        {"source": "terms.pdf", "case": "staff", "answer": "borrow"},
    ]
    *checked, named = rebut.check_many(rows, reader=reader).results
    assert [(each.id, each.report.verdict) for each in checked] == [
        (1, "confirmed"),
        (2, "defeated"),
        (3, "defeated"),
    ]
    assert len(reader.noted("compile")) == 2
    assert "looks like a file name" in named.error


def test_a_failure_is_an_error_in_its_row_and_is_tried_again(reader, tmp_path):
    rows, output = (
        [*log(3), {"id": "late", "answer": "borrow", "as_of": "03/04/2026"}],
        tmp_path / "out.jsonl",
    )
    reader.fails = rows[1]["case"]
    batch = rebut.check_many(rows, source=LAPTOPS, reader=reader, output=output)
    assert (batch.errors, sum(batch.verdicts.values()), batch.results) == (2, 2, ())
    assert batch.first_errors[0] == ("r1", "row 2: the reply is garbled")
    assert "cannot read '03/04/2026' as a date" in lines(output)[3]["error"]
    schema = json.loads((ROOT / "docs" / "batch-row.schema.json").read_text())
    for line in lines(output) + lines(Path(__file__).with_name("sample.jsonl")):
        jsonschema.validate(line, schema)
        assert "error" in line or rebut.Report.from_dict(line["report"]).claims
    reader.fails = None
    assert rebut.check_many(rows, source=LAPTOPS, reader=reader, output=output).reused == 2
    assert lines(output)[1]["report"]["verdict"] == "defeated"


def test_a_changed_row_policy_or_option_is_checked_anew(reader, tmp_path, caplog):
    def run(rows, source=LAPTOPS, **options):
        return rebut.check_many(rows, source=source, reader=reader, output=tmp_path / "out.jsonl", **options)

    run(log(3))
    assert run([{"id": "new", "case": "staff", "answer": "borrow"}, *log(2)]).reused == 2
    assert [line["id"] for line in lines(tmp_path / "out.jsonl")] == ["new", "r0", "r1"]
    lenient = run(log(3), LAPTOPS.replace("~borrow -< fine.", "~borrow -< fine, ~member."))
    assert (lenient.reused, lenient.verdicts["defeated"]) == (0, 0)
    assert "Changed since the last run: policy" in caplog.text
    assert run(log(3), assume="none").reused == run(log(3), as_of="2026-01-01").reused == 0
    assert (run(log(3)).reused, run(log(3), restart=True).reused) == (2, 0)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_a_table_keeps_the_users_columns_and_runs_no_formula(reader, tmp_path, suffix):
    extras = {"note": "=1+1", "verdict": "mine", "change": "-5", "tags": ["é"], "raw": "a\x01\ud800"}
    rows = [row | extras for row in log(3)] + [{"id": "@x", "late": "yes"}]
    rebut.check_many(rows, source=LAPTOPS, reader=reader, output=tmp_path / f"out.{suffix}")
    *checked, bad = table(tmp_path / f"out.{suffix}")
    assert [row["verdict"] for row in checked] == list(CASES.values())
    kept = [checked[1][name] for name in ("note", "input_verdict", "change", "tags")]
    assert kept == ["=1+1" if suffix == "xlsx" else "'=1+1", "mine", "-5", '["é"]']
    assert (checked[1]["quote"], checked[1]["quote_place"]) == ("unless they owe a fine", "library.md")
    assert checked[2]["questions"]
    assert (bad["late"], bad["verdict"], bad["error"]) == ("yes", "", "row 4: the row has no answer")


def test_a_users_column_never_passes_for_a_result(reader, tmp_path):
    rows = [log(1)[0] | {"error": "none", "input_error": float("nan")}]
    rebut.check_many(rows, source=LAPTOPS, reader=reader, output=tmp_path / "out.jsonl")
    (line,) = lines(tmp_path / "out.jsonl")
    assert ("error" in line, line["input_error"], line["input_input_error"]) == (False, None, "none")


def test_the_input_is_never_overwritten(reader, tmp_path):
    rows = tmp_path / "log.jsonl"
    rows.write_text(text := json.dumps(log(1)[0]))
    (tmp_path / "link.jsonl").symlink_to(rows)
    for output in (rows, tmp_path / "link.jsonl"):
        with pytest.raises(InputError, match="is an input, and is never overwritten"):
            rebut.check_many(str(rows), source=LAPTOPS, reader=reader, output=output)
    assert rows.read_text() == text


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([], {}, "the rows: has no rows"),
        ({"answer": "borrow"}, {}, "must be a file, a list of dicts or a DataFrame"),
        ([{"reply": "borrow"}], {}, "no answer column among 'reply'; name it with --column answer=NAME"),
        (log(1), {"source": None}, "no source column .* or give one source for all rows with --source"),
        (log(1), {"columns": {"case": "Question"}}, "no column is named 'Question'"),
        (log(1), {"output": "out.txt"}, r"ends in \.jsonl, \.csv"),
        (log(1), {"as_of": "03/04/2026"}, "write it like 2026-03-04"),
        (log(1), {"workers": 0}, "at least 1"),
    ],
)
def test_a_fault_of_the_whole_job_shows_before_any_work(reader, rows, options, message):
    with pytest.raises(InputError, match=message):
        rebut.check_many(rows, reader=reader, **{"source": LAPTOPS, **options})
    assert not reader.diary.exists()


CHILD = """
import resource, sys
from pathlib import Path
import rebut
from tests.batch.logs import WatchedReader, log
from tests.checking.cases import LAPTOPS

folder, fault = Path(sys.argv[1]), sys.argv[2]
if fault == "fill":
    resource.setrlimit(resource.RLIMIT_FSIZE, (120_000, 120_000))
reader = WatchedReader(folder / "diary", dies_after=20 if fault == "kill" else None)
rebut.check_many(log(60), source=LAPTOPS, reader=reader, output=folder / "out.jsonl")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")
@pytest.mark.parametrize("fault", ["kill", "fill"])
def test_the_same_call_resumes_after_a_kill_or_a_full_disk(reader, tmp_path, fault):
    child = subprocess.run(
        [sys.executable, "-c", CHILD, tmp_path, fault], cwd=ROOT, capture_output=True, text=True
    )
    assert (
        child.returncode == -signal.SIGKILL if fault == "kill" else "the same command resumes" in child.stderr
    )
    assert not (tmp_path / "out.jsonl").exists()
    batch = rebut.check_many(log(60), source=LAPTOPS, reader=reader, output=tmp_path / "out.jsonl")
    assert 0 < batch.reused < 60
    assert len(reader.noted("read")) <= 61
    rebut.check_many(log(60), source=LAPTOPS, reader=reader, output=tmp_path / "whole.jsonl")
    assert (tmp_path / "out.jsonl").read_bytes() == (tmp_path / "whole.jsonl").read_bytes()
    assert not list(tmp_path.glob("*.partial"))


def test_a_journal_keeps_no_row_that_has_left_the_log(reader, tmp_path):
    def run(rows, **options):
        return rebut.check_many(rows, source=LAPTOPS, reader=reader, output=tmp_path / "out.jsonl", **options)

    def saved():
        with closing(sqlite3.connect(tmp_path / "out.jsonl.journal")) as journal:
            return {result for (result,) in journal.execute("SELECT result FROM results")}

    run(log(3))
    run(log(3), assume="none")
    before = saved()
    assert summary_text(run(log(1))).startswith("Rows: 1 (1 already checked)")
    kept, raw = saved(), b"".join(path.read_bytes() for path in tmp_path.glob("out.jsonl.journal*"))
    assert [json.loads(zlib.decompress(each))["verdict"] for each in kept] == ["confirmed"] * 2
    assert [each[:200] in raw for each in before - kept] == [False] * 4


def test_a_released_batch_is_run_again_and_its_output_is_not_lost(reader, shared, tmp_path):
    for name in ("batch.jsonl", "batch.jsonl.journal"):
        (tmp_path / name).write_bytes((shared / "released" / name).read_bytes())
    assert (
        rebut.check_many(log(2), source=LAPTOPS, reader=reader, output=tmp_path / "batch.jsonl").errors == 0
    )
    assert (tmp_path / "batch.jsonl.bak").read_bytes() == (shared / "released" / "batch.jsonl").read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX modes")
@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
def test_results_are_private_and_a_rewrite_keeps_the_mode_and_the_link(reader, tmp_path, suffix):
    real, link = tmp_path / f"real.{suffix}", tmp_path / f"out.{suffix}"
    link.symlink_to(real)
    rebut.check_many(log(1), source=LAPTOPS, reader=reader, output=link)
    assert [path.stat().st_mode & 0o777 for path in (real, Path(f"{link}.journal"))] == [0o600, 0o600]
    real.chmod(0o640)
    first = real.read_bytes()
    rebut.check_many(log(2), source=LAPTOPS, reader=reader, output=link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert real.read_bytes() != first
    assert not list(tmp_path.glob("*.bak"))


def test_results_that_a_person_annotated_are_not_replaced(reader, tmp_path):
    output = tmp_path / "out.csv"
    rebut.check_many(log(1), source=LAPTOPS, reader=reader, output=output)
    output.write_bytes(edited := output.read_bytes() + b"Ana agrees")
    with pytest.raises(InputError, match=r"out\.csv was edited after Rebut wrote it; move or delete it"):
        rebut.check_many(log(2), source=LAPTOPS, reader=reader, output=output)
    assert output.read_bytes() == edited
