import pytest

from rebut.evaluation.baselines import WholeTextNli
from rebut.evaluation.rows import Label, Row


def row(answer, case="", question=""):
    return Row("1", "1", "The source.", case, answer, Label.CONFIRMED, question=question)


def test_a_bare_yes_is_judged_with_its_question(nli):
    prediction = WholeTextNli().predict(row("Yes.", "I am 30.\nMay I?", "May I?"))
    assert nli.pairs == [("The source.\n\nI am 30.", "May I? Yes.")]
    assert (prediction.verdict, prediction.defeat_probability) == ("confirmed", pytest.approx(0.2))


def test_a_long_answer_is_judged_whole_and_its_worst_part_decides(nli):
    answer = "It is so, they say. " * 200 + "It is never so."
    assert WholeTextNli().predict(row(answer)).verdict == "defeated"
    assert " ".join(part for _, part in nli.pairs) == answer
    assert all(nli.count(part) <= 256 and part.endswith(".") for _, part in nli.pairs)
