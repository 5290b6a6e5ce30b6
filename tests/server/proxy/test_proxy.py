"""The proxy between the real OpenAI SDK and a scripted model."""

import json
import logging
import socket
import stat
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openai
import pytest

import rebut
from rebut.checking.verdicts import replay
from rebut.errors import ModelError
from rebut.server.proxy.settings import HANDOVER, ProxySettings
from tests.checking.bookings import NOW, POLICY, RULE, cancel, looked_up
from tests.checking.orders import Scripted, call
from tests.models.chat.scripted import KEY, Raw, failure, server
from tests.server.hosting import HeldReader, until

__all__ = ["server"]

CASE = looked_up("K7", "M2")
EVENTS = {"Content-Type": "text/event-stream"}
USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
both_ways = pytest.mark.parametrize("stream", [False, True])


def text(words):
    return {"role": "assistant", "content": words}


def says(*messages):
    """A step that answers with a choice for each message, streamed if the request asks for that."""

    def step(request):
        whole = {"id": "r", "created": 1, "model": "m", "vendor": "own"}
        if not request.get("stream"):
            choices = [
                {"index": n, "message": each, "finish_reason": "stop"} for n, each in enumerate(messages)
            ]
            return Raw(whole | {"choices": choices, "usage": USAGE}, headers={"X-Request-Id": "up"})
        events = [
            {"choices": [{"index": n, "delta": d}]} for n, each in enumerate(messages) for d in deltas(each)
        ]
        events += [
            {"choices": [{"index": n, "delta": {}, "finish_reason": "stop"}]} for n in range(len(messages))
        ]
        events += [{"choices": [], "usage": USAGE}]
        lines = [json.dumps(whole | {"object": "chat.completion.chunk"} | each) for each in events]
        return Raw(
            "".join(f"data: {each}\n\n" for each in [*lines, "[DONE]"]),
            headers=EVENTS | {"X-Request-Id": "up"},
        )

    return step


def deltas(message):
    yield {"role": "assistant"}
    yield from ({"content": letter} for letter in message.get("content") or "")
    for index, each in enumerate(message.get("tool_calls", ())):
        yield {"tool_calls": [{**each, "index": index, "function": {"name": each["function"]["name"]}}]}
        for letter in each["function"]["arguments"]:
            yield {"tool_calls": [{"index": index, "function": {"arguments": letter}}]}


@pytest.fixture
def guarded(host, server):
    def start(reader=None, token=None, upstream=None, limits=None, **settings):
        proxy = ProxySettings("bookings", upstream or server.url, as_of=NOW, **settings)
        return host(reader or Scripted(), policies=POLICY, token=token, proxy=proxy, **limits or {})

    return start


def post(api, stream=False, headers=None, **more):
    body = {"model": "m", "messages": CASE, "stream": stream, **more}
    return api.post("/v1/chat/completions", json=body, headers=headers)


def through_the_sdk(api, stream):
    with openai.OpenAI(base_url=f"{api.url}/v1", max_retries=0) as client:
        if not stream:
            return client.chat.completions.create(model="m", messages=CASE)
        with client.chat.completions.stream(model="m", messages=CASE) as events:
            return events.get_final_completion()


@both_ways
@pytest.mark.parametrize(
    ("reply", "verdict"), [(cancel("M2"), "confirmed"), (text("Which one?"), "undecided")]
)
def test_a_good_reply_and_its_request_pass_byte_for_byte(guarded, server, stream, reply, verdict):
    server.script(says(reply))
    found = post(guarded(), stream, {"Authorization": f"Bearer {KEY}"}, unheard_of={"a": 1})
    sent = says(reply)({"stream": stream}).body
    assert found.text == (sent if stream else json.dumps(sent))
    assert (server.requests[0]["unheard_of"], server.keys) == ({"a": 1}, [f"Bearer {KEY}"])
    names = ("Rebut-Verdict", "Rebut-Action", "X-Request-Id")
    assert [found.headers[name] for name in names] == [verdict, "passed", "up"]


