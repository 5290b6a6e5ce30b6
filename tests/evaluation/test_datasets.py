import json
import zipfile

import pytest

from rebut.errors import InputError
from rebut.evaluation.datasets import BUILT, READ, canonical, load
from rebut.evaluation.datasets.policies import record
from rebut.evaluation.rows import Label, digest

CASE = {"source": "Members may borrow.", "case": "I am a member.", "answer": "Yes.", "expected": "confirmed"}


def write(path, *records):
    path.write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records), "utf-8")
    return path


def test_names_are_taken_as_the_papers_spell_them():
    assert [canonical(name) for name in ("OR-ShARC", "eSNLI_Halluc", "MedHalluc")] == [
        "or_sharc",
        "esnli_halluc",
        "med_halluc",
    ]
    with pytest.raises(InputError, match="no data set named 'squad'; choose from: policies, "):
        canonical("squad")


def test_own_rows_need_four_fields_and_are_grouped_by_their_source(tmp_path):
    other = CASE | {"source": "Staff\u2028may.", "expected": " Defeated", "kind": "easy", "id": 7}
    first, second, third = load("policies", write(tmp_path / "rows.jsonl", CASE, CASE, other))
    assert first.source_id == second.source_id != third.source_id
    assert (first.id, third.id, third.expected, third.tags) == ("1", "7", Label.DEFEATED, ("kind=easy",))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_how_a_file_was_saved_does_not_change_its_version(tmp_path, encoding):
    rows = [CASE, CASE | {"case": "I paid £5."}]
    clean = load("policies", write(tmp_path / "rows.jsonl", *rows))
    lines = "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    for text in (lines, json.dumps(rows, indent=2)):
        (tmp_path / "saved.json").write_bytes(text.encode(encoding))
        assert digest(load("policies", tmp_path / "saved.json")) == digest(clean)


def test_exported_rows_read_back_the_same(tmp_path):
    chat = CASE | {
        "case": [{"role": "user", "content": "Hi"}],
        "facts": {"member": True},
        "as_of": "2026-01-02",
    }
    rows = load("policies", write(tmp_path / "rows.jsonl", CASE | {"style": "faq"}, chat))
    assert load("policies", write(tmp_path / "again.jsonl", *map(record, rows))) == rows
    assert rows[1].situation == "user: Hi\nmember: True\nToday is 2026-01-02."


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (json.dumps({"source": "x", "case": "y", "expected": "confirmed"}), "`answer` is missing"),
        (json.dumps(CASE | {"source": " "}), "`source` is empty"),
        (json.dumps(CASE | {"expected": "yes"}), "`expected` is 'yes': input should be 'confirmed', "),
        ('{"source": ', "this is not JSON"),
        ("3", "this is not an object"),
        ('{"a":' * 100_000, "this JSON is too deep"),
    ],
    ids=range(6),
)
def test_a_bad_row_is_named_with_the_expected_fields(tmp_path, line, problem):
    (tmp_path / "rows.jsonl").write_text(f"{json.dumps(CASE)}\n\n{line}\n")
    with pytest.raises(InputError) as refusal:
        load("policies", tmp_path / "rows.jsonl")
    assert f"rows.jsonl, line 3: {problem}" in str(refusal.value)
    assert str(refusal.value).endswith("Expected the fields: source, case, answer, expected")


def test_own_rows_may_be_a_spreadsheets_export(tmp_path):
    lines = ["Audit", "Policy ID;Source;Case;Answer;Expected;Tags", ";It is £5.;;Yes.;Confirmed;a, b"]
    (tmp_path / "rows.csv").write_text("\r\n".join(lines), "utf-8-sig")
    [row] = load("policies", tmp_path / "rows.csv")
    assert (row.source, row.case, row.expected, row.tags) == ("It is £5.", "", "confirmed", ("a", "b"))


def test_a_repeated_id_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2: an earlier row has the id 'a' too"):
        load("policies", write(tmp_path / "rows.jsonl", CASE | {"id": "a"}, CASE | {"id": "a"}))


@pytest.mark.parametrize("name", [*READ, *BUILT])
@pytest.mark.parametrize("content", [b"", b"\x89PNG\xff\0", b'{"a": 1}\n', b"[[1]]", b"a,b\n1,2\n", None])
def test_every_set_refuses_a_file_of_another_kind(tmp_path, name, content):
    path = tmp_path / "data"
    path.mkdir() if content is None else path.write_bytes(content)
    with pytest.raises(InputError) as refusal:
        load(name, path)
    assert str(tmp_path) in str(refusal.value)


def test_or_sharc_keeps_the_gold_evidence_out(tmp_path):
    turn = {"follow_up_question": "Are you 18?", "follow_up_answer": "No"}
    base = {"gold_snippet_id": "4", "question": "Can I vote?", "history": [], "evidence": [turn]}
    write(tmp_path / "id2snippet.json", {"4": "Adults may vote."})
    write(
        tmp_path / "open_retrieval_sharc_dev.json",
        base | {"utterance_id": "a", "scenario": "I live here.", "answer": "Are you an adult?"},
        base | {"utterance_id": "b", "scenario": "", "answer": "No", "history": [turn]},
    )
    assert [
        (row.source, row.case, row.answer, row.expected, row.tags) for row in load("or_sharc", tmp_path)
    ] == [
        ("Adults may vote.", "I live here.\nCan I vote?", "Yes.", "undecided", ("scenario_only",)),
        ("Adults may vote.", "Are you 18? No.\nCan I vote?", "Yes.", "defeated", ("history",)),
    ]


