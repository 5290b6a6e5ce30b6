import pytest

import rebut
from rebut.readers.llm.reader import LlmReader
from tests.fallacies.replies import STEP, TEXT, reply
from tests.models.chat.scripted import server  # noqa: F401


def test_the_server_finds_what_the_library_finds(api):
    (found,) = api.post("/v1/fallacies", json={"text": TEXT}).json()["fallacies"]
    (expected,) = rebut.find_fallacies(TEXT)
    assert (found["kind"], found["text"], found["confidence"]) == (expected.kind, STEP, expected.confidence)


def test_a_server_with_an_llm_asks_it(host, server):  # noqa: F811
    server.script(reply(confidence=0.3))
    found = host(LlmReader("m")).post("/v1/fallacies", json={"text": TEXT, "threshold": 0.2}).json()
    assert [each["why"] for each in found["fallacies"]] == ["Sales do not show quality."]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"text": " "}, "the text is empty"),
        ({"text": TEXT, "threshold": 2}, "threshold"),
        ({"text": TEXT, "llm": "m"}, "llm: unknown field"),
    ],
)
def test_bad_input(api, body, cause):
    refused = api.post("/v1/fallacies", json=body)
    assert refused.status_code == 422
    assert cause in refused.text
