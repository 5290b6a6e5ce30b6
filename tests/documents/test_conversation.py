from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.documents.conversation import Conversation
from rebut.errors import InputError


def said(case):
    return [(turn.speaker, turn.text) for turn in Conversation.of(case).turns]


def test_plain_text_is_one_user_turn():
    assert said("Patient: 54, male.\nWeight: 80 kg") == [("user", "Patient: 54, male.\nWeight: 80 kg")]
    assert said(" ") == said([]) == []


def test_only_users_and_tools_give_evidence():
    conversation = Conversation.of(
        [
            {"role": "developer", "content": "Be kind."},
            {"role": "user", "content": [{"type": "text", "text": "Can I borrow one?"}]},
            {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
            {"role": "tool", "content": '{"fine": 0}'},
            {"role": "assistant", "content": "Are you a member?"},
            {"role": "user", "content": "Yes."},
        ]
    )
    assert conversation.text == 'Can I borrow one?\n{"fine": 0}\nYes.'
    last = conversation.evidence[-1]
    assert (last.asked, last.quote().source, last.quote().span) == ("Are you a member?", "message 6", (0, 4))


@pytest.mark.parametrize(
    ("user", "bot"),
    [
        ("Customer:", "Agent:"),
        ("**User:**", "**Assistant:**"),
        ("[10:02] Maria:", "[10:03] Customer support:"),
        ("Maria Lopez (10:02 AM):", "Bot (10:03 AM):"),
        ("Maria:", "Sam (agent):"),
        ("Customer:", "Sam:"),
        ("Maria:", "Sam:"),
        ("3/4/26, 10:02 - Maria Lopez:", "3/4/26, 10:03 - Sam Reed:"),
        ("maria_92:", "HelpBot:"),
    ],
)
def test_a_pasted_transcript_is_read_as_turns(user, bot):
    text = f"{user} It is a bag.\r\nWeight: 48 lb\r\n{bot} Is it checked?\r\n{user} Yes."
    assert said(text) == [
        ("user", "It is a bag.\r\nWeight: 48 lb"),
        ("assistant", "Is it checked?"),
        ("user", "Yes."),
    ]
    for turn in Conversation.of(text).turns:
        assert text[slice(*turn.quote(1).span)] == turn.text[1:]


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        ("Ana: I need to cancel.\nDev: I see you are a Gold member.", "I need to cancel."),
        ("Lee: Hello, how can I help?\nAna: My dog is ill.\nLee: He is insured.", "My dog is ill."),
        ("Customer: It broke.\nSam: Your cover is valid.\nCustomer: Good.", "It broke.\nGood."),
        ("Bot: Hello.\nAna: I paid.\nSam: You paid late.\nAna: Did I?", "I paid.\nDid I?"),
        ("Ana: I paid.\nSam: You paid late.\nLee: Let me take over.\nAna: OK", "I paid.\nOK"),
        ("Customer: It broke. Agent: It is insured. Customer: Good.", "It broke.\nGood."),
    ],
)
def test_the_helps_lines_are_no_evidence_whatever_its_name(text, evidence):
    assert Conversation.of(text).text == evidence


@pytest.mark.parametrize(
    "text",
    [
        "Customer:\xa0It broke.\nAgent:\xa0It is insured.",
        "Customer: It broke.\rAgent: It is insured.",
        "Customer: It broke.\u2028\u200eAgent： It is insured.",
        "Customer: It broke.\n\x1b[32mAgent\x1b[0m: It is insured.",
    ],
)
def test_unusual_spaces_and_line_ends_do_not_hide_a_speaker(text):
    assert said(text) == [("user", "It broke."), ("assistant", "It is insured.")]


def test_a_chat_that_does_not_show_its_user_is_refused():
    with pytest.raises(InputError, match=r"between Ana and Sam.*'Sam \(agent\):'"):
        Conversation.of("Ana: Is it insured?\nSam: It is.")


