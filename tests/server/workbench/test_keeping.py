"""Nothing that a reviewer does is lost, in headless Chromium."""

import pytest

from tests.authoring.readers import HOME
from tests.checking.cases import LAPTOPS
from tests.server.workbench.browsing import (
    ask,
    beside,
    except_new_starters,
    press,
    saved,
    server_down,
    tab,
    upload,
)

pytestmark = pytest.mark.full

STARTER = ("Their manager agrees. You are a new starter.", "Staff may work from home.")


@pytest.fixture
def contested(api, page, expect):
    """A defeated answer that a changed fact has confirmed."""
    page.goto(api.url)
    ask(page, "member; fine", "borrow", LAPTOPS)
    fine(page, "No").check()
    expect(page.locator("#summary")).to_contain_text("confirmed contested")
    return page


def fine(page, value):
    return page.locator('[data-fact="fine"]').get_by_label(value, exact=True)


def source_text(page):
    press(page, "Edit")
    return page.get_by_label("Source", exact=True)


def test_everything_is_back_after_a_reload_and_after_leaving(api, contested, expect):
    def leave():
        contested.goto(f"{api.url}/docs")
        contested.go_back()

    contested.get_by_label("Answer", exact=True).fill("borrow")
    for away in (contested.reload, leave):
        away()
        expect(contested.locator("#summary")).to_contain_text("confirmed contested")
        expect(fine(contested, "No")).to_be_checked()
        expect(contested.get_by_label("Case", exact=True)).to_have_value("member; fine")
    expect(source_text(contested)).to_have_value(LAPTOPS)


def test_the_page_says_where_work_is_kept_and_forgets_it(contested, expect):
    expect(contested.locator("#kept")).to_contain_text("kept in this browser")
    contested.once("dialog", lambda dialog: dialog.accept())
    press(contested, "Forget it")
    expect(contested.locator("#note")).to_contain_text("keeps nothing")
    contested.reload()
    expect(contested.locator("body:not([inert]) #source")).to_have_value("")
    expect(contested.locator("#starter optgroup")).to_have_count(1)


def test_work_expires_after_thirty_days(contested, expect):
    contested.clock.set_fixed_time(contested.evaluate("Date.now()") / 1000 + 31 * 24 * 60 * 60)
    contested.reload()
    expect(contested.locator("body:not([inert]) #source")).to_have_value("")


def test_two_tabs_do_not_overwrite_each_other(api, contested, expect):
    work = "sessionStorage.getItem('work')"
    first, other = contested.evaluate(work), contested.context.new_page()
    other.goto(api.url)
    expect(other.locator("#summary")).to_contain_text("confirmed contested")
    other.get_by_label("Case", exact=True).fill("staff")
    contested.wait_for_function(f"first => {work} !== first", arg=first)
    for page, case in ((contested, "member; fine"), (other, "staff")):
        page.reload()
        expect(page.get_by_label("Case", exact=True)).to_have_value(case)
        expect(page.locator("#kept-works option")).to_have_count(1)


def test_a_browser_that_keeps_nothing_says_so(api, page, expect):
    page.add_init_script("indexedDB.open = () => { throw new Error('refused'); }")
    page.goto(api.url)
    ask(page, "member", "borrow", LAPTOPS)
    expect(page.locator("#summary")).to_contain_text("confirmed")
    expect(page.locator("#unkept")).to_be_visible()


def test_a_failed_check_leaves_the_report_and_the_contest(contested, expect):
    with server_down(contested):
        press(contested, "Check")
        expect(contested.get_by_role("alert")).to_contain_text("cannot be reached")
        assert "member; fine" in saved(contested, "Save work").read_text()
    ask(contested, "member; fine", " ")
    expect(contested.get_by_role("alert")).to_contain_text("there is no answer")
    assert (
        contested.get_by_role("alert").bounding_box()["y"] < contested.locator("#report").bounding_box()["y"]
    )
    expect(fine(contested, "No")).to_be_checked()
    assert '"verdict": "confirmed"' in saved(contested, "Save report").read_text()


def test_checking_again_keeps_the_changes_and_another_case_says_that_it_does_not(contested, expect):
    with contested.expect_response("**/workbench/view"):
        press(contested, "Check")
    expect(contested.locator("#summary")).to_contain_text("confirmed contested")
    expect(fine(contested, "No")).to_be_checked()
    ask(contested, "fine; member", "borrow")
    expect(contested.locator("#summary")).to_contain_text("defeated")
    expect(contested.locator("#note")).to_contain_text("left behind")


def test_a_change_that_the_server_never_saw_marks_the_verdict_out_of_date(contested, expect):
    with server_down(contested):
        fine(contested, "Yes").check()
        expect(contested.locator("#stale")).to_be_visible()
        expect(contested.locator("#summary")).to_contain_text("out of date")
        expect(contested.get_by_role("button", name="Right", exact=True)).to_be_disabled()
    press(contested, "Check again")
    expect(contested.locator("#summary")).to_contain_text("defeated contested")


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": ""},
        {"a.md": " \n"},
        {"a.pdf": "broken"},
        {"a.delp": "a -<"},
        {"a.json": "{"},
        {"a.json": "[]"},
        {"a.jsonl": "1"},
    ],
    ids=str,
)
def test_an_empty_or_broken_file_replaces_nothing(contested, expect, files):
    upload(contested, files)
    expect(contested.get_by_role("alert")).to_contain_text(next(iter(files)))
    expect(contested.locator("#summary")).to_contain_text("confirmed contested")
    expect(source_text(contested)).to_have_value(LAPTOPS)


def test_opening_can_be_undone_even_after_a_reload(contested, expect):
    press(contested, "Open")
    expect(contested.locator("#note")).to_contain_text("Opened “A refund”")
    contested.reload()
    press(contested, "Undo")
    expect(contested.locator("#summary")).to_contain_text("confirmed contested")
    press(contested, "Redo")
    expect(contested.locator("#source-text")).to_contain_text("Return postage")


def test_corrected_rules_outlive_saving_uploading_and_changes_to_the_source(english, page, expect):
    summary = page.locator("#summary")
    page.goto(english.url)
    ask(page, *STARTER, HOME)
    expect(summary).to_contain_text("confirmed")
    except_new_starters(page)
    expect(summary).to_contain_text("defeated")
    upload(page, {"home.delp": saved(page, "Save policy").read_text()})
    expect(page.locator("#sourceless")).to_be_visible()
    for source in (HOME, f" {HOME}", f"Parking is free if you are a visitor. {HOME}"):
        if source != HOME:
            press(page, "Edit")
        page.get_by_label("Source", exact=True).fill(source)
        expect(summary).to_contain_text("defeated" if source == HOME else "out of date")
        press(page, "Check")
        expect(summary).to_contain_text("defeated defeat probability")
        expect(page.locator("#source-text .lit")).to_contain_text("New starters")
    expect(beside(page, "Parking")).to_contain_text("you are a visitor, then parking is free.")

    source_text(page).fill(HOME.replace("three", "six"))
    press(page, "Check")
    expect(summary).to_contain_text("undecided")
    expect(beside(page, "six months")).to_contain_text("Written for: New starters spend their first three")
    press(page, "The rules are right")
    expect(summary).to_contain_text("defeated")
    tab(page, "Verdict")
    expect(page.locator("#source-text .lit")).to_contain_text("six months")