@both_ways
def test_a_forbidden_call_goes_back_to_the_model_with_its_rule(guarded, server, stream):
    two = {"role": "assistant", "tool_calls": cancel("K7")["tool_calls"] + call("get_booking")["tool_calls"]}
    server.script(says(two), says(text("I cannot.")))
    found = through_the_sdk(guarded(), stream)
    assert (found.choices[0].message.content, found.choices[0].message.tool_calls) == ("I cannot.", None)
    assert (found.usage.total_tokens, found.vendor) == (220, "own")
    *case, held, first, second = server.requests[1]["messages"]
    assert (case, held, first["tool_call_id"], second["tool_call_id"]) == (CASE, two, "c2", "c1")
    assert RULE in first["content"] and "not run" in second["content"]


def test_a_correction_of_words_is_never_read_as_the_users(guarded, server):
    reader = HeldReader()
    reader.released.set()
    server.script(says(text("cancel")), says(text("~cancel")))
    read, reader.read = (
        reader.read,
        lambda policy, case, answer: seen.append(case.text) or read(policy, case, answer),
    )
    seen = []
    found = post(
        guarded(reader), messages=[{"role": "user", "content": "fare is saver"}, *looked_up("K7")[1:]]
    )
    assert (found.headers["Rebut-Action"], found.headers["Rebut-Verdict"]) == ("corrected", "confirmed")
    assert (server.requests[1]["messages"][-1]["role"], seen) == ("user", ["fare is saver"] * 2)


@both_ways
@pytest.mark.parametrize(
    "replies", [[cancel("K7")], [cancel("M2"), cancel("K7")], [call("cancel_booking", booking_id=[])]]
)
def test_after_the_last_correction_the_client_gets_the_handover(guarded, server, stream, replies):
    server.script(says(*replies))
    api = guarded(corrections=1, handover="A person will call.")
    [choice] = through_the_sdk(api, stream).choices
    assert (choice.message.content, choice.message.tool_calls, len(server.requests)) == (
        "A person will call.",
        None,
        2,
    )
    found = post(api, stream)
    assert (found.headers["Rebut-Action"], "cancel_booking" in found.text) == ("handed_over", False)
    assert 'rebut_proxy_replies_total{action="handed_over",policy="bookings"} 2.0' in api.get("/metrics").text


def test_allow_loosens_only_what_is_undecided(guarded, server):
    api = guarded(allow=("missing_fact",), corrections=0)
    server.script(says(cancel("Z9")), says(cancel("K7")))
    assert post(api).headers["Rebut-Reason"] == "missing_fact"
    assert post(api).json()["choices"][0]["message"]["content"] == HANDOVER


@both_ways
@pytest.mark.parametrize(("fault", "status"), [(ModelError, 502), (ZeroDivisionError, 500)])
def test_a_failed_check_holds_the_reply(guarded, server, stream, fault, status):
    class Broken(Scripted):
        def read(self, policy, case, answer):
            raise fault(answer)

    server.script(says(text("Z")))
    found = post(guarded(Broken()), stream)
    assert (found.status_code, '"Z"' in found.text, "Rebut-Verdict" in found.headers) == (
        status,
        False,
        False,
    )


@pytest.mark.parametrize("shadow", [False, True])
def test_an_upstream_error_passes_through(guarded, server, shadow):
    server.script(failure(429, "slow down", **{"Retry-After": "7"}))
    found = post(guarded(shadow=shadow))
    assert (found.status_code, found.headers["Retry-After"]) == (429, "7")
    assert found.json() == {"error": {"message": "slow down"}}


def test_an_error_within_a_stream_comes_without_the_words_before_it(guarded, server):
    begun = 'data: {"choices": [{"delta": {"content": "Yes"}}]}\n\n'
    server.script(Raw(begun + 'data: {"error": {"message": "overloaded"}}\n\n', headers=EVENTS))
    api = guarded()
    assert "Yes" not in post(api, True).text
    with pytest.raises(openai.APIError, match="overloaded"):
        through_the_sdk(api, True)


def test_faults_on_either_side_are_errors_in_openais_shape(guarded, server):
    api = guarded(limits={"deadline": 0.5})
    steps = [(Raw("", 307, {"Location": server.url}), 502), (Raw("<html>"), 502), (Raw("", hang=True), 504)]
    for step, status in steps:
        server.script(step)
        found = post(api)
        assert (found.status_code, found.json()["error"]["type"]) == (status, "rebut_error")
    for body in (b"{", b"[]", b'{"messages": 1}'):
        assert api.post("/v1/chat/completions", content=body).status_code == 422