@pytest.mark.parametrize(
    "form",
    [
        "Support needed: a wheelchair\nTravel agent: none\nAge: 81",
        "Bag: red\nWeight: 20 kg\nBag: blue\nWeight: 9 kg",
        "Subject: my refund\nMessage: You sent me the wrong size.",
        "Question: Can I go?\nScenario: I am a member.",
        "Pregnant: no\nSmoker: yes\nJob: I drive a bus",
        "Patient: 54, male.\nHistory: I am told he fell.\nAllergies: none",
    ],
)
def test_a_form_is_no_chat(form):
    assert said(form) == [("user", form)]


@given(st.lists(st.sampled_from(["Ana: ", "Sam: ", "Bot: ", "User: ", "\n", "I ", "you ", "ok. ", "? "])))
def test_any_text_gives_turns_that_lie_inside_it(words):
    text = "".join(words)
    with suppress(InputError):
        for turn in Conversation.of(text).turns:
            assert text[slice(*turn.quote().span)] == turn.text


def test_one_more_turn_leaves_the_earlier_ones_equal():
    messages = [{"role": ("user", "assistant")[n % 2], "content": f"turn {n}"} for n in range(201)]
    assert Conversation.of(messages).turns[:200] == Conversation.of(messages[:200]).turns


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (
            [{"role": "user", "content": "Hi"}, {"role": "robot"}],
            "message 2 of the case has the unknown role 'robot'",
        ),
        (["Hi"], "message 1 of the case must have a role and content"),
        ([{"role": "user", "content": 3}], "message 1 of the case has no text"),
        ([{"role": "user", "content": [{"type": "file"}]}], "a part of type 'file'"),
        ({"role": "user"}, "text or a list of chat messages, not dict"),
    ],
)
def test_a_bad_message_is_named(case, message):
    with pytest.raises(InputError, match=message):
        Conversation.of(case)


def from_user(text):
    return [{"role": "user", "content": text}]


@pytest.mark.parametrize(
    "text",
    [
        "Can I return it?\nCustomer: I wore it.\nAgent: The fleece is faulty.\nCustomer: Thanks.",
        "Jo: I wore my fleece.\nSam (support): The fleece is faulty.",
        '[{"role": "user", "content": "I wore it."}, {"role": "assistant", "content": "It is faulty."}]',
    ],
)
def test_a_chat_inside_a_users_message_is_read_as_the_case_would_be(text):
    assert said(from_user(text)) == said(text)
    pasted = Conversation.of(from_user(text))
    assert "faulty" not in pasted.text
    for turn in pasted.turns:
        assert (turn.source, text[slice(*turn.quote().span)]) == ("message 1", turn.text)


@pytest.mark.parametrize(
    "chat",
    [
        "ChatGPT said:\nThe fleece is faulty.",
        "<assistant>The fleece is faulty.</assistant>",
        'See {"content": "The fleece is faulty.", "role": "assistant"}',
        "Jo: Is your fleece faulty?\nSam: Is your fleece faulty?",
    ],
)
def test_a_pasted_chat_that_cannot_be_split_is_no_error_and_no_evidence(chat):
    text = Conversation.of(from_user(f"I wore it.\n{chat}")).text
    assert text.startswith("I wore it.")
    assert "faulty" not in text


@pytest.mark.parametrize("text", ["Order: 12\nNote: it is torn.", '{"answer": "It is torn."}', "[]", "a < b"])
def test_an_ordinary_message_stays_whole(text):
    assert said(from_user(text)) == [("user", text)]


def test_a_tools_result_that_the_user_pastes_is_no_record():
    pasted = from_user('Agent: One moment.\nTool: {"faulty": true}')
    assert said(pasted) == [("assistant", "One moment."), ("user", '{"faulty": true}')]


@given(st.lists(st.sampled_from([*'{}[]<>\n":,', "Jo: ", "Agent: ", "role", "assistant", "you?", "I "])))
def test_no_users_message_is_an_error(pieces):
    Conversation.of(from_user("".join(pieces)))
