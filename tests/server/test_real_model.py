import asyncio
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import lxml.html
import pytest
from mcp import Client, StdioServerParameters

import rebut
from rebut.server.batching import SharedReader
from tests.server.hosting import until

SOURCE = "You may borrow a laptop if you have a library card, unless you owe a fine."
ANSWER = "You may borrow a laptop."
CASES = ["I have a library card.", "I have a library card. I owe a fine.", "Hello."]


def test_a_report_is_the_same_in_a_crowd_as_alone(host):
    api = host(SharedReader())
    bodies = [{"source": SOURCE, "case": case, "answer": ANSWER} for case in CASES]
    with ThreadPoolExecutor(len(bodies)) as clients:
        together = list(clients.map(lambda body: api.post("/v1/check", json=body).json(), bodies))
    assert together == [rebut.check(**body).to_dict() for body in bodies]
    assert [each["verdict"] for each in together] == ["confirmed", "defeated", "undecided"]


def test_the_discourse_tree(host):
    api, source = host(SharedReader()), [{"name": "source", "text": f"# Loans <i>\n\n{SOURCE}"}]
    rules = 'r1: borrow -< card.\n  @quote "You may"\n  @from "source" at 13..20\n  @weight 0.7\n'
    tree = lxml.html.fromstring(
        api.post("/workbench/discourse", json={"rules": rules, "source": source}).json()
    )
    units = [each.text_content() for each in tree.find_class("unit")]
    assert units[0] == "Nucleus You may borrow a laptop"
    assert "Satellite · exception you owe a fine" in units
    assert [each.text for each in tree.find_class("tag")] == ["r1 · weight 0.70"]


@pytest.mark.full
def test_a_long_source_stops_using_the_model_at_its_deadline(host):
    reader = SharedReader()
    reader.load()
    api = host(reader, deadline=1)
    source = " ".join(f"You may borrow book {number} if you have a card." for number in range(3000))
    assert api.post("/v1/compile", json={"source": source}).status_code == 504
    until(lambda: api.service.reading.unfinished == 0)


@pytest.mark.full
def test_the_workbenchs_examples_show_what_they_promise(host):
    api = host(SharedReader())
    reports = [
        api.post(
            "/v1/check",
            json={"source": "\n".join(each["source"]), "case": each["case"], "answer": each["answer"]},
        )
        for each in json.loads(api.get("/assets/examples.json").text)
    ]
    found = [[claim["reason"] or claim["verdict"] for claim in each.json()["claims"]] for each in reports]
    assert found == [["defeated", "confirmed"], ["missing_fact"], ["confirmed"]]


@pytest.mark.full
def test_the_mcp_command_over_stdio():
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "rebut.cli", "mcp"], env=dict(os.environ)
    )

    async def session():
        async with Client(command) as client:
            names = [tool.name for tool in (await client.list_tools()).tools]
            return names, await client.call_tool(
                "check", {"source": SOURCE, "case": CASES[1], "answer": ANSWER}
            )

    names, result = asyncio.run(session())
    assert (names, result.structured_content["verdict"]) == (["check", "policies"], "defeated")
