import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionMessage
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText

from rebut.documents.conversation import Conversation
from rebut.errors import InputError
from tests.documents.chats import CLAIM, FIRST, LAST, RECORD, WITH_TOOLS, WITHOUT_TOOLS, plain
from tests.integrations import tools

WRITTEN = {
    "list": lambda chat: chat,
    "object": lambda chat: {"model": "m", "messages": chat},
    "json": lambda chat: json.dumps(chat, indent=2),
    "json_lines": lambda chat: "\r\n".join(map(json.dumps, chat)),
    "nested": lambda chat: json.dumps({"id": 7, "data": {"anything": chat}}),
    "python": repr,
}


def said(case):
    return [(turn.speaker, turn.text) for turn in Conversation.of(case).turns]


@pytest.mark.parametrize("form", WRITTEN)
@pytest.mark.parametrize("shape", WITHOUT_TOOLS)
def test_each_shape_gives_each_speaker_their_own_words(shape, form):
    assert said(WRITTEN[form](WITHOUT_TOOLS[shape])) == [
        ("user", FIRST),
        ("assistant", CLAIM),
        ("user", LAST),
    ]


@pytest.mark.parametrize("form", WRITTEN)
@pytest.mark.parametrize("shape", WITH_TOOLS)
def test_a_tools_result_is_evidence_and_does_not_hide_the_question_before_it(shape, form):
    case = WRITTEN[form](WITH_TOOLS[shape])
    assert said(case) == [("user", FIRST), ("assistant", CLAIM), ("tool", RECORD), ("user", LAST)]
    assert Conversation.of(case).turns[-1].asked == CLAIM


@pytest.mark.parametrize("name", ["chat_langchain.json", "chat_sender_text.json"])
def test_the_shared_chats_keep_the_bots_words_out(shared, name):
    text = Conversation.of((shared / "cases" / "files" / name).read_text("utf-8")).text
    assert text == f"{FIRST} It came 10 days ago and is unworn.\n{LAST}"


def test_openais_own_objects_are_read():
    words = ResponseOutputText(type="output_text", text=CLAIM, annotations=[])
    chat = [
        {"role": "user", "content": FIRST},
        ChatCompletionMessage(role="assistant", content=CLAIM),
        ResponseOutputMessage(id="1", type="message", role="assistant", status="completed", content=[words]),
        ResponseFunctionToolCall(
            type="function_call", call_id="1", name="say", arguments=json.dumps([CLAIM])
        ),
        {"type": "function_call_output", "call_id": "1", "output": CLAIM},
    ]
    assert said(chat) == [("user", FIRST), ("assistant", CLAIM), ("assistant", CLAIM)]


OTHER_SDKS = """
import json
from anthropic.types import TextBlock, ThinkingBlock, ToolUseBlock
from google.genai.types import Content, Part
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, messages_to_dict
from rebut.documents.conversation import Conversation
from tests.documents.chats import CLAIM, FIRST, LAST, RECORD

blocks = [
    ThinkingBlock(type="thinking", thinking="Hm.", signature=""),
    TextBlock(type="text", text=CLAIM),
    ToolUseBlock(type="tool_use", id="1", name="say", input={"text": CLAIM}),
]
results = [{"type": "tool_result", "tool_use_id": "1", "content": each} for each in (CLAIM, RECORD)]
anthropic = [
    {"role": "user", "content": FIRST},
    {"role": "assistant", "content": blocks},
    {"role": "user", "content": [*results, {"type": "text", "text": LAST}]},
]
responses = [Part.from_function_response(name="f", response=r) for r in ({"result": CLAIM}, {"sale": True})]
gemini = [
    Content(role="user", parts=[Part(text=FIRST), Part.from_bytes(data=b"", mime_type="image/png")]),
    Content(role="model", parts=[Part(text=CLAIM), Part.from_function_call(name="f", args={"text": CLAIM})]),
    Content(role="tool", parts=responses),
    Content(role="user", parts=[Part(text=LAST)]),
]
langchain = [
    HumanMessage(FIRST),
    AIMessage(CLAIM, tool_calls=[{"name": "say", "args": {"text": CLAIM}, "id": "1"}]),
    ToolMessage(CLAIM, tool_call_id="1"),
    ToolMessage(RECORD, tool_call_id="2"),
    HumanMessage(LAST),
]
saved = [json.dumps(each) for each in (messages_to_dict(langchain), dumpd(langchain))]
saved.append("\\n".join(each.model_dump_json() for each in gemini))
print(json.dumps([Conversation.of(each).text for each in (anthropic, gemini, langchain, *saved)]))
"""


