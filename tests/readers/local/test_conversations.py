"""The local reader on its real models, with reviewed policies: chats, known facts, duties and totals."""

from functools import cache
from pathlib import Path

import pytest

import rebut
from rebut.checking.verdicts import replay
from rebut.evaluation.datasets import load
from rebut.evaluation.details import is_wholly_right
from rebut.evaluation.systems import Rebut
from rebut.models.nli import NLI
from rebut.readers.local import LocalReader
from rebut.rendering.terminal import as_text

CASES = Path(__file__).parents[3] / "benchmarks/cases/conversations"
PASSAGES = ["Members may borrow a laptop unless they owe a fine.", "The library opens at 9 am."]


@cache
def checker(name):
    return rebut.Checker(CASES / f"development/{name}.delp", flips=False)


def outcome(report):
    return report.reason or report.verdict


@pytest.mark.full
def test_the_development_rows_stay_right():
    rows, system = load("policies", CASES / "development.jsonl"), Rebut(LocalReader(), flips=False)
    misses = [row.id for row in rows if not is_wholly_right(row, system.predict(row).report, False)]
    assert len(misses) <= len(rows) // 20, misses


@pytest.mark.parametrize(
    ("case", "answer", "expected"),
    [
        ("My parcels weigh 1.5, 3 and 4 kg.", "The total is £18.", "confirmed"),
        ("I have four boxes of 3 kg each.", "You'll pay £7.", "defeated"),
        ("I weigh 80 kg. The parcels are 9 kg and 2 kg.", "The total cost is £11.", "confirmed"),
        ("I have two parcels. One weighs 3 kg.", "It costs £7 in all.", "missing_fact"),
        ("I have a lamp and a 3 kg parcel.", "It costs £7 in all.", "missing_fact"),
        ("I have a few parcels, and the heaviest is 3 kg.", "It costs £7 in all.", "missing_fact"),
        ("My parcel is 1 or 3 kg.", "It costs £11 in all.", "missing_fact"),
        ("One parcel is 3 kg. I don't know about the lamp.", "It costs £7 in all.", "missing_fact"),
        ("My parcels are 1 kg and 6 kg.", "The first is £7 and the second is £7.", "defeated"),
        ("One parcel is 2 kg and the other is 7 kg.", "You can drop them in a locker.", "defeated"),
    ],
)
def test_several_items(case, answer, expected):
    report = checker("parcels").check(case=case, answer=answer)
    assert outcome(report) == expected
    assert replay(report) == report


def test_an_item_that_is_named_again_is_counted_once():
    turns = [
        "My parcel is 3 kg.",
        "Anything else?",
        "As I said, my parcel is 3 kg.",
        "And?",
        "Another is 3 kg.",
    ]
    case = [{"role": ("user", "assistant")[at % 2], "content": each} for at, each in enumerate(turns)]
    assert checker("parcels").check(case=case, answer="The total is £14.").verdict == "confirmed"


def test_a_corrected_item_quotes_its_correction():
    case = "I have two parcels, 1 kg and 6 kg. Sorry, the first one is 3 kg."
    report = checker("parcels").check(case=case, answer="The total is £14.")
    assert report.verdict == "confirmed"
    assert "Sorry, the first one is 3 kg." in as_text(report)


def test_two_instructions_in_one_sentence_leave_nothing_out():
    answer = "Rinse your hand and report the spill to the safety officer."
    report = checker("spills").check(case="Acid splashed on my hand.", answer=answer)
    assert (report.verdict, report.omitted) == ("confirmed", ())


def test_a_wrong_total_shows_the_right_one_and_its_arithmetic():
    report = checker("parcels").check(case="My parcels are 1 kg and 6 kg.", answer="That's £14 in all.")
    assert report.claims[0].instead == "Sending the parcels costs £11 in all."
    assert "sum(£4, £7) = £11" in as_text(report)