def test_the_servers_token_never_goes_upstream(guarded, server):
    server.script(says(cancel("M2")))
    token, api = {"Authorization": "Bearer secret"}, guarded(token="secret")
    assert post(api, headers={"Authorization": f"Bearer {KEY}"}).status_code == 401
    post(api, headers=token)
    post(api, headers={"Authorization": f"Bearer {KEY}", "Rebut-Token": "secret"})
    post(guarded(token="secret", key="held-here"), headers=token)
    assert server.keys == [None, f"Bearer {KEY}", "Bearer held-here"]


def test_the_audit_log_is_private_replays_and_holds_no_key(guarded, server, tmp_path, caplog):
    caplog.set_level(logging.INFO, "rebut")
    log = tmp_path / "audit.jsonl"
    server.script(says(cancel("K7")), says(cancel("M2")))
    api = guarded(audit=log)
    found = post(api, True, {"Authorization": f"Bearer {KEY}"})
    held, passed = map(json.loads, log.read_text().splitlines())
    assert (held["passed"], held["case"], held["answer"]) == (False, CASE, cancel("K7"))
    assert (passed["passed"], passed["id"]) == (True, found.headers["Rebut-Report-Id"])
    sample = json.loads((Path(__file__).parent / "samples/audit-v1.jsonl").read_text())
    assert (held.keys(), held["format"]) == (sample.keys(), "rebut-audit/1")
    for entry in (held, sample):
        assert replay(rebut.Report.from_dict(entry["report"])).verdict == "defeated"
    assert KEY not in log.read_text() + caplog.text + api.get("/metrics").text
    assert sys.platform == "win32" or stat.S_IMODE(log.stat().st_mode) == 0o600
    log.unlink()
    log.mkdir()
    assert post(api).status_code == 503


@both_ways
def test_shadow_mode_answers_before_the_check_and_records_it_later(guarded, server, tmp_path, stream):
    log, reader = tmp_path / "audit.jsonl", HeldReader()
    server.script(says(text("cancel")))
    api = guarded(reader, shadow=True, audit=log)
    assert (through_the_sdk(api, stream).choices[0].message.content, log.read_text()) == ("cancel", "")
    reader.released.set()
    until(lambda: log.read_text().endswith("\n"))
    entry = json.loads(log.read_text())
    assert (entry["shadow"], entry["passed"], len(server.requests)) == (True, False, 1)
    server.script(Raw("<html>"))
    assert post(api).text == "<html>"
    until(lambda: 'rebut_shadow_missed_total{policy="bookings"} 1.0' in api.get("/metrics").text)


@pytest.mark.parametrize("shadow", [False, True])
@pytest.mark.parametrize(
    "begun", [b"", b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n: ping\n\n"]
)
def test_a_client_that_hangs_up_ends_its_upstream_call(guarded, shadow, begun):
    with socket.create_server(("127.0.0.1", 0)) as upstream:
        api = guarded(upstream=f"http://127.0.0.1:{upstream.getsockname()[1]}/v1", shadow=shadow)
        with socket.create_connection(("127.0.0.1", api.base_url.port)) as client:
            head = b"POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 15\r\n\r\n"
            client.sendall(head + b'{"messages":[]}')
            upstream.settimeout(30)
            called, heard = upstream.accept()[0], b""
            called.settimeout(30)
            while not heard.endswith(b"}"):
                heard += called.recv(9999)
            called.sendall(begun)
            assert api.get("/health").is_success
        with called:
            assert called.recv(1) == b""


def test_32_clients_wait_on_a_slow_upstream_together_and_each_gets_its_own_reply(guarded, server):
    together = threading.Barrier(32, timeout=60)

    def slow(request):
        together.wait()
        corrected = len(request["messages"]) > len(CASE)
        return says(text(request["user"]) if corrected else cancel("K7"))(request)

    server.socket.listen(64)
    server.script(slow)
    api = guarded(limits={"workers": 2})
    with ThreadPoolExecutor(32) as pool:
        found = list(pool.map(lambda n: post(api, user=f"client {n}").json(), range(32)))
    assert [each["choices"][0]["message"]["content"] for each in found] == [f"client {n}" for n in range(32)]
