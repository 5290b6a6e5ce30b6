import logging
import os
import socket
import threading
import traceback

import pytest
from pydantic import BaseModel

from rebut.errors import InputError, ModelError
from rebut.models.chat.client import Chat, Message, Usage, concurrently
from rebut.models.chat.replies import InvalidReply
from tests.models.chat.scripted import KEY, Raw, completion, failure

GOOD = '{"colour": "red"}'


class Paint(BaseModel):
    colour: str


def primary(paint):
    if paint.colour not in ("red", "blue", "yellow"):
        raise InvalidReply(f"{paint.colour} is not a primary colour")
    return paint.colour


def ask(chat=None, material="A door.", **options):
    return (chat or Chat("m")).fill("Name a colour.", material, Paint, primary, **options)


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Here is {{the}} object: {GOOD} Anything else?",
        f'<think>Perhaps {{"colour": "blue"}}, or {{ not.</think>\n{GOOD}',
        f'Perhaps {{"colour": "blue"}}.\n</think>\n\n{GOOD}',
        '{"colour": "red", "note": "</think>{}"}',
        f'<thought>{{"colour": "blue"}}</thought>{GOOD}',
        f'[THINK]{{"colour": "blue"}}[/THINK]{GOOD}',
        completion(GOOD, "eos"),
        completion(GOOD, None),
        completion([{"type": "text", "text": GOOD}]),
    ],
)
def test_wrapped_json_is_read(server, reply):
    server.script(reply)
    result = ask()
    assert (result.value, result.usage) == ("red", Usage(100, 10, 1))


@pytest.mark.parametrize(
    ("reply", "words", "calls"),
    [
        ("Sorry, I can't help.", "no complete JSON object.*Sorry", 3),
        (completion(None, refusal="Not that."), "the model refused: Not that", 1),
        (completion(GOOD, "length"), "cut off at the token limit", 1),
        (completion(GOOD, "content_filter"), "content filter", 1),
        (completion(GOOD, "model_length"), "cut off at the token limit", 1),
        *(
            (completion(GOOD, finish), f"broke off: the server ended it with '{finish.lower()}'", 1)
            for finish in ("error", "abort", "repetition", "insufficient_system_resource", "SAFETY")
        ),
        (Raw({"choices": [{"message": {"content": GOOD}, "error": {"code": 400}}]}), "with an error", 1),
        (failure(403, "flagged by moderation"), r"forbade the request \(HTTP 403\): flagged", 1),
        (completion(""), "the reply is empty", 3),
        (completion(None, reasoning_content=GOOD), "the reply is empty", 3),
        (f"<think>{GOOD}", "the reply is empty", 3),
        ('{"colour": "re', "no complete JSON object", 3),
        ('{"color": "red"}', "colour: Field required", 3),
        (GOOD + '{"colour": "blue"}', "several different JSON objects", 3),
        ('{"colour": "teal"}', "3 attempts.*teal is not a primary colour", 3),
        (Raw("<html>Sign in</html>"), "web page", 1),
        (Raw("<html>", headers={"Content-Type": "application/json"}), "not a chat completion", 1),
        (Raw({"error": {"message": "overloaded"}}), "no chat completion.*overloaded", 1),
        (Raw([]), "no chat completion", 1),
        (failure(429, "slow down"), r"rate limit.*\(HTTP 429\): slow down", 3),
        (failure(500, "oops"), r"server failed \(HTTP 500\)", 3),
        (failure(404, "unknown model"), "no such model or address", 1),
        (failure(401, "wrong"), "rejected the key.*OPENAI_API_KEY", 1),
    ],
)
def test_a_fault_is_an_error_and_is_not_cached(server, reply, words, calls):
    server.script(reply)
    with pytest.raises(ModelError, match=f"^m at {server.url}: .*{words}"):
        ask()
    assert (len(server.requests), server.cached()) == (calls, [])


@pytest.mark.parametrize(
    "fault",
    [failure(429, "wait"), failure(503, "busy"), completion(""), "No.", Raw({"error": {"code": 502}})],
)
def test_a_passing_fault_is_retried(server, fault):
    server.script(fault, GOOD)
    assert ask().value == "red"


