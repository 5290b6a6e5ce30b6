import re
from pathlib import Path

import rebut
from rebut.authoring.lint import lint
from rebut.policy.case import CaseProgram
from rebut.policy.policy import Policy

PAGE = (Path(__file__).parents[2] / "docs/policy-files.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```", PAGE, re.S | re.M)


def test_the_pages_policies_are_sound():
    first, second = [text for kind, text in BLOCKS if kind == "delp"]
    assert [each.kind for each in lint(Policy.parse(first))] == ["source_missing"]
    assert lint(Policy.parse(second)) == []


def test_the_pages_program_reads():
    assert [fact.predicate for fact in CaseProgram.parse(BLOCKS[-1][1]).facts] == ["waited", "faulty"]


def test_the_page_on_bindings_runs():
    page = (Path(__file__).parents[2] / "docs/bindings.md").read_text(encoding="utf-8")
    blocks = dict(reversed(re.findall(r"^```(\w*)\n(.*?)^```", page, re.S | re.M)))  # the first of each kind
    names = {"rebut": rebut, "policy": Policy.parse(blocks["delp"])}
    exec(blocks["python"], names)
    assert (names["by_claim"].verdict, names["by_call"].verdict) == ("confirmed", "defeated")
