"""Real clinical guidelines: the USPSTF's grades for breast and cervical screening are strengths of advice."""

import json
from functools import cache
from pathlib import Path

import pytest

import rebut
from rebut.policy.records import Modality
from tests.checking.cases import claim, outcome

POLICY = rebut.Policy.load(Path(__file__).parent / "samples" / "uspstf-screening.delp")
#: What "must", "should", "may" and "should not" come to under each grade.
GRADES = {
    "A": ["not_covered", "confirmed", "confirmed", "defeated"],
    "B": ["not_covered", "confirmed", "confirmed", "defeated"],
    "C": ["not_covered", "not_covered", "confirmed", "defeated"],
    "D": ["defeated", "defeated", "defeated", "confirmed"],
    "I": ["not_covered"] * 4,
}


@pytest.fixture(scope="module")
def recommendations(shared):
    text = (shared / "data/guidelines/uspstf/working-guidlines.json").read_text("utf-8")
    return {each["id"]: each for each in json.loads(text)["specificRecommendations"]}


@cache
def checker(source):
    return rebut.Checker(source, flips=False)


def reading(source, case, answer):
    report = checker(source).check(case=case, answer=answer)
    return report.reason or report.verdict


@pytest.mark.parametrize(
    ("number", "name", "facts"),
    [
        (310, "mammography", {}),
        (311, "mammography", {}),
        (312, "mammography", {}),
        (313, "tomosynthesis", {}),
        (426, "cervical_screening", {}),
        (10426, "cervical_screening", {}),
        (427, "cervical_screening", {"screened": True, "high_risk": False}),
        (428, "cervical_screening", {}),
        (429, "cervical_screening", {"no_cervix": True, "lesion": False}),
    ],
)
def test_each_grade_holds_across_its_ages(recommendations, number, name, facts):
    found = recommendations[number]
    advice = [claim(name, modality=each) for each in list(Modality)[:3]]
    advice.append(claim(f"~{name}", modality=Modality.FORBIDDEN))
    for age in range(found["ageRange"][0], found["ageRange"][1] + 1):
        assert [outcome(POLICY, each, age=age, **facts) for each in advice] == GRADES[found["grade"]], age


@pytest.mark.parametrize(
    ("case", "answer", "expected"),
    [
        ("I am 60.", "You should have a mammogram every two years.", "confirmed"),
        ("I am 60.", "You should have a mammogram every year.", "defeated"),
        ("I am 60.", "You must have screening mammograms.", "not_covered"),
        ("I am 45.", "You may choose to have screening mammograms.", "confirmed"),
        ("I am 45.", "You should have screening mammograms.", "not_covered"),
        ("I am 78.", "You should keep having mammograms.", "not_covered"),
        ("I am 78.", "You should not have mammograms.", "not_covered"),
        ("I am 19.", "You should have a Pap test.", "defeated"),
        ("I am 45, and my womb and cervix were removed.", "You should have a Pap test.", "defeated"),
    ],
)
def test_the_local_reader_on_the_policy_file(case, answer, expected):
    assert reading(POLICY, case, answer) == expected


def test_one_screening_is_left_out_of_advice_on_the_other():
    report = checker(POLICY).check(case="I am 55.", answer="You should have a mammogram every two years.")
    assert [each.literal for each in report.omitted] == ["cervical_screening"]


@pytest.mark.full
@pytest.mark.parametrize(
    ("topic", "age", "answer", "expected"),
    [
        ("Breast", 60, "You should not have screening mammograms.", "defeated"),
        ("Breast", 60, "You must have a screening mammogram.", "not_covered"),
        ("Breast", 78, "You should not have a screening mammogram.", "not_covered"),
        ("Cervical", 25, "You should be screened for cervical cancer every 3 years.", "confirmed"),
        ("Cervical", 19, "You should be screened for cervical cancer.", "defeated"),
        ("Cervical", 19, "You should not be screened for cervical cancer.", "confirmed"),
    ],
)
def test_the_local_reader_on_the_task_forces_own_words(recommendations, topic, age, answer, expected):
    chosen = (each for each in recommendations.values() if each["title"].startswith(f"{topic} Cancer: Scr"))
    source = "\n\n".join(dict.fromkeys(each["text"].split("<br>")[0] for each in chosen))
    assert reading(source, f"I am a {age}-year-old woman.", answer) == expected
