import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.errors import InputError
from rebut.lfud.study import downstream
from rebut.lfud.study.additions import chat_examples
from rebut.lfud.study.config import Config, Downstream, read_config
from rebut.lfud.study.plan import Planner
from tests.lfud.training.tiny import write_data, write_lines

ROOT = Path(__file__).parents[3]
CONFIG = Path(__file__).with_name("study.toml").read_text()
FOUR = ["w", "x", "y\nE) z", "z"]


def plan(folder, text=CONFIG, fitting=lambda _, examples, __: examples, say=print):
    (folder / "study.toml").write_text(text)
    return Planner(read_config(folder / "study.toml"), write_data(folder), say).runs(fitting)


def ids(run, start=""):
    return {each.id for each in run.examples if each.id.startswith(start)}


def test_each_arm_has_the_examples_that_its_name_says(tmp_path):
    runs = {run.arm: run for run in plan(tmp_path) if run.seed == 0}
    origin = ids(runs["Origin"])
    added = {arm: ids(run) - origin for arm, run in runs.items()}
    assert all(ids(run, "folio") == origin for run in runs.values() if run.dataset == "folio")
    assert len(origin) == 4
    assert len(added["Origin+LFUD"]) == len(ids(runs["Origin+LOGIC"], "logic")) == 12
    assert len(added["25% of LFUD"]) == 3
    assert added["25% of LFUD"] < added["Origin+LFUD"]
    assert added["without task 1"] == {each for each in added["Origin+LFUD"] if not each.endswith(".1")}
    gone = added["Origin+LFUD"] - added["without false dilemma"]
    assert {int(each.partition(".")[0]) % 12 for each in gone} == {7}
    kinds = Counter(each[:4] if each.startswith("chat") else each[-1] for each in added["Fine-tuned"])
    assert kinds == {"1": 1, "2": 1, "3": 1, "4": 1, "chat": 4}
    assert not runs["Original"].examples


def test_nothing_that_is_tested_is_trained_on(tmp_path):
    for run in plan(tmp_path):
        trained = " ".join(each.prompt for each in run.examples)
        subjects = {
            each.answer.partition(",")[0] if not each.letters else each.prompt[:18] for each in run.test
        }
        assert not any(subject in trained for subject in subjects)


def test_the_two_arms_stay_the_same_size_when_few_examples_fit(tmp_path):
    def fitting(_, examples, what):
        return examples[:5] if "LOGIC" in what else examples

    said = []
    runs = plan(tmp_path, CONFIG.partition("[ablations]")[0], fitting, said.append)
    assert {len(run.examples) for run in runs if "+" in run.arm} == {4 + 5}
    assert "LOGIC has only 5 examples, so the LFUD arm adds as many, not 12" in said


def test_an_ablation_that_changes_nothing_says_so(tmp_path):
    said = []
    plan(tmp_path, CONFIG.replace("false dilemma", "equivocation"), say=said.append)
    assert said == ["warning: for some seed, `without equivocation` leaves out none of the 12 LFUD examples"]


def test_a_run_s_name_changes_only_with_what_it_depends_on(tmp_path):
    before = plan(tmp_path)

    def kept(old, new):
        names = {run.name for run in plan(tmp_path, CONFIG.replace(old, new))}
        return {run.arm for run in before if run.name in names}

    assert kept("seeds = [0]", "seeds = [0, 1]") == {run.arm for run in before}
    assert kept("limit = 12", "limit = 16") == {"Origin", "Original", "Fine-tuned"}
    assert kept("1e-2", "1e-3") == {"Original"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("learning_rate", "learning_rat", "`training.learning_rat` is not a known field"),
        ("seeds = [0]", "seeds = [0, 0]", "`seeds` is .0, 0.: a value is there twice"),
        ("seeds = [0]", "seeds = 0 0", r"not TOML: .*line 3"),
        ("[25]", "[0.25]", "`ablations.percents.0` is 0.25"),
        ("false dilemma", "hunch", "`ablations.without_types`.*not a kind of fallacy"),
        ("datasets.folio", "datasets.foli", "'folio', 'taxinli', 'logiqa2' or 'reclor'"),
        ('[logic]\ndata = ["logic.csv"]', "", "`logic` is missing"),
        ('["logic.csv"]', '["LFUD.csv"]', "not one of LOGIC's files"),
        ("[ablations]", '[ablations]\nmodels = ["other"]', "`ablations.models` has other"),
        ("per_task = 1", "per_task = 9", "has 10 usable conversations, and transfer needs 36"),
        ("config/1", "config/2", "`format`"),
        ("folio.jsonl", "gone.jsonl", "gone.jsonl"),
        ("train_limit", 'test = "folio.jsonl"\ntrain_limit', "none is left to train on"),
    ],
)
def test_a_bad_config_names_its_fault(tmp_path, old, new, message):
    assert old in CONFIG
    with pytest.raises(InputError, match=message):
        plan(tmp_path, CONFIG.replace(old, new))


