import csv
import io
import json
import tracemalloc
import zipfile
from datetime import datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.batch.columns import Columns
from rebut.batch.formats.excel import write_excel
from rebut.batch.formats.reading import read_records
from rebut.batch.formats.records import MAX_ROW_CHARACTERS
from rebut.batch.rows import rows_of
from rebut.errors import InputError

CHECKS = [
    {"case": 'I paid £1,500 on 03/04/2026; it’s "broken".', "answer": "You get a refund.\nAsk us."},
    {"case": "", "answer": "=No"},
]
TABLE = [["case", "answer"], *(list(check.values()) for check in CHECKS)]
TITLED = [
    ["Answer"],
    ["Chat log, week 12; all queues"],
    [],
    [" Case ", "ANSWER"],
    TABLE[1],
    ["", ""],
    TABLE[2],
]


def delimited(table=TABLE, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    return text.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    book.save(path)


@pytest.fixture
def read(tmp_path):
    def read(name, content=None, sheet=None, **chosen):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        columns = Columns(chosen)
        rows = rows_of(read_records(tmp_path / name, columns, sheet), columns, with_source=False)
        return [f"{row.place}: {row.fault}" if row.fault else row.check for row in rows]

    return read


LINES = "".join(json.dumps(check, ensure_ascii=False) + "\n" for check in CHECKS)
SAVED = {
    "plain.csv": delimited(),
    "semicolons.csv": "sep=;\n" + delimited(delimiter=";"),
    "tabs.txt": delimited(delimiter="\t"),
    "old-mac.csv": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "titles.csv": delimited(TITLED),
    "joined.csv": delimited([*TABLE[:2], TABLE[0], TABLE[2]]),
    "trailing.csv": delimited([[*row, ""] for row in TABLE]),
    "lines.jsonl": "\n" + LINES.replace("\n", "\r\n\r\n"),
    "lines.json": LINES,
    "list.jsonl": json.dumps(CHECKS, indent=2),
    "list.json": "[\n" + ",\n".join(LINES.splitlines()) + "\n]",
    "pretty.jsonl": "\n".join(json.dumps(check, indent=1) for check in CHECKS),
    "wrapped.json": json.dumps({"name": "week 12", "test_cases": CHECKS}),
    "columns.json": json.dumps({name: [check[name] for check in CHECKS] for name in TABLE[0]}),
    "pandas.json": json.dumps({name: dict(enumerate(check[name] for check in CHECKS)) for name in TABLE[0]}),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", SAVED)
def test_text_files_give_the_same_rows_however_they_were_saved(read, name, encoding):
    assert read(name, SAVED[name].encode(encoding)) == CHECKS


def test_excel_and_parquet_give_the_same_rows(read, tmp_path):
    workbook(tmp_path / "log.xlsx", Notes=[["Exported on Monday"]], Log=TITLED)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(CHECKS), tmp_path / "log.parquet")
    assert read("log.xlsx") == read("log.parquet") == CHECKS


def test_a_sheet_is_never_guessed_and_a_date_cell_is_a_date(read, tmp_path):
    workbook(tmp_path / "log.xlsx", May=TABLE, June=[["answer", "as of"], [12, datetime(2026, 4, 3)]])
    with pytest.raises(InputError, match=r"several sheets have answers \(May, June\); pick one with --sheet"):
        read("log.xlsx")
    assert read("log.xlsx", sheet="June") == [{"case": "", "answer": "12", "as_of": "2026-04-03"}]


@pytest.mark.full
def test_a_workbook_that_unpacks_past_the_limit_is_refused_unread(read, tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "log.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file,
        file.open("xl/sharedStrings.xml", "w") as strings,
    ):
        for _ in range(501):
            strings.write(b" " * 1_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="unpacks to more than the limit of 500 MB"):
            read("log.xlsx")
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()


@given(st.lists(st.tuples(*[st.text("a£,;\t|\"'\n\r =")] * 2), min_size=1), st.sampled_from(",;\t|"))
def test_any_cell_survives_any_delimiter(tmp_path_factory, cells, delimiter):
    # In TSV, a quoted cell with a tab in it can look just like two rows with stray quotes.
    rows = [[f"<{cell}".replace("\t", " " if delimiter == "\t" else "\t") for cell in row] for row in cells]
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(delimited([TABLE[0], *rows], delimiter=delimiter).encode())
    assert [list(record.values.values()) for record in read_records(path, Columns())] == rows


@pytest.mark.parametrize(
    ("name", "bad", "fault"),
    [
        ("log.csv", b'Hi,"No', "a quoted cell is not closed"),
        ("log.csv", b"Hi, there,No", "3 cells under a header of 2"),
        ("log.csv", b"Hi", "the row has no answer"),
        ("log.csv", b"Hi,\xff", "unreadable characters"),
        ("log.csv", b"Hi," + b"a" * MAX_ROW_CHARACTERS, "longer than the limit of 5,000,000 characters"),
        ("log.jsonl", b'{"answer": "No', "not JSON"),
        ("log.jsonl", b"[1]", "expected an object with named columns"),
        ("log.jsonl", b'{"answer": null}', "the row has no answer"),
        ("log.jsonl", b'{"answer": ["No"]}', "the answer must be text"),
        ("log.jsonl", b"[" * 100_000, "nested too deeply"),
        ("log.jsonl", b"a" * 3 * MAX_ROW_CHARACTERS, "longer than the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
@pytest.mark.parametrize("at", [0, 1, 2])
def test_a_bad_row_spoils_only_itself(read, name, bad, fault, at):
    header, good = (
        ([b"case,answer"], '"£, x",Yes') if name == "log.csv" else ([], '{"case":"£, x","answer":"Yes"}')
    )
    rows = read(name, b"\n".join([*header, *[good.encode()] * at, bad, *[good.encode()] * (2 - at)]))
    refused = rows.pop(at)
    assert refused.startswith(f"line {len(header) + at + 1}: ")
    assert fault in refused
    assert rows == [{"case": "£, x", "answer": "Yes"}] * 2


def test_a_quotation_mark_in_tsv_is_only_text(read):
    assert read("log.tsv", 'case\tanswer\n"Hi" I said\t"No\n') == [{"case": '"Hi" I said', "answer": '"No'}]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("log.csv", "", "log.csv: has no rows"),
        (
            "log.csv",
            "Log\nText;Reply\nHi;No",
            "no answer column among 'Text', 'Reply'; name it with --column",
        ),
        ("log.csv", "Answer,answer\nYes,No", "two columns are named 'Answer'"),
        ("log.json", '[\n{"answer": }]', "line 2, column 12: not JSON"),
        ("log.xls", b"\xd0\xcf\x11\xe0", "an old or password-protected workbook"),
        ("log.xlsx", b"PK\x03\x04", "damaged"),
        ("log.xlsx", b"M\xff\x18,\x11\xad\n\x05", "log.xlsx: a binary or damaged file"),
        ("log.parquet", b"PAR1 cut", "damaged, or not a Parquet file"),
        ("log.csv", b"%PDF-1.7", "this is a PDF"),
        ("absent.csv", None, "no such file"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_stray_quotes_in_tsv_do_not_join_rows_and_real_quoting_still_holds(read):
    stray = 'id\tcase\tanswer\n1\t"Big tent\tYes\n2\tIt is 12"\tNo\n3\t"Big\t12"\n4\t"a\tb\nc"\t"d\ne"\n'
    assert [tuple(row.values()) for row in read("log.tsv", stray)] == [
        ('"Big tent', "Yes"),
        ('It is 12"', "No"),
        ('"Big', '12"'),
        ("a\tb\nc", "d\ne"),
    ]


@pytest.mark.parametrize("header", ['id,"Reviewer\nnotes",case,answer', '"Row\r\nid",notes,case,answer'])
def test_a_headers_cell_may_hold_a_line_break(read, header):
    assert read("log.csv", f"{header}\n1,n,a,c\n") == [{"case": "a", "answer": "c"}]


def test_a_workbooks_cells_are_read_as_they_are_shown(read, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    rows = [
        ["Share?", 0.5],
        ["Label?", 4],
        ["Sale", "Yes"],
        [None, "No"],
        ["x", "#N/A"],
        ["x", "=SUM(A1:A2)"],
    ]
    for row in [["case", "answer", "score"], *rows, ["SKU_x0041_B", "a_x000D_b", "#DIV/0!"]]:
        sheet.append(row)
    sheet["B2"].number_format, sheet["B3"].number_format = "0%", '"£"#,##0.00'
    sheet.merge_cells("A4:A5")
    book.save(tmp_path / "log.xlsx")
    assert read("log.xlsx") == [
        {"case": "Share?", "answer": "50%"},
        {"case": "Label?", "answer": "£4.00"},
        {"case": "Sale", "answer": "Yes"},
        {"case": "Sale", "answer": "No"},
        "row 6: the cell under 'answer' has no value, only #N/A",
        "row 7: the cell under 'answer' has no value, only =SUM(A1:A2); open and save the workbook in Excel",
        {"case": "SKU_x0041_B", "answer": "a\rb"},
    ]


def test_a_formula_whose_result_is_empty_is_empty(read, shared):
    *_, last = read("log.xlsx", (shared / "cases" / "files" / "formatted_cells.xlsx").read_bytes())
    assert last == {"case": "x", "answer": ""}


def test_text_that_looks_like_an_escape_is_written_escaped(read, tmp_path):
    write_excel(tmp_path / "out.xlsx", [["case", "answer"], ["SKU_x0041_B", "_x000D_"]])
    assert b"SKU_x005F_x0041_B" in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")
    assert read("out.xlsx") == [{"case": "SKU_x0041_B", "answer": "_x000D_"}]


def test_parquet_may_hold_nanoseconds_and_maps(read, tmp_path):
    instant, moment = 1_700_000_000_123_456_789, pyarrow.timestamp("ns")
    message = pyarrow.struct({"role": pyarrow.string(), "content": pyarrow.string(), "at": moment})
    columns = {
        "answer": ["Yes"],
        "as_of": pyarrow.array([instant], moment),
        "took": pyarrow.array([1], pyarrow.duration("ns")),
        "case": pyarrow.array([[{"role": "user", "content": "Hi", "at": instant}]], pyarrow.list_(message)),
        "facts": pyarrow.array([[("sale", True)]], pyarrow.map_(pyarrow.string(), pyarrow.bool_())),
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "log.parquet")
    at = "2023-11-14 22:13:20.123456"
    case = [{"role": "user", "content": "Hi", "at": at}]
    assert read("log.parquet") == [{"case": case, "answer": "Yes", "as_of": at, "facts": {"sale": True}}]
