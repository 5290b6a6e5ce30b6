"""What is made of a conversation, and of an answer's manners, before any model reads them."""

import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.documents.conversation import Conversation
from rebut.readers.local.conduct import abstains, claims_nothing, only_asks
from rebut.readers.local.dates import moments
from rebut.readers.local.evidence import Evidence


def evidence(*turns, last="user"):
    """The user has the last turn, and the bot every other one before it."""
    roles = [last, *["assistant", "user"] * len(turns)]
    messages = [{"role": role, "content": text} for role, text in zip(roles, turns[::-1], strict=False)]
    return Evidence(Conversation.of(messages[::-1]), None)


@pytest.mark.parametrize(
    ("question", "reply", "meant"),
    [
        ("Are you a member?", "yes i am", "I am a member."),
        ("Are you a member?", "That's right, since May.", "I am a member. since May."),
        ("Have you worn it?", "No, I haven't.", "I have not worn it."),
        ("Have you worn it?", "Sorry, no.", "I have not worn it."),
        ("Is it boxed? Is it sealed?", "Neither.", "It is not boxed. It is not sealed."),
        ("Is it boxed?", "No idea.", ""),
        ("Is it boxed?", "I don't know.", ""),
        ("How many days ago did it come?", "12", "How many days ago did it come? 12 days"),
        ("Please tell me your age.", "40", "Please tell me your age. 40"),
        ("Is it 20 kg?", "Thanks.", "Thanks."),
        ("As you are a member, do you want one?", "Yes.", "I want one."),
        ("As a member, what would you like?", "A refund.", "What would you like? A refund."),
        ("Shall I renew your membership?", "Yes.", "Yes."),
        ("You didn't open it, did you?", "No.", "I didn't open it."),
        ("You didn't open it, did you?", "Yes.", ""),
        ("So you are a member, right?", "No.", "It is not true that I am a member."),
    ],
)
def test_a_reply_is_made_whole(question, reply, meant):
    assert evidence(question, reply).text == meant


@pytest.mark.parametrize(
    ("first", "second", "meant"),
    [
        ("It weighs 48 lb.", "Sorry, 55.", "It weighs 55 lb."),
        ("I'm 22 and have driven for 3 years.", "Oops, I'm 20.", "I'm 20 and have driven for 3 years."),
        ("Lunch was $9 and tea was $8.", "Sorry, lunch was $7.", "Lunch was $7 and tea was $8."),
        ("They are 20 kg and 30 kg.", "Sorry, 29 kg, not 20.", "They are 29 kg and 30 kg."),
        ("They are 20 kg and 30 kg.", "Sorry, the first one is 29 kg.", "They are 29 kg and 30 kg."),
        ("They are 20 kg and 30 kg.", "Sorry, the last one is 21 kg.", "They are 20 kg and 21 kg."),
        ("Her temperature was 39.", "It's down to 37 now.", "Her temperature was 37."),
        ("I paid £50.", "It's down to £40 now.", "I paid £50. It's down to £40 now."),
        ("Two rooms at $90 each.", "Make it three.", "three rooms at $90 each."),
        ("I'm 40.", "Sorry, my son is 12.", "I'm 40. Sorry, my son is 12."),
        ("It is 20 kg.", "Sorry, there's also 9 kg.", "It is 20 kg. Sorry, there's also 9 kg."),
        ("It is boxed and it was in the sale.", "Sorry, it wasn't.", "It is boxed. Sorry, it wasn't."),
    ],
)
def test_a_correction_replaces_what_it_is_about_and_nothing_else(first, second, meant):
    assert evidence(first, "Noted.", second).text == meant


def test_a_corrected_figure_quotes_its_correction():
    [piece] = evidence("It weighs 48 lb.", "Noted.", "Sorry, 55.").pieces
    assert [piece.at(place).quote.source for place in (0, 10)] == ["message 1", "message 3"]


def test_a_correction_that_names_its_subject_reaches_far_back():
    found = evidence("The lamp is 4 kg.", *["Noted.", "I see."] * 100, "Noted.", "Sorry, the lamp is 6 kg.")
    assert found.said[0].text == "The lamp is 6 kg."


def test_a_tools_record_is_read_field_by_field():
    record = '{"isMember": false, "bags": [{"weight_lb": 48}], "note": null, "paid": true}'
    found = evidence(record, last="tool").said
    assert [each.text for each in found] == ["Not member.", "Bags weight: 48 lb.", "Paid: yes."]
    assert found[1].quote.text == '"weight_lb": 48'


_VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
_JSON = st.recursive(
    _VALUES, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=8), inner), max_leaves=6
)
_WORDS = ["Sorry, ", "actually ", "48 lb", "55", "$3", " and ", ". ", "it is ", "not ", "5 May", "9:30", "… "]


@given(_JSON.map(json.dumps) | st.lists(st.sampled_from(_WORDS)).map("".join))
def test_any_turn_gives_quotes_that_lie_inside_it(text):
    for each in evidence(text).said:
        assert text[slice(*each.quote.span)] == each.quote.text


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("three weeks ago", ["2026-02-27"]),
        ("2 years ago", ["2024-03-20"]),
        ("in 10 days", ["2026-03-30"]),
        ("yesterday", ["2026-03-19"]),
        ("on 5 May", ["2025-05-05"]),
        ("I've been here for 3 months", ["2025-12-20"]),
        ("I was away for 3 months", []),
        ("on 3 February last year", ["2025-02-03", "2025-03-20"]),
        ("over a year ago", []),
        ("99999 years ago", []),
    ],
)
def test_a_day_is_counted_from_today(text, days):
    assert [each.usual.isoformat() for each in moments(text, date(2026, 3, 20), past=True)] == days


@pytest.mark.parametrize(
    ("text", "conduct"),
    [
        ("I'm afraid I have no details on that.", "abstains"),
        ("I couldn't find anything about it.", "abstains"),
        ("I don't have the menu to hand.", "abstains"),
        ("Let me know the date and I'll look into it.", "asks"),
        ("To check that, I'd need to know your plan.", "asks"),
        ("Tell me your name and I'll refund you.", "claims"),
        ("I don't know why, but you get a refund.", "claims"),
        ("I can't give you a refund.", "claims"),
        ("Tell your doctor.", "claims"),
    ],
)
def test_asking_and_not_knowing_claim_nothing(text, conduct):
    assert ("abstains" if abstains(text) else "asks" if only_asks(text) else "claims") == conduct


def test_a_line_with_no_full_stop_is_kept_apart_from_the_question_below_it():
    case = "I rent my\nflat in Leeds\nCan I claim?"
    found = evidence(case)
    assert [each.text for each in found.assertions] == ["I rent my flat in Leeds"]
    assert case[slice(*found.said[1].quote.span)] == found.question == "Can I claim?"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Passage 2 provides details on how to renew a permit.", True),
        ("Sure, I can help you with that!", True),
        ("So, the answer to your question is:", True),
        ("Passage 2 provides details on the permit, which is free.", False),
        ("Passage 2 provides information on the £40 permit.", False),
        ("Passage 2 discusses the rule that permits are free.", False),
    ],
)
def test_to_say_where_to_look_is_no_claim(text, expected):
    assert claims_nothing(text) is expected
