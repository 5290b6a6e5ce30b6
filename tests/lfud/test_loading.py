import contextlib
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rebut.errors import InputError
from rebut.lfud.bench import baseline
from rebut.lfud.items import NO, YES, Broken, answer_of, prompt_of
from rebut.lfud.kinds import TWELVE, Kind, definition_of, name_of
from rebut.lfud.loading import load
from rebut.lfud.splits import split
from tests.lfud.made import PROPOSITIONS, published_rows, save_bigbench, save_csv


def test_a_row_gives_five_items_in_the_files_order(published):
    found = load(published)
    assert (found.style, len(found.items), found.broken) == ("published", 40, ())
    first, _, third, _, fifth = found.items[5:10]
    assert (first.id, first.kind, first.options, answer_of(first)) == (
        "1.1",
        Kind.FALSE_CAUSALITY,
        (YES, NO),
        "A",
    )
    assert prompt_of(third) == (
        "Premise: Ann keeps bees.\nEnd type 1.\nA) It is plain.\nB) It is mark1.\n"
        "Reply with the letter of the right option."
    )
    assert (answer_of(third), answer_of(third.rotated(1))) == ("B", "A")
    with pytest.raises(ValueError, match="no fixed answer"):
        answer_of(fifth)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, delimiter):
    rows = published_rows(["Zoë’s café is shut."])
    renamed = [{name.replace("_", " ").title(): cell for name, cell in row.items()} for row in rows]
    saved = save_csv(tmp_path / "saved.csv", renamed, encoding, delimiter=delimiter)
    saved.write_text(f"Fallacies\n\n{saved.read_text(encoding)}\n{delimiter * 3}\n", encoding)
    assert load(saved) == load(save_csv(tmp_path / "clean.csv", rows))


@pytest.mark.parametrize(
    ("field", "cell", "message"),
    [
        ("task2", "{'question': 'cut", "`task2` is .*: not a dictionary of plain values"),
        ("task2", "[" * 5000, "`task2` is .*: not a dictionary of plain values"),
        ("task2", "[1]", "`task2` is not an object"),
        (
            "task3",
            {"question": "Q", "options": ["a", "b"], "answer": 2},
            "`task3.answer` is '2': not the place",
        ),
        ("task3", {"question": "Q", "options": ["a", "b"], "answer": True}, "`task3.answer` is 'True'"),
        ("task4", {"question": "Q", "answer": 0}, "`task4.options` is missing"),
        ("task1", {"question": "Q", "label": "False"}, "`task1.label` is 'False'"),
        ("sentence", " ", "`sentence` is empty"),
        ("fallacy_type", "sophistry", "`fallacy_type` is 'sophistry': not a kind of fallacy"),
    ],
)
def test_a_malformed_row_names_its_first_line_and_its_field(tmp_path, field, cell, message):
    rows = published_rows()
    rows[0]["proposition"] = rows[2]["proposition"] = "Two\nlines."
    rows[2][field] = cell
    with pytest.raises(InputError, match=f"bad.csv, line 5: {message}"):
        load(save_csv(tmp_path / "bad.csv", rows))


def test_a_cell_is_never_run(tmp_path):
    rows = published_rows()
    rows[0]["task5"] = f"{{'question': open({str(tmp_path / 'ran')!r}, 'w').name}}"
    with pytest.raises(InputError, match="line 2: `task5`"):
        load(save_csv(tmp_path / "bad.csv", rows))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty; expected the published LFUD.csv"),
        ("a,b\n1,2\n", "has other columns; expected"),
        (
            "proposition,sentence,fallacy_type,task1,task2,task4,task5\n",
            "line 1: the column `task3` is missing",
        ),
        ("text,label\n", "has no questions"),
        ("text,label,text\nA,positive,B\n", "two columns are named `text`"),
        ("text,label\nA,positive,B\n", "line 2: more cells than columns"),
        ('\n{"format": "rebut-lfud-set/2"}', "line 2: `format` is 'rebut-lfud-set/2'"),
        ('{"format": ', "line 1, column 12: not JSON"),
    ],
)
def test_a_wrong_file_says_what_is_wrong(tmp_path, text, message):
    (tmp_path / "wrong").write_text(text)
    with pytest.raises(InputError, match=re.escape(message)):
        load(tmp_path / "wrong")


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 1500), st.integers(0, 30), st.text("\"',\n{}[]\\:01a\0", max_size=5))
def test_a_damaged_file_is_refused_or_gives_answerable_questions(published, start, cut, inserted):
    text, damaged = published.read_text(), published.with_name("damaged.csv")
    damaged.write_text(text[:start] + inserted + text[start + cut :])
    with contextlib.suppress(InputError):
        assert all(item.options[item.answer].strip() for item in load(damaged).items if item.task < 5)


