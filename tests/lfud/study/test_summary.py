import json
from pathlib import Path

import numpy as np
import pytest

from rebut.lfud.study.config import Ablations
from rebut.lfud.study.downstream import Question
from rebut.lfud.study.plan import Run
from rebut.lfud.study.results import Reply, Result
from rebut.lfud.study.summary import Marked, Summary, resampled, tables_of
from rebut.lfud.study.tables import markdown
from rebut.lfud.training.settings import Settings
from rebut.lfud.training.stored import read_stored

TEST = [Question(str(n), "?", "AAAB"[n % 4], str(n), "AB") for n in range(100)]


def marked(arm, seed, right):
    replies = [Reply(id=each.id, text="A") for each in TEST]
    result = Result(
        model="m", dataset="folio", arm=arm, seed=seed, examples=5, losses=(), seconds=1, replies=replies
    )
    return Marked(Run("m", "folio", arm, seed, Settings(), (), TEST), result, [n < right for n in range(100)])


def width(right, groups):
    low, high = np.percentile(resampled(np.array(right, dtype=float), groups)[1:], (2.5, 97.5))
    return high - low


def test_an_interval_is_the_binomial_one_and_widens_with_shared_passages_and_with_seeds_that_differ():
    half, alone = [n < 200 for n in range(400)], [str(n) for n in range(400)]
    assert width([half], alone) == pytest.approx(2 * 1.96 * 0.025, rel=0.1)
    assert width([half], [str(n // 4) for n in range(400)]) == pytest.approx(2 * 1.96 * 0.05, rel=0.1)
    assert width([[n < most for n in range(400)] for most in (100, 200, 300)], alone) > 0.3


def test_a_gain_is_paired_and_an_unfinished_arm_is_not_shown():
    scores = {"Origin": (40, 60), "Origin+LOGIC": (50, 50), "Origin+LFUD": (50, 70)}
    every = [marked(arm, seed, right) for arm, each in scores.items() for seed, right in enumerate(each)]
    (table,) = tables_of([each.run for each in every], every[:3] + every[4:], Ablations())
    origin, lfud = table.rows
    assert (origin.accuracy.value, origin.gain, lfud.by_seed, table.majority) == (0.5, None, (0.5, 0.7), 0.75)
    assert lfud.accuracy.interval[0] < origin.accuracy.value
    assert 0 < lfud.gain.interval[0] < lfud.gain.value == 0.1
    text = markdown(Summary(runs=6, finished=5, scored=5, seconds=5, notes=(), tables=[table]))
    assert "5 of 6 runs are scored" in text
    assert "| +10.0 (+" in text


@pytest.mark.parametrize(("model", "name"), [(Summary, "study"), (Result, "study-run")])
def test_each_format_has_its_schema_and_its_sample_still_loads(model, name):
    schema = Path(__file__).parents[3] / "docs" / f"{name}.schema.json"
    assert json.loads(schema.read_text()) == model.model_json_schema()
    assert read_stored(model, Path(__file__).with_name(f"{name}.json")).format == f"rebut-{name}/1"