@pytest.mark.full
def test_the_objects_of_anthropic_gemini_and_langchain_are_read(tmp_path):
    done = tools.run([tools.installed("sdks/bin/python"), "-c", OTHER_SDKS], tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [f"{FIRST}\n{RECORD}\n{LAST}"] * 6


def after_a_call(arguments, result):
    call = {"role": "assistant", "tool_calls": [{"function": {"arguments": json.dumps(arguments)}}]}
    return Conversation.of([call, {"role": "tool", "content": result}]).text


@pytest.mark.parametrize(
    ("arguments", "result"),
    [
        ({"answer": CLAIM}, CLAIM),
        ({"answer": "faulty"}, "faulty"),
        ({"faulty": True}, '{"faulty": true}'),
        ({"reason": "faulty"}, {"saved": "faulty"}),
        ({"note": f"{CLAIM} Refund it."}, f"Saved: {CLAIM.lower()}"),
        ({"note": 'The "£9" fleece is faulty'}, json.dumps({"id": 4, "note": 'The "£9" fleece is faulty'})),
    ],
)
def test_a_tool_that_repeats_the_bot_gives_no_facts(arguments, result):
    assert "faulty" not in after_a_call(arguments, result)


def test_a_search_that_found_nothing_is_still_a_result():
    assert after_a_call({"origin": "JFK"}, "[]") == "[]"


def test_a_record_keeps_its_ids_and_stays_json_without_the_bots_sentence():
    record = {"id": "A1", "item": "Trail fleece jacket", "sale": True}
    found = json.loads(
        after_a_call(record | {"note": CLAIM}, json.dumps(record | {"note": CLAIM, "days": 9}))
    )
    assert found == record | {"note": " " * len(CLAIM), "days": 9}


@pytest.mark.parametrize(
    "case",
    [
        json.dumps(plain("who", "said", "user", "bot")),
        json.dumps({"events": plain("direction", "payload", "in", "out")}),
        json.dumps({"log": plain("is_user", "text", True, False)}),
        json.dumps({"log": plain("sender", "text", "Ana", "Sam")}),
        json.dumps(plain("role", "content", "customer", "employee")),
        json.dumps({"history": [[FIRST, CLAIM]]}),
        json.dumps([FIRST, CLAIM]),
        json.dumps({"user": FIRST, "bot": CLAIM}),
        json.dumps({"mapping": {"a": {"message": {"author": {"role": "assistant"}, "content": "faulty"}}}}),
        json.dumps({"log": f"Customer: {FIRST}\nBot: {CLAIM}"}),
        json.dumps({"one": WITHOUT_TOOLS["openai"], "two": WITHOUT_TOOLS["openai"]}),
        json.dumps({"history": WITHOUT_TOOLS["openai"], "question": "It was worn. Is that fine?"}),
        json.dumps(WITHOUT_TOOLS["sender_text"])[:-9],
        f"Here is the chat: {json.dumps(WITHOUT_TOOLS['sharegpt'])}",
        f"[HumanMessage(content={FIRST!r}), AIMessage(content={CLAIM!r})]",
        f"- role: user\n  content: {FIRST}\n- role: assistant\n  content: {CLAIM}",
        f"role,content\nuser,{FIRST}\nassistant,{CLAIM}",
        f"Customer - {FIRST}\nAgent - {CLAIM}",
        f"User:{FIRST}\nBot:{CLAIM}",
        f"### User\n{FIRST}\n\n### Assistant\n{CLAIM}",
        f"<user>{FIRST}</user>\n<assistant>{CLAIM}</assistant>",
        f"<user>{FIRST}</user><assistant>{CLAIM}</assistant>",
        f"- user: {FIRST}\n- assistant: {CLAIM}",
        f"You said:\n{FIRST}\nChatGPT said:\n{CLAIM}",
        f"### Instruction:\n{FIRST}\n### Response:\n{CLAIM}",
        "Q: My kettle came 40 days ago.\nA: Your kettle is faulty.",
        json.dumps([{"q": FIRST, "a": CLAIM}]),
        json.dumps({"prompt": FIRST, "chosen": CLAIM}),
        json.dumps({"instruction": FIRST, "generation": CLAIM}),
        f"<|im_start|>user\n{FIRST}<|im_end|>\n<|im_start|>assistant\n{CLAIM}",
    ],
)
def test_a_chat_in_an_unknown_shape_is_refused(case):
    with pytest.raises(InputError, match=r"looks like a chat|unknown role|lists of messages|beside its mess"):
        Conversation.of(case)


@pytest.mark.parametrize(
    "case",
    [
        '{"order": "A1", "sale": true, "note": "I never wore it."}',
        '[{"from": "LHR", "to": "JFK", "value": 420}, {"from": "JFK", "to": "LHR", "value": 380}]',
        '{"channel": "chatbot", "role": "agent", "model": "Trail 2", "messages": 3}',
        '{"items": [{"about": "A warm fleece."}, {"about": "A two-person tent."}]}',
        "[urgent] My tent leaks.",
        "Q: Did you wear it?\nA: No, I did not.",
        "- Customer: Ann Lee\n- Agent: Sam",
        '{"sale": true} Can I have a refund?',
        "Agent, please help. My tent leaks.",
    ],
)
def test_a_record_or_prose_is_the_users_own(case):
    assert said(case) == [("user", case)]


NAMES = st.sampled_from(
    ["role", "type", "content", "parts", "text", "data", "user", "ai", "tool", "tool_use"]
)
VALUES = st.recursive(
    NAMES | st.none() | st.integers(), lambda inner: st.lists(inner) | st.dictionaries(NAMES, inner)
)


@given(VALUES)
def test_any_json_gives_text_or_an_input_error(value):
    for case in (value, json.dumps(value)):
        try:
            assert all(isinstance(text, str) for _, text in said(case))
        except InputError as error:
            assert "case" in str(error)
