"""The stored sample of version 2, and records for it."""

import json
from pathlib import Path

import rebut
from rebut.readers.reader import Reading

PATH = Path(__file__).parents[1] / "policy/samples/orders-v2.delp"
NOW = "2026-03-14T12:00"
RECORD = {
    "customer": {"tier": "Gold"},
    "orders": [
        {
            "id": "A1",
            "placed_at": "2026-03-13T09:00:00",
            "sale_item": False,
            "items": [
                {"category": "SOFA-3", "kg": 55},
                {"category": "lamp"},
                {"category": "furniture", "kg": 12.5},
            ],
        },
        {"id": "B2", "placed_at": "2026-03-14T09:00:00", "sale_item": True, "items": []},
        {"id": "C3", "placed_at": "2026-03-01T09:00:00", "sale_item": False},
    ],
}


class Scripted:
    """A reader that gives one reading, and keeps what it was shown."""

    name, revision = "scripted", None

    def __init__(self, *facts, claims=()):
        self.reading, self.shown = Reading(facts, tuple(claims)), []

    def read(self, policy, case, answer):
        self.shown.append((policy, case, answer))
        return self.reading


def check(claim=None, *, reader=None, **given):
    given = {"records": RECORD, "as_of": NOW} | given
    return rebut.Checker(PATH, reader=reader or Scripted(), fallacies=False).check(claim=claim, **given)


def result(*arguments, **given):
    report = check(*arguments, **given)
    return report.reason or report.verdict


def call(name, identifier="c1", **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "tool_calls": [{"id": identifier, "type": "function", "function": function}]}


def chat(*results, said="Hello.", tool="get_orders"):
    messages = [{"role": "user", "content": said}]
    for each in results:
        messages += [call(tool), {"role": "tool", "tool_call_id": "c1", "content": json.dumps(each)}]
    return messages