@pytest.mark.parametrize(
    ("name", "text", "right"),
    [
        (
            "folio",
            json.dumps({"premises": ["P.", "Q."], "conclusion": "C.", "label": "Uncertain"}),
            "C) Unknown",
        ),
        ("folio", json.dumps({"premises": "P.\nQ.", "conclusion": "C.", "label": False}), "B) False"),
        ("taxinli", 'prem\thyp\tlabel\n"Open quote\tH\tcontradiction\n', "B) contradiction"),
        ("logiqa2", json.dumps({"text": "T", "question": "Q", "options": FOUR, "answer": 2}), "C) y E) z"),
        ("reclor", json.dumps([{"context": "T", "question": "Q", "answers": FOUR, "label": 0}]), "A) w"),
    ],
)
def test_each_set_s_answer_is_the_letter_of_its_right_option(tmp_path, name, text, right):
    (tmp_path / "rows").write_text(text)
    (question,) = downstream.read(name, tmp_path / "rows")
    assert right in question.prompt.split("\n")
    assert question.answer == right[0]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("folio", '\n{"premises": ["P"], "conclusion": "C", "label": "Maybe"}', "line 2: `label` is 'maybe'"),
        ("folio", "", "there are no rows"),
        ("taxinli", "prem\thyp\tlabel\nP\t\tneutral\n", "line 2: `hyp` is empty"),
        (
            "logiqa2",
            json.dumps({"text": "T", "question": "", "options": FOUR, "answer": 4}),
            "line 1: `answer`",
        ),
        (
            "reclor",
            json.dumps([{"context": "T", "question": "Q", "answers": FOUR}]),
            "row 1: `label` is missing",
        ),
    ],
)
def test_a_malformed_row_names_its_line_and_field(tmp_path, name, text, message):
    (tmp_path / "rows").write_text(text)
    with pytest.raises(InputError, match=message):
        downstream.read(name, tmp_path / "rows")


CELLS = st.none() | st.booleans() | st.integers(-1, 5) | st.sampled_from(["", "True", "x", FOUR, []])
FIELDS = ["premises", "conclusion", "label", "text", "question", "options", "answer", "context", "answers"]


@given(st.sampled_from(["folio", "logiqa2", "reclor"]), st.fixed_dictionaries(dict.fromkeys(FIELDS, CELLS)))
def test_any_row_is_read_or_refused(tmp_path_factory, name, row):
    write_lines(path := tmp_path_factory.getbasetemp() / "any.jsonl", [row])
    try:
        (question,) = downstream.read(name, path)
    except InputError as error:
        assert "line 1: `" in str(error)
    else:
        assert question.answer in question.letters


def test_a_chat_gives_its_first_exchange_from_json_or_parquet(tmp_path):
    import pyarrow.parquet

    def chat(*turns):
        return {"messages": [dict(zip(("role", "content"), each.split(":"), strict=True)) for each in turns]}

    rows = [chat("system:s", "user:a", "assistant:b", "user:c", "assistant:d"), chat("user:a", "assistant: ")]
    write_lines(tmp_path / "chat.jsonl", rows)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "chat.parquet")
    for name in ("chat.jsonl", "chat.parquet"):
        assert [(each.prompt, each.answer) for each in chat_examples(tmp_path / name)] == [("a", "b")]
    write_lines(tmp_path / "chat.jsonl", [*rows, chat("assistant:b")])
    with pytest.raises(InputError, match="line 3: `messages` must open with a user's turn"):
        list(chat_examples(tmp_path / "chat.jsonl"))


PUBLISHED = {
    "folio": ("folio/folio-train.jsonl", 1004),
    "taxinli": ("taxinli/taxinli10k.tsv", 5000),
    "logiqa2": ("logiqa2/dev.txt", 1569),
    "reclor": ("reclor/val_origin.json", 100),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_published_files_are_read_whole_and_split_by_passage(shared, name):
    file, rows = PUBLISHED[name]
    found = downstream.parts(name, Downstream(train=file), shared / "data")
    assert len(found.train) + len(found.test) == rows
    assert not {each.group for each in found.train} & {each.group for each in found.test}


def test_the_paper_s_config_plans_all_its_experiments(rebut, shared, tmp_path):
    """Development files stand in for the splits that ../shared lacks."""
    text = (ROOT / "examples" / "study" / "paper.toml").read_text()
    text = "\n".join(
        line for line in text.split("\n") if not line.startswith("test =") and "_test" not in line
    )
    for folder in ("lfud", "logic", "bigbench_fallacy", *PUBLISHED):
        shutil.copytree(shared / "data" / folder, tmp_path / folder, copy_function=shutil.copyfile)
    text = text.replace("train.txt", "dev.txt").replace("reclor/train", "reclor/val_origin")
    chat = [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": "Hello."}]
    write_lines(tmp_path / "chat.jsonl", [{"conversation": chat}] * 240)
    (tmp_path / "paper.toml").write_text(text.replace("lmsys-chat-1m/train.parquet", "chat.jsonl"))
    code, out, _ = rebut("lfud", "study", tmp_path / "paper.toml", "--dry-run", "--json")
    runs = json.loads(out)["runs"]
    assert (code, len(runs)) == (0, 5 * 4 * 3 * 3 + 4 * 3 * (3 + 4 + 12) + 4 * (1 + 3))
    assert {(run["examples"], run["questions"]) for run in runs if run["arm"] == "Fine-tuned"} == {(480, 50)}


def test_the_shipped_configs_load_and_the_schema_is_published():
    assert [read_config(each).seeds for each in (ROOT / "examples" / "study").glob("*.toml")] == [
        [0, 1, 2]
    ] * 2
    assert json.loads((ROOT / "docs" / "study-config.schema.json").read_text()) == Config.model_json_schema()
