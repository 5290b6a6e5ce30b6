import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference
from sklearn.calibration import calibration_curve

from rebut.checking.report import Verdict
from rebut.evaluation.metrics import gain, score
from rebut.evaluation.rows import Label, Row
from rebut.evaluation.systems import Prediction

THREE = ["confirmed", "defeated", "undecided"]


def scored(*rows):
    return [
        (Row(str(n), str(source), "", "", "", Label(expected)), Prediction(Verdict(verdict), probability))
        for n, (source, expected, verdict, probability) in enumerate(rows)
    ]


def rows_of(labels):
    # No probability lies on a bin's edge, where the two libraries round differently.
    probabilities = st.integers(0, 99).map(lambda n: (n + 0.5) / 100)
    row = st.tuples(st.just(0), st.sampled_from(labels), st.sampled_from(THREE), probabilities)
    return st.lists(row, min_size=1, max_size=30)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("labels", [THREE, ["confirmed", "not_confirmed"]])
@settings(max_examples=40)
@given(data=st.data())
def test_metrics_equal_scikit_learns(labels, data):
    rows, two_way = data.draw(rows_of(labels)), len(labels) == 2
    scores = score(scored(*rows), two_way=two_way)
    _, expected, verdicts, probabilities = map(np.array, zip(*rows, strict=True))
    predicted = np.where(verdicts == "confirmed", "confirmed", "not_confirmed") if two_way else verdicts
    wrong, known = np.isin(expected, ["defeated", "not_confirmed"]), expected != "undecided"
    should, did = expected == "confirmed", verdicts == "confirmed"
    wanted = {
        "accuracy": reference.accuracy_score(expected, predicted),
        "balanced_accuracy": reference.balanced_accuracy_score(expected, predicted),
        "macro_f1": reference.f1_score(expected, predicted, average="macro"),
        "true_confirm_rate": reference.recall_score(should, did, zero_division=np.nan),
        "false_confirm_rate": reference.recall_score(~should, did, zero_division=np.nan),
        "hallucination_f1": reference.f1_score(wrong, probabilities > 0.5, zero_division=np.nan),
        "brier_score": reference.brier_score_loss(wrong[known], probabilities[known])
        if known.any()
        else np.nan,
    }
    for name, value in wanted.items():
        assert scores.metrics[name] == (None if np.isnan(value) else pytest.approx(value)), name
    table = reference.confusion_matrix(expected, verdicts, labels=list(Label))
    assert scores.confusion == {
        label: dict(zip(THREE, counts, strict=False))
        for label, counts in zip(Label, table, strict=True)
        if counts.any()
    }
    if known.any():
        shares, means = calibration_curve(wrong[known], probabilities[known], n_bins=10)
        assert [each.wrong for each in scores.calibration] == pytest.approx(shares)
        assert [each.defeat_probability for each in scores.calibration] == pytest.approx(means)
        error = np.average(abs(shares - means), weights=[each.rows for each in scores.calibration])
        assert scores.metrics["calibration_error"] == pytest.approx(error)


def test_one_half_is_not_flagged_and_one_is_in_the_last_bin():
    scores = score(scored((0, "defeated", "undecided", 0.5), (0, "defeated", "defeated", 1.0)), two_way=False)
    assert scores.metrics["hallucination_f1"] == pytest.approx(2 / 3)
    assert [each.defeat_probability for each in scores.calibration] == [0.5, 1.0]
    assert scores.intervals["accuracy"] is None


def test_intervals_count_sources_not_rows():
    def interval(source_of):
        rows = [(source_of(n), "confirmed", THREE[n % 2], 0.5) for n in range(400)]
        return score(scored(*rows), two_way=False).intervals["accuracy"]

    assert interval(lambda n: n) == pytest.approx((0.451, 0.549), abs=0.01)  # 0.5 ± 1.96 √(0.25 / 400)
    assert interval(lambda n: n % 16) == pytest.approx((0.25, 0.75), abs=0.01)


def test_a_gain_is_paired():
    """Sources differ a lot, but each gains one row in four."""
    before, after = (
        scored(*((s, "confirmed", THREE[n >= s % 4 + more], 0.5) for s in range(8) for n in range(4)))
        for more in (0, 1)
    )
    found = gain(before, after, "accuracy")
    assert (found.value, found.interval) == (0.25, (0.25, 0.25))
