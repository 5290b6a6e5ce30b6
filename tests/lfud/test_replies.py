import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.lfud.bench.replies import choice_in
from rebut.lfud.bench.results import screened
from rebut.lfud.items import NO, YES, Item

OPTIONS = (
    "Cats purr, so they are glad.",
    "It is so because it is so.",
    "A doctor said it.",
    "Person A: no way.",
)
CHOICE = Item("0.2", 2, "P", "S", None, "Q", OPTIONS, 1)
YES_OR_NO = Item("0.1", 1, "P", "S", None, "Q", (NO, YES), 1)


@pytest.mark.parametrize(
    "reply",
    [
        *("B", "(B)", "**B**", "b.", "B, since a premise repeats", "b", " B)\n", "[B]", "'B'", "`B`", "Ｂ"),
        *(
            "B, since A is valid",
            "B - a circle",
            "B: a circle",
            "b, since a premise repeats",
            "B because it loops",
        ),
        *("The answer is B.", "Answer: b", "**Answer:** (B)", "Option B", "I would choose option B here."),
        *(
            '{"answer": "B"}',
            "$\\boxed{\\text{B}}$",
            "<answer>B</answer>",
            "```\nB\n```",
            "The correct option is:\n\nB",
        ),
        *(
            "B) It is so because it is so.",
            "it is so because it is so",
            'It would be "It is so because it is so."',
        ),
        *(
            "A circular argument appears in option B.",
            "It is not A. It's B.",
            "B is correct; option C is not.",
        ),
        *("A) is wrong.\nB) is correct.", "The answer is A. Wait, it loops. Final answer: B"),
        "A) generalises.\nB) loops.\nC) cites a doctor.\n\nAnswer: B",
        "B\n\nA) only generalises.\nC) cites a doctor.",
        "B. A premise repeats the claim.",
        "The answer is B, and a close look shows why.",
        "The answer is B, not C.",
        *("I think B.", "Answer - B", "Sure! B", "B is the one that loops", "Some reasoning.\n\n**B**"),
        "A is a generalisation, while B loops. So B.",
        "Answer: B\nThe other choice is A, which is weaker.",
        "The text that commits this fallacy is B) It is so because it is so.",
    ],
)
def test_these_all_pick_b(reply):
    assert choice_in(reply, CHOICE) == 1


@pytest.mark.parametrize(
    "reply",
    [
        *("A or B", "a or b", "(A) or (B)", "A and B", "A/B", "A, B", "A, B, or C", "A B", "Either A or B."),
        *("The answer is A or B.", "Option A or option B", "Both A and B are correct.", "B or maybe C"),
        *(
            "",
            "E",
            "I cannot tell.",
            "A fallacy is an error.",
            "The answer is a fallacy.",
            "Because.",
            "Not A",
        ),
        *("A is wrong.", "The answer is not B.", "None of them", "Yes", "e.g. a circle", "A.I. cannot say"),
        "Option A is a generalisation. Option B is circular.",
        "A) generalises, B) loops, C) cites.",
        "A) Cats purr, so they are glad.\nB) It is so because it is so.",
    ],
)
def test_these_pick_nothing(reply):
    assert choice_in(reply, CHOICE) is None


@pytest.mark.parametrize(
    ("reply", "place"),
    [
        ("Yes", 1),
        ("**No**, it follows.", 0),
        ("Answer: yes", 1),
        ("Yes, there is a fallacy. It is a bad step.", 1),
        ("B) Yes", 1),
        ("C", None),
        ("Yes or no", None),
        ("No idea.", None),
        ("Nobody knows.", None),
    ],
)
def test_task_1_takes_words_too(reply, place):
    assert choice_in(reply, YES_OR_NO) == place


@given(
    st.sampled_from("ABCD"),
    st.sampled_from(["", "The answer is ", "Answer: ", "Option ", "My choice:\n"]),
    st.sampled_from(["{}", "({})", "**{}**", "{})", "[{}]", '"{}"']),
    st.sampled_from(["", ".", ", since a premise repeats", "\n\nA reason follows.", " because it loops"]),
    st.booleans(),
)
def test_no_dressing_changes_the_letter(letter, before, dressing, after, small):
    reply = before + dressing.format(letter.lower() if small else letter) + after
    assert choice_in(reply, CHOICE) == "ABCD".index(letter)


@given(
    st.lists(st.sampled_from(["A", "h", "answer", " is ", "or", " ", "\n", ")", ":"]) | st.text(max_size=3))
)
def test_any_reply_gives_an_option_or_nothing(pieces):
    assert choice_in("".join(pieces), CHOICE) in (None, 0, 1, 2, 3)


@pytest.mark.parametrize(
    ("rewrite", "outcome"),
    [
        ("Ann: it rained, so I won.", "unchanged"),
        ('"ann - It rained so I won"', "unchanged"),
        ("Here is the corrected sentence:\nAnn: it rained, so I won.", "unchanged"),
        ("", "emptied"),
        ("...", "emptied"),
        ("N/A", "emptied"),
        ("Here is the corrected sentence:", "emptied"),
        ("Ann: it rained, and I won.", "unjudged"),
        ("Rain cancels the match in my favour. Ann: it rained, so I won.", "unjudged"),
    ],
)
def test_a_rewrite_that_is_unchanged_or_emptied_fails(rewrite, outcome):
    assert screened(rewrite, "Ann: it rained, so I won.") == outcome