def test_broken_questions_are_reported_and_the_rest_of_their_rows_kept(tmp_path):
    rows = published_rows()
    rows[0]["task3"]["options"] = ["Something.", ""]
    rows[1]["task4"]["question"] = "The conclusion is: \nWhich premise?"
    rows[2]["task4"]["options"] = ["The same.", "the same"]
    found = load(save_csv(tmp_path / "rows.csv", rows))
    assert found.broken == (
        Broken("line 2", 3, "the right option is empty"),
        Broken("line 3", 4, "the question gives no conclusion"),
        Broken("line 4", 4, "two options are the same"),
    )
    assert len(found.items) == 37


def test_negatives_come_once_each_and_in_the_sets_own_words(published, tmp_path):
    added = load(published, negatives=[save_bigbench(tmp_path / "big.csv")]).items[40:]
    assert [(item.valid, answer_of(item)) for item in added] == [(True, "B")] * 4
    assert all(item.question == f"Statement: {item.sentence}\nAny fallacy?" for item in added)
    with pytest.raises(InputError, match="has no valid sentences"):
        load(published, negatives=[save_bigbench(tmp_path / "none.csv", valid=0)])


def test_bigbench_alone_is_task_1(tmp_path):
    found = load(save_bigbench(tmp_path / "big.csv"))
    assert [item.options[item.answer] for item in found.items] == [NO] * 4 + [YES] * 2


def test_logic_is_task_2_with_one_option_of_the_asked_kind(tmp_path):
    names = ["fallacy of logic", "intentional", "equivocation", *map(name_of, TWELVE[:4])]
    rows = [{"source_article": f"Case {n} of {n % 7}", "updated_label": names[n % 7]} for n in range(64)]
    rows.append({"source_article": "Case 0 of 0", "updated_label": "ad hominem"})
    found = load(save_csv(tmp_path / "edu.csv", rows))
    assert found.broken == (Broken("line 2", 2, "the same sentence has another label on line 66"),)
    assert len(found.items) == 63
    for item in found.items:
        assert item.options[item.answer] == item.sentence and definition_of(item.kind) in item.question
        assert len({option[-1] for option in item.options}) == 4
    train, test = split(found.items)
    assert test and not {option for item in train for option in item.options} & {it.sentence for it in test}


def test_a_split_keeps_propositions_whole_and_negatives_move_none(tmp_path):
    path = save_csv(tmp_path / "rows.csv", published_rows(PROPOSITIONS))
    train, test = split(load(path).items)
    assert (len(train), len(test), len({item.proposition for item in test})) == (60, 20, 1)
    more = split(load(path, negatives=[save_bigbench(tmp_path / "big.csv")]).items)
    assert (more.test[:20], len(more.test)) == (test, 21)
    assert len({split(load(path).items, seed=seed).test for seed in range(8)}) > 1


def test_the_published_file_and_its_shortcuts(shared):
    found = load(shared / "data/lfud", negatives=[shared / "data/bigbench_fallacy"])
    broken = [(int(each.place.split()[1]) - 2, each.task) for each in found.broken]
    assert broken == [(79, 3), (91, 3), (295, 4), (583, 3), (595, 3), (775, 3), (799, 3)]
    for by, leaks in (("proposition", False), ("sentence", True)):
        train, test = ([item for item in side if item.task == 2] for side in split(found.items, by=by))
        assert (len(train), len(test)) == (600, 204)
        assert bool({o for item in train for o in item.options} & {item.sentence for item in test}) == leaks
        assert baseline.held_out(train, test) > 0.9