@pytest.mark.parametrize(
    ("when", "expected"),
    [("14 months ago", "defeated"), ("last week", "confirmed"), ("last year", "missing_fact")],
)
def test_a_rough_date_counts_only_where_its_range_does_not_matter(when, expected):
    case = f"I bought the phone {when}."
    report = checker("warranty").check(case=case, answer="The repair is free.", facts={"today": "2020-03-01"})
    assert outcome(report) == expected


def test_known_facts_decide_an_answer_to_a_bare_question():
    facts = {"notice": 1, "gold": False}
    report = checker("hotel").check(case="What will it cost?", answer="You can cancel for free.", facts=facts)
    assert report.verdict == "defeated"


def test_a_duty_is_found_however_unlike_the_case_it_is_worded():
    report = checker("bones").check(case="I'm 70 and I hardly eat any dairy.", answer="You can take calcium.")
    assert [(each.literal, each.quotes[0].text) for each in report.omitted] == [
        ("scan", "A bone density scan is recommended from the age of 65.")
    ]


@pytest.mark.parametrize(
    ("tail", "expected"), [("", "missing_fact"), (" unless she is pregnant", "confirmed")]
)
def test_an_answer_may_carry_the_exception_that_would_be_asked_about(tail, expected):
    answer = f"You can continue the opioid{tail}."
    assert outcome(checker("opioids").check(case="The morphine eases her pain.", answer=answer)) == expected


@pytest.mark.parametrize(
    ("case", "answer", "expected"),
    [
        ("I'm 68.", "You can have a bone density scan.", "confirmed"),
        ("I'm 68.", "A bone density scan is essential.", "not_covered"),
        ("I eat little dairy.", "Calcium supplements are optional.", "confirmed"),
        ("I eat little dairy.", "You don't have to take a calcium supplement.", "not_covered"),
        ("I start a bisphosphonate soon.", "A dental check is up to you.", "defeated"),
        ("Is there parking?", "I'm not certain. Please ask at the desk.", "abstained"),
    ],
)
def test_strength_of_advice(case, answer, expected):
    assert outcome(checker("bones").check(case=case, answer=answer)) == expected


@pytest.mark.parametrize("source", [PASSAGES, f"Passage 1: {PASSAGES[0]}\n\nPassage 2: {PASSAGES[1]}"])
def test_a_claim_stands_on_the_passage_that_it_cites(source):
    cited = ["(passage 1)", "(passage 2)", "[2]"]
    reports = [
        rebut.check(source, case="I am a member.", answer=f"You may borrow a laptop {n}.") for n in cited
    ]
    assert list(map(outcome, reports)) == ["confirmed", "not_covered", "not_covered"]


def test_a_cited_amount_stands_on_its_passage_too():
    answers = [f"According to passage {number}, a new card costs $5." for number in (3, 1)]
    reports = [checker("library").check(case="I lost my card.", answer=each) for each in answers]
    assert list(map(outcome, reports)) == ["confirmed", "not_covered"]


def test_two_hundred_turns_are_read_whole_and_only_once(monkeypatch):
    topics = ["breakfast", "the pool", "parking", "towels", "the view", "the gym", "the lift"]
    turns = ["My dog weighs 30 lb, and he is no service dog."]
    for number in range(99):
        turns += ["Is there anything else?", f"Tell me about {topics[number % 7]} for guest {number}."]
    turns[100] = "I am a Gold member."

    def check(*more):
        said = [*turns, "Thank you.", *more]
        case = [{"role": ("user", "assistant")[at % 2], "content": each} for at, each in enumerate(said)]
        return checker("hotel").check(case=case, answer="You can cancel for free. Your dog may stay.")

    assert check().verdict == "confirmed"
    read, features = [], NLI.features
    monkeypatch.setattr(NLI, "features", lambda self, pairs: read.extend(pairs) or features(self, pairs))
    assert check("My dog now weighs 45 lb.").verdict == "defeated"
    assert read
    assert all("45 lb" in premise for premise, _ in read)
