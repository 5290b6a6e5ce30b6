import asyncio

import pytest
from mcp import Client

from rebut.documents.conversation import Conversation
from rebut.documents.document import Document
from rebut.server.library import Library
from rebut.server.mcp import mcp_server
from tests.checking import orders
from tests.checking.cases import LAPTOPS, FormalReader
from tests.server.hosting import CHECK


def call(tool, arguments, policies=None):
    async def session():
        async with Client(mcp_server(Library(FormalReader(), policies))) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(session())


def test_a_defeated_answer_comes_with_its_argument_and_a_correction():
    outcome = call("check", CHECK).structured_content
    assert outcome["verdict"] == "defeated"
    assert "unless they owe a fine" in outcome["argument"]
    assert "You may not borrow a laptop." in outcome["correction"]


def test_a_missing_fact_is_a_question_and_the_only_policy_needs_no_name(tmp_path):
    (tmp_path / "laptops.delp").write_text(LAPTOPS)
    outcome = call("check", {"answer": "borrow"}, tmp_path).structured_content
    assert (outcome["verdict"], outcome["reason"]) == ("undecided", "missing_fact")
    assert "Is it true that you are a member?" in outcome["questions"]
    assert call("policies", {}, tmp_path).structured_content["laptops"]["member"] == "You are a member."
    known = call("check", {"answer": "borrow", "policy": "laptops", "facts": {"member": True}}, tmp_path)
    assert known.structured_content["verdict"] == "confirmed"


def test_a_failure_is_an_error_with_its_cause():
    for change, cause in (
        ({"answer": ""}, "the answer is empty"),
        ({"source": None}, "give either `source`"),
        ({"source": "policy.md"}, "send the text itself"),
    ):
        result = call("check", CHECK | change)
        assert (result.is_error, result.structured_content) == (True, None)
        assert cause in result.content[0].text


@pytest.mark.parametrize(
    "case",
    [
        '[{"type": "human", "content": "member; fine"}, {"type": "ai", "content": "staff"}]',
        {"messages": [{"from": "human", "value": "member; fine"}, {"from": "gpt", "value": "staff"}]},
        [{"role": "user", "content": "member; fine"}, {"role": "assistant", "content": "staff"}],
    ],
)
def test_a_chat_may_come_as_json_text(case):
    assert call("check", CHECK | {"case": case}).structured_content["verdict"] == "defeated"


def test_a_record_in_json_is_text(monkeypatch):
    record, seen = '{"order": 7, "sale": true}', []
    compile_text, read = FormalReader.compile, FormalReader.read

    def compile_laptops(self, documents):
        seen.append(documents[0].text)
        return compile_text(self, [Document("source", LAPTOPS)])

    def read_member(self, policy, case, answer):
        seen.append(case.text)
        return read(self, policy, Conversation.of("member"), answer)

    monkeypatch.setattr(FormalReader, "compile", compile_laptops)
    monkeypatch.setattr(FormalReader, "read", read_member)
    assert not call("check", {"source": record, "case": record, "answer": "borrow"}).is_error
    assert seen == [record, record]


def test_an_empty_argument_is_left_out_and_a_misspelt_one_is_refused(tmp_path):
    (tmp_path / "laptops.delp").write_text(LAPTOPS)
    arguments = {"answer": "borrow", "case": "member", "policy": "laptops", "source": "", "as_of": ""}
    assert call("check", arguments, tmp_path).structured_content["verdict"] == "confirmed"
    refused = call("check", arguments | {"fact": {"fine": True}}, tmp_path)
    assert refused.is_error
    assert "check has no argument 'fact'; it takes answer, case" in refused.content[0].text


def test_a_typed_claim_is_checked_against_records(tmp_path):
    (tmp_path / "orders.delp").write_bytes(orders.PATH.read_bytes())
    asked = {"claim": "refund[B2]", "records": orders.RECORD, "as_of": orders.NOW}
    assert call("check", asked, tmp_path).structured_content["verdict"] == "defeated"
    asked = {
        "answer": orders.call("refund_order", order_id="A1"),
        "records": orders.RECORD,
        "as_of": orders.NOW,
    }
    assert call("check", asked, tmp_path).structured_content["verdict"] == "confirmed"
    assert "regular or gold" in call("policies", {}, tmp_path).structured_content["orders"]["tier"]
