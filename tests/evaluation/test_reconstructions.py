import os
import subprocess
import sys
from collections import Counter

import pytest

from benchmarks.tables import answer_only_accuracy
from rebut.evaluation.datasets import load
from rebut.evaluation.datasets.injection import incompatible
from rebut.evaluation.datasets.pairs import Pair, balanced, words
from rebut.evaluation.rows import digest

FOLDERS = {"truthful_halluc": "data/truthfulqa", "med_halluc": "data", "esnli_halluc": "data/esnli"}


@pytest.mark.parametrize(
    ("statement", "variants"),
    [
        ("It is a safe drug.", ["It is an unsafe drug.", "It is not a safe drug."]),
        ("The dose was not higher.", ["The dose was higher."]),
        ("Some birds are black.", []),
        ("It may be higher.", []),
        ("Nothing is lost.", []),
    ],
)
def test_an_injected_answer_cannot_be_true_with_the_right_one(statement, variants):
    assert list(incompatible(statement)) == variants


def test_a_word_is_as_common_in_right_answers_as_in_wrong_ones():
    def pairs(count, right, wrong):
        return [Pair(f"{right}{n}", f"{right}{n}", "Source.", "Q?", right, wrong) for n in range(count)]

    rows = list(balanced(pairs(90, "Up.", "Down.") + pairs(10, "Down.", "Up."), 20, seed=1))
    assert set(Counter((row.answer, row.expected) for row in rows).values()) == {10}


@pytest.mark.parametrize("name", FOLDERS)
@pytest.mark.parametrize("seed", [0, 1])
def test_only_the_answer_and_source_together_give_the_label(shared, name, seed):
    rows = load(name, shared / FOLDERS[name], seed)
    assert Counter(row.expected for row in rows) == {"confirmed": 500, "not_confirmed": 500}
    assert len({row.id for row in rows}) == 1000
    given = {
        label: Counter((r.source, r.case) for r in rows if r.expected == label)
        for label in ("confirmed", "not_confirmed")
    }
    assert given["confirmed"] == given["not_confirmed"]
    assert not any(" ".join(words(row.answer)) in " ".join(words(row.source)) for row in rows)
    assert answer_only_accuracy(rows) < 0.6


def test_the_seed_alone_fixes_the_set(shared):
    folder = shared / FOLDERS["truthful_halluc"]
    script = (
        "import sys, pathlib; from rebut.evaluation import datasets, rows;"
        "print(rows.digest(datasets.load('truthful_halluc', pathlib.Path(sys.argv[1]), 3)))"
    )
    elsewhere = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", script, folder], env=elsewhere, text=True)
    same, other = (digest(load("truthful_halluc", folder, seed)) for seed in (3, 4))
    assert printed.strip() == same != other
