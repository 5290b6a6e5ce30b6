"""From a wrong verdict to a better policy, in headless Chromium."""

import json
from pathlib import Path

import pytest

import rebut
from rebut.authoring.cases import parse_cases
from rebut.authoring.testing import run_cases
from tests.authoring.readers import HOME, EnglishReader
from tests.checking.cases import LAPTOPS, FormalReader
from tests.server.workbench.browsing import ask, except_new_starters, press, saved, server_down, tab, upload

pytestmark = pytest.mark.full

SAMPLE = Path(__file__).parent / "samples" / "workbench-v1.json"
ANSWER = "Staff may work from home."


def marked_cases(page, url, expect):
    """One right verdict, and a wrong one that an exception then mends."""
    page.goto(url)
    ask(page, "Their manager agrees.", ANSWER, HOME)
    press(page, "Right")
    ask(page, "Their manager agrees. You are a new starter.", ANSWER)
    expect(page.locator("#marked")).to_be_empty()
    press(page, "Wrong: should be defeated")
    tab(page, "Cases")
    expect(page.locator("#case-tally")).to_have_text("2 test cases: 1 failing.")
    except_new_starters(page)
    expect(page.locator("#rule-cases")).to_contain_text("2 test cases: 1 changed.")


def test_an_edit_shows_which_cases_changed_and_one_file_holds_it_all(english, page, expect):
    marked_cases(page, english.url, expect)
    press(page, "See them")
    expect(page.locator("#case-list li").first).to_contain_text("Changed: ✓ confirmed → ✗ defeated Passes")
    policy = rebut.Policy.parse(saved(page, "Save policy").read_text())
    run = run_cases(policy, parse_cases(saved(page, "Save test cases").read_text()))
    assert [each.passed for each in run.outcomes] == [True, True]

    work = saved(page, "Save work").read_text()
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Forget it")
    upload(page, {"home.rebut.json": work})
    expect(page.locator("#summary")).to_contain_text("defeated defeat probability")
    assert saved(page, "Save work").read_text() == work


def test_the_first_version_of_the_file_opens_and_others_are_refused(host, page, expect):
    page.goto(host(EnglishReader()).url)
    work = json.loads(SAMPLE.read_text("utf-8"))
    for fault, message in (
        ({"format": "rebut-workbench/2"}, "this Rebut reads"),
        ({"cases": [1]}, "damaged"),
    ):
        upload(page, {"work.json": json.dumps(work | fault)})
        expect(page.get_by_role("alert")).to_contain_text(message)
    upload(page, {"work.json": json.dumps(work)})
    expect(page.locator("#source-text")).to_contain_text("New starters")
    tab(page, "Cases")
    with server_down(page):
        press(page, "Run again")
        expect(page.locator("#case-tally")).to_have_text("2 test cases: 2 not run.")
    press(page, "Run again")
    expect(page.locator("#case-tally")).to_have_text("2 test cases: all pass.")


@pytest.mark.parametrize("kind", ["batch", "audit"])
def test_stepping_through_recorded_verdicts(api, page, expect, tmp_path, kind):
    cases = ["member; fine", "member", "~staff", "fine; member; ~staff"]
    policy, path = rebut.Policy.parse(LAPTOPS), tmp_path / "rows.jsonl"
    if kind == "batch":
        rows = [{"question": case, "answer": "borrow"} for case in cases]
        rebut.check_many(rows, source=policy, reader=FormalReader(), output=path)
    else:
        chats = [[{"role": "user", "content": case}] for case in cases]
        check = rebut.Checker(policy, reader=FormalReader()).check
        rows = [
            {"report": check(case=c, answer="borrow").to_dict(), "case": c, "answer": "borrow"} for c in chats
        ]
        path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    page.goto(api.url)
    upload(page, {"rows.jsonl": path.read_text() + '{"report": {"for'})
    expect(page.locator("#log-tally")).to_contain_text(
        "3 rows to look at. Not listed: 1 confirmed, 1 unreadable"
    )
    expect(page.locator(".group summary")).to_contain_text(
        ["2 rowsunless they owe a fine", "a fact is missing"]
    )

    press(page, "Step through them")
    expect(page.locator("#recorded")).to_be_visible()
    press(page, "Wrong: should be confirmed")
    press(page, "Next")
    expect(page.locator("#step-place")).to_contain_text("2 of 3")
    press(page, "Right")
    press(page, "Next")
    expect(page.locator("#summary")).to_contain_text("undecided")
    expect(page.get_by_role("button", name="Next")).to_be_disabled()

    tab(page, "Rules")
    expect(page.locator("#rule-cases")).to_contain_text("2 test cases: 1 failing.")
    press(page.locator('.rule[data-label="r2"]'), "Change")
    press(page, "Remove this rule")
    expect(page.locator("#rule-cases")).to_contain_text("2 test cases: 2 changed, 1 failing.")