def test_a_conditional_answer_is_undecided_and_a_span_is_left_out(tmp_path):
    base = {"url": "u", "scenario": "S.", "question": "Q?", "evidences": ["<p>If:</p>", "<li>A &amp; B</li>"]}
    answers = ([["yes", []]], [["no", []]], [["yes", ["<li>A</li>"]]], [["£5", []]], [])
    write(tmp_path / "train.json", [base | {"id": n, "answers": each} for n, each in enumerate(answers)])
    rows = load("conditionalqa", tmp_path)
    assert [row.expected for row in rows] == ["confirmed", "defeated", "undecided"]
    assert rows[0].source == "If:\n\n- A & B"


def test_both_layouts_of_ragtruth_give_the_same_rows(tmp_path):
    source = {"question": "why", "passages": "passage 1:Because."}
    responses = [{"response": "So.", "labels": []}, {"response": "No.", "labels": [{"text": "No"}]}]
    grouped = write(tmp_path / "qa.jsonl", {"source_id": 9, "source": source, "responses": responses})
    write(tmp_path / "source_info.jsonl", {"source_id": "9", "source_info": source})
    lone = (each | {"id": n, "source_id": "9", "split": "test"} for n, each in enumerate(responses))
    write(tmp_path / "response.jsonl", *lone)
    for path in (grouped, tmp_path):
        assert [(r.source_id, r.source, r.case, r.answer, r.expected) for r in load("ragtruth", path)] == [
            ("9", "passage 1:Because.", "why", "So.", "confirmed"),
            ("9", "passage 1:Because.", "why", "No.", "not_confirmed"),
        ]


def test_nli4ct_is_read_zipped_or_unpacked(tmp_path):
    row = {"Section_id": "Eligibility", "Primary_id": "A", "Secondary_id": "B", "Statement": "S"}
    with zipfile.ZipFile(tmp_path / "training_data.zip", "w") as archive:
        archive.writestr("dev.json", json.dumps({"x": row | {"Label": "Contradiction"}}))
        for trial in "AB":
            archive.writestr(
                f"CT json/{trial}.json", json.dumps({"Eligibility": ["Criteria:", f"  {trial}"]})
            )
        archive.extractall(tmp_path / "unpacked")
    [zipped] = load("nli4ct", tmp_path)
    assert [zipped] == load("nli4ct", tmp_path / "unpacked")
    assert zipped.source.endswith("- A\n\n# Secondary trial: Eligibility\n\nCriteria:\n- B")
    assert zipped.expected == "not_confirmed"


def test_sara_gives_the_section_that_a_question_cites(tmp_path):
    (tmp_path / "statutes.txt").write_text("Section 1. One\nText.\nSection 15. Two\nMore.\n")
    (tmp_path / "train.tsv").write_text(
        '"A" is wed.\tSection 15(a) applies.\tEntailment\nB.\tHow much?\t$0\n'
    )
    [row] = load("sara", tmp_path)
    assert (row.source, row.case, row.expected) == ("Section 15. Two\nMore.", '"A" is wed.', "confirmed")


def test_proofwriter_checks_the_statement_alone(tmp_path):
    problem = {
        "id": "T-1_Q2",
        "context": "Al is big.",
        "question": "Is the following statement true, false, or unknown? Al is not big.",
        "options": ["A) True", "B) False", "C) Unknown"],
        "answer": "B",
    }
    [row] = load("proofwriter", write(tmp_path / "dev.json", [problem]))
    assert (row.source_id, row.answer, row.expected) == ("T-1", "Al is not big.", "defeated")


def test_a_board_game_is_cut_into_rules_facts_and_question(tmp_path):
    text = (
        "The state of the game is as follows. Al hops. And the rules of the game are as follows. Rule1: R. "
        "A rule is only applicable if so. What is the truth value of the statement,  does Al win? Answer."
    )
    [row] = load(
        "boardgameqa", write(tmp_path / "task.json", {"examples": [{"input": text, "target": "unknown"}]})
    )
    assert (row.source, row.case, row.expected) == ("Rule1: R.", "Al hops.\nDoes Al win?", "undecided")


@pytest.mark.parametrize(
    ("name", "path", "rows"),
    [
        ("policies", "cases/policies.jsonl", 180),
        ("or_sharc", "data/or_sharc", 1105),
        ("conditionalqa", "data/conditionalqa", 1205),
        ("ragtruth", "data/ragtruth", 411),
        ("ragtruth", "data/ragtruth/ragtruth_summary.jsonl", 450),
        ("nli4ct", "data/nli4ct", 200),
        ("sara", "data/sara", 176),
        ("proofwriter", "data/proofwriter", 600),
        ("boardgameqa", "data/bbeh_boardgame_qa", 100),
    ],
)
def test_the_published_files_are_read(shared, name, path, rows):
    loaded = load(name, shared / path)
    assert len(loaded) == len({row.id for row in loaded}) == rows
    assert all(row.source.strip() and row.answer.strip() for row in loaded)


def test_a_table_with_no_answer_column_names_the_expected_fields(tmp_path):
    (tmp_path / "rows.csv").write_text("Text,Reply\nHi,No", "utf-8")
    with pytest.raises(InputError, match=r"no `answer` column\. Expected the fields: source, case, answer"):
        load("policies", tmp_path / "rows.csv")
