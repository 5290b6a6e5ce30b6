import asyncio

from mcp import Client

from rebut.server.library import Library
from rebut.server.mcp import mcp_server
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