def test_a_time_out_names_its_setting(server, monkeypatch):
    monkeypatch.setenv("REBUT_LLM_TIMEOUT", "0.2")
    server.script(Raw("", hang=True))
    with pytest.raises(ModelError, match=r"timed out after 0\.2 s; set REBUT_LLM_TIMEOUT"):
        ask(Chat("m", retries=0))


def test_a_server_that_is_down(server):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match="cannot reach the server"):
            ask(Chat("m", url=f"http://127.0.0.1:{held.getsockname()[1]}/v1", retries=0))


def test_a_limit_on_output_and_a_query_in_the_address_are_sent(server, monkeypatch):
    monkeypatch.setenv("REBUT_LLM_MAX_TOKENS", "900")
    server.script(GOOD)
    ask(Chat("m", url=f"{server.url}?api-version=2024-10-21"))
    assert (server.paths, server.requests[0]["max_tokens"]) == (
        ["/v1/chat/completions?api-version=2024-10-21"],
        900,
    )


def test_a_cached_reply_expires(server):
    server.script(GOOD)
    ask()
    os.utime(server.cached()[0], (0, 0))
    assert [ask().usage.calls for _ in range(2)] == [1, 0]


def test_the_model_sees_its_fault_and_only_the_mended_reply_is_cached(server):
    server.script('{"colour": "teal"}', GOOD)
    assert ask().usage == Usage(200, 20, 2)
    assert "teal is not a primary colour" in server.requests[1]["messages"][-1]["content"]
    again = ask()
    assert (again.value, again.usage, len(server.requests)) == ("red", Usage(), 2)
    assert ["teal" in path.read_text() for path in server.cached()] == [False]


def test_the_cache_tells_requests_apart_and_survives_damage(server):
    server.script(GOOD)
    for _ in range(2):
        ask(), ask(sample=1), ask(Chat("other")), ask(material="A gate.")
    assert len(server.requests) == 4
    for path in server.cached():
        path.write_text("{")
    assert ask().usage.calls == 1


def test_a_cache_that_cannot_be_written_is_only_a_warning(server, tmp_path, caplog):
    (tmp_path / "cache").write_text("a file in the way")
    server.script(GOOD)
    assert ask().value == "red"
    assert "not cached" in caplog.text


def test_parameters_that_a_server_refuses_are_dropped(server):
    refusals = ("temperature is fixed", "no response_format", "use max_completion_tokens")
    server.script(*(failure(400, words) for words in refusals), GOOD)
    assert ask(Chat("m", max_tokens=50)).value == "red"
    assert server.requests[0]["temperature"] == 0
    assert set(server.requests[-1]) == {"model", "messages", "max_completion_tokens"}
    assert '"colour"' in server.prompt()


@pytest.mark.parametrize("reply", [failure(401, KEY), failure(400, KEY), KEY, completion(None, refusal=KEY)])
def test_the_key_stays_out_of_errors(server, reply):
    server.script(reply)
    with pytest.raises(ModelError) as caught:
        ask()
    assert server.keys[0] == f"Bearer {KEY}"
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_the_key_stays_out_of_logs_replies_and_the_cache(server, caplog):
    caplog.set_level(logging.DEBUG)
    server.script(f"Your key is {KEY}.")
    assert Chat("m").say([Message("user", "Hello")]).value == "Your key is [key]."
    assert KEY not in caplog.text + server.cached()[0].read_text()


def test_bad_settings_are_refused_before_any_request(server, monkeypatch):
    with pytest.raises(InputError, match="must look like http"):
        Chat("m", url="not a url")
    monkeypatch.setenv("REBUT_LLM_TIMEOUT", "soon")
    with pytest.raises(InputError, match="REBUT_LLM_TIMEOUT must be a number"):
        Chat("m")
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(InputError, match="no LLM server is named"):
        Chat("m")


def test_independent_calls_overlap(server):
    together = threading.Barrier(3, timeout=20)
    server.script(lambda request: (together.wait(), request["messages"][0]["content"])[1])
    chat = Chat("m")
    assert concurrently(lambda word: chat.say([Message("user", word)]).value, "abc") == ["a", "b", "c"]
    assert chat.spent == Usage(300, 30, 3)
