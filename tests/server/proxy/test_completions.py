import json

import pytest

from rebut.errors import ModelError
from rebut.server.proxy.completions import Completion


def stream(*deltas, end="\n"):
    choices = [*({"delta": each} for each in deltas), {"delta": {}, "finish_reason": "stop"}]
    return "".join(
        f": ping{end}data:{json.dumps({'choices': [each]})}{end}{end}" for each in choices
    ).encode()


def piece(name=None, arguments="", **fields):
    return {
        "role": "assistant",
        "tool_calls": [{**fields, "function": {"name": name, "arguments": arguments}}],
    }


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "deltas",
    [
        [piece("a", "{", index=0, id="1"), piece("b", "{}", index=1, id="2"), piece(None, "}", index=0)],
        [piece("a", "{", id="1"), piece(None, "}"), piece("b", "{}", id="2")],
        [
            piece("a", "{", index=0, id="1"),
            piece("", "}", index=0, id="1"),
            piece("b", "{}", index=0, id="2"),
        ],
    ],
)
def test_calls_are_assembled_however_a_server_splits_them(deltas, end):
    [message] = Completion.parse(stream({"content": "Y"}, {"content": "es"}, *deltas, end=end)).messages
    calls = [{"id": n, "function": {"name": name, "arguments": "{}"}} for n, name in ("1a", "2b")]
    assert message == {"role": "assistant", "content": "Yes", "tool_calls": calls}


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"<html>",
        b"\xff",
        b'{"choices": []}',
        b'{"choices": [{"text": "Yes"}]}',
        b'{"choices": [{"message": {"audio": {"transcript": "Yes"}}}]}',
        b'data: {"choices": [{"delta": {"content": "Yes"}}]}\n\n',
        stream({"content": "Yes"}) + b"data: {",
        stream({"content": "Yes"}, {"content": [{"text": "No"}]}),
    ],
)
def test_what_cannot_be_checked_whole_is_an_error(body):
    with pytest.raises(ModelError, match="upstream"):
        Completion.parse(body)
