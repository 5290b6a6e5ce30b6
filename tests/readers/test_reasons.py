import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.readers.reasons import may_reason, moves

P, C = "you are a member", "it ships free"


def cut(answer):
    return [
        (
            [each.text.lower() for each in move.premises or move.options],
            move.conclusion and move.conclusion.text.lower(),
        )
        for move in moves(answer)
    ]


@pytest.mark.parametrize(
    "answer",
    [
        "It ships free because you are a member.",
        "Yes, it ships free, as you are a member.",
        "Since you are a member, it ships free.",
        "Yes — since you are a member, it ships free!",
        "Hi Sam, since you are a member, it ships free.",
        "I can confirm that because you are a member, it ships free.",
        "The fact that you are a member means it ships free.",
        "The reason it ships free is that you are a member.",
        "It ships free (because you are a member).",
        "It ships free, for you are a member.",
        "You are a member, so that means it ships free.",
        "You are a member, so it ships free.",
        "You are a **member**; therefore, it ships free.",
        "You are a member. That’s why it ships free.",
        "You are a member. It therefore ships free.",
        "It ships free. This is because you are a member.",
        "- You are a member.\n- So it ships free, which is nice.",
        "Although it is heavy, it ships free, because you are a member.",
    ],
)
def test_a_reason_is_found_on_either_side_of_its_conclusion(answer):
    assert cut(answer) == [([P], C)]


@pytest.mark.parametrize(
    ("answer", "premise", "conclusion"),
    [
        ("Since you are a member you get a refund.", P, "you get a refund"),
        ("You are a member so shipping is free.", P, "shipping is free"),
        ("No, because you are a member.", P, "no"),
        ("Since the parcel, which you sent, was late, it ships free.", "the parcel was late", C),
        ("It is 40 days since you paid, so it ships free.", "it is 40 days since you paid", C),
    ],
)
def test_a_step_is_cut_where_its_main_clause_begins(answer, premise, conclusion):
    assert cut(answer) == [([premise], conclusion)]


def test_joined_reasons_each_get_their_subject():
    assert cut("You are a member and have paid, so it ships free.") == [([P, "you have paid"], C)]


def test_a_chain_is_several_steps():
    assert cut("You are a member because you paid, so it ships free.") == [(["you paid"], P), ([P], C)]


@pytest.mark.parametrize(
    ("answer", "options"),
    [
        ("Either join or pay.", ["join", "pay"]),
        ("You can pay either by card, in cash or by cheque.", ["by card", "in cash", "by cheque"]),
        ("Your only options are a repair and a refund.", ["a repair", "a refund"]),
        ("You have two options. You can join, or you can pay.", ["you can join", "you can pay"]),
        ("You can only pay by card or in cash.", ["pay by card", "in cash"]),
        ("Join, or else pay.", ["join", "pay"]),
        ("Either join or pay. You can also collect it.", ["join", "pay", "you can also collect it"]),
        ("Either be 65 or older or pay.", ["be 65 or older", "pay"]),
    ],
)
def test_an_either_or_has_all_its_options(answer, options):
    assert cut(answer) == [(options, None)]


@pytest.mark.parametrize(
    "answer",
    [
        "You have been a member since 2019.",
        "You have been a member since March and it ships free.",
        "Being a member means it ships free.",
        "It ships free as long as you are a member.",
        "Keep the receipt so that we can refund you.",
        "Just because it ships free doesn't mean you are a member.",
        "It ships free if either you are a member or you spend $50.",
        "So, are you a member?",
        "It ships free, which could be because you are a member or because you spent $50.",
        "So it ships free.",
    ],
)
def test_other_uses_of_the_connectives_are_no_steps(answer):
    assert moves(answer) == []


def test_a_plain_answer_needs_no_reading():
    assert not may_reason("Yes. You get a refund within 5 days.")


WORDS = "because|so|since|as|either|or|and|,|.|;|you are|it|therefore|only options are|or else|\n|-|**|Yes,|é"


@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=14).map(" ".join))
def test_every_clause_lies_within_the_answer(answer):
    for move in moves(answer):
        for each in filter(None, (*move.premises, move.conclusion, *move.options)):
            assert move.span[0] <= each.span[0] < each.span[1] <= len(answer)


def test_a_very_long_chain_does_not_overflow_the_stack():
    assert moves("it is free because " * 2000 + "it is.")
