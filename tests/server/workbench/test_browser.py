"""A reviewer's work, in headless Chromium."""

import json

import pytest

import rebut
from rebut.server.batching import SharedReader
from tests.checking.cases import LAPTOPS, REFUNDS
from tests.server.workbench.browsing import MARKUP, ask, press, saved, tab, upload

pytestmark = pytest.mark.full

LIBRARY = "Members may borrow a laptop unless they owe a fine. Staff may borrow one even if they owe a fine."
WORDS = "Tags <b> & co."


def test_from_pasting_a_policy_to_saving_a_contested_report(host, page, expect):
    page.goto(host(SharedReader()).url)
    exception = "You do not get a refund if you bought the item in a sale."
    source = f"You get a refund if you have the receipt.\n{exception}"
    ask(page, "I have the receipt. I bought it in the sale.", "Hello! You get a refund.", source)
    expect(page.locator("#summary")).to_contain_text("defeated")
    expect(page.locator(".answer mark.defeated")).to_have_text("You get a refund.")

    page.locator(".step.supports").first.click()
    expect(page.locator("#source-text .lit")).to_have_text("You get a refund if you have the receipt.")
    page.get_by_label("Discourse tree", exact=True).check()
    expect(page.locator(".sentence.lit .nucleus")).to_contain_text("You get a refund")
    expect(page.locator(".sentence.lit .satellite")).to_contain_text("you have the receipt")

    page.get_by_role("group", name="in a sale").get_by_label("No", exact=True).check()
    expect(page.locator("#summary")).to_contain_text("confirmed")
    report = rebut.Report.from_dict(json.loads(saved(page, "Save report").read_text()))
    assert (report.verdict, [each.verdict for each in report.contests]) == ("confirmed", ["defeated"])
    assert 'data-verdict="confirmed"' in saved(page, "Save as page").read_text()
    assert exception in saved(page, "Save policy").read_text()


def test_questions_flips_weights_and_undo(api, page, expect):
    page.goto(api.url)
    ask(page, "~sale", "refund", REFUNDS)
    summary, days = page.locator("#summary"), page.locator('[data-fact="days"] input')
    expect(summary).to_contain_text("undecided")
    page.get_by_role("button", name="Answer").first.click()
    expect(page.locator(".fact[data-question] input:focus")).to_have_count(1)

    days.fill("12 kg")
    days.press("Enter")
    expect(page.locator('[data-fact="days"] .problem')).to_contain_text("measured in")
    days.fill("31")
    days.press("Enter")
    expect(summary).to_contain_text("defeated")
    expect(page.locator('[data-fact="days"] .problem')).to_be_hidden()
    page.get_by_role("button", name="Try it").first.click()
    expect(summary).to_contain_text("confirmed contested · defeat probability 0.11")
    expect(days).not_to_have_value("31")

    slider = page.locator('.weight[data-rule="r1"] input').bounding_box()
    page.mouse.move(slider["x"] + slider["width"] * 0.77, slider["y"] + 8)
    page.mouse.down()
    page.mouse.move(slider["x"] + slider["width"] + 20, slider["y"] + 8, steps=20)
    expect(summary).to_contain_text("0.00")
    page.mouse.up()
    page.get_by_role("button", name="Take it all back").click()
    expect(summary).to_contain_text("undecided")
    expect(days).to_have_value("")


def test_an_unreadable_value_is_named_by_its_label_and_blocks_nothing(api, page, expect):
    page.goto(api.url)
    ask(page, "days = 3 days; ~sale", "refund", REFUNDS)
    days = page.locator('[data-fact="days"]')
    days.locator("input").fill("two weeks")
    page.keyboard.press("Enter")
    expect(days.locator(".problem")).to_contain_text(
        "“The item is returned … after delivery.” is left as it was"
    )
    page.locator('[data-fact="sale"]').get_by_label("Yes").check()
    expect(page.locator("#summary")).to_contain_text("defeated")
    expect(days.locator("input")).to_have_value("two weeks")
    expect(page.locator("#weighing")).to_contain_text("Here that changes nothing")
    expect(page.locator("#report")).to_contain_text("outranks what it attacks")


@pytest.mark.parametrize(
    ("case", "verdict"), [("staff", "confirmed"), ("~staff", "undecided"), ("~member; ~staff", "defeated")]
)
def test_a_sentence_lights_up_for_every_verdict_and_condition(api, page, expect, case, verdict):
    page.goto(api.url)
    upload(page, {"library.md": f"## Loans\n\n{LIBRARY}", "library.delp": LAPTOPS})
    expect(page.locator("#source-text .heading")).to_have_text("Loans")
    ask(page, case, "borrow")
    expect(page.locator("#summary")).to_contain_text(verdict)
    expect(page.locator("#source-text .lit").first).to_contain_text("may borrow")
    page.locator('.step[data-kind="fact"], .step[data-kind="missing"]').first.click()
    expect(page.locator("#source-text .lit").first).to_contain_text("may borrow")


def test_a_contested_report_says_so_first_holds_its_case_and_reopens(api, page, expect):
    page.goto(api.url)
    ask(page, "member; fine", "borrow", LAPTOPS)
    page.locator('[data-fact="fine"]').get_by_label("No", exact=True).check()
    expect(page.locator("#summary")).to_contain_text("confirmed contested")
    html, text = saved(page, "Save as page").read_text(), saved(page, "Save report").read_text()
    assert html.index("as contested") < html.index("member; fine") < html.index('class="claim"')
    assert list(json.loads(text))[:4] == ["format", "verdict", "contests", "case"]
    assert rebut.contest(json.loads(text), facts={"fine": True}).verdict == "defeated"

    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Forget it")
    upload(page, {"report.json": text})
    expect(page.locator(".contested")).to_contain_text("It was ✗ defeated before")
    expect(page.get_by_label("Case", exact=True)).to_have_value("member; fine")
    tab(page, "Rules")
    expect(page.locator(".rule")).to_have_count(3)


def test_the_discourse_tree_takes_the_sources_place_and_lights_up(api, page, expect):
    tree = '<div class="sentence" data-source="library.md" data-span="0-51">Members</div>'
    page.route("**/workbench/discourse", lambda route: route.fulfill(json=tree))
    page.goto(api.url)
    upload(page, {"library.md": LIBRARY, "library.delp": LAPTOPS})
    ask(page, "member", "borrow")
    page.get_by_label("Discourse tree", exact=True).check()
    expect(page.locator(".sentence.lit")).to_be_visible()
    expect(page.locator("#source-text")).to_be_hidden()


def test_a_file_may_be_as_large_as_the_limit(host, page, expect):
    page.goto(host(body=40_000).url)
    upload(page, {"big.html": f"<p>Open daily.</p><!-- {'x' * 39_000} -->"})
    expect(page.locator("#source-text")).to_contain_text("Open daily.")
    upload(page, {"bigger.html": "x" * 40_001})
    expect(page.get_by_role("alert")).to_contain_text("bigger.html is over the limit of 40,000 bytes")


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (1440, 900), (900, 700)])
def test_the_controls_are_whole_and_in_sight(api, page, expect, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.goto(api.url)
    ask(page, "member", "borrow", LAPTOPS + "\n% More words.\n" * 200)
    expect(page.locator("#summary")).to_contain_text("confirmed")
    for each in ("#inputs h2 >> nth=0", "#edit-source", "#inputs .upload"):
        assert page.locator(each).bounding_box()["height"] < 30
    for each in ("#check", "#report header", "#contest-title"):
        expect(page.locator(each)).to_be_in_viewport(ratio=1)


def test_by_keyboard_alone_on_a_narrow_screen(api, page, expect):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"the keyboard does not reach {selector}")

    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(api.url)
    upload(page, {"library.delp": LAPTOPS})
    expect(page.locator("#sourceless")).to_be_visible()
    for selector, text in (("#source", LIBRARY), ("#case", "member; fine"), ("#answer", "borrow")):
        tab_to(selector)
        page.keyboard.insert_text(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#summary")).to_contain_text("✗ defeated")
    tab_to(".step.supports")
    page.keyboard.press("Enter")
    expect(page.locator("#source-text .lit")).to_contain_text("Members may borrow a laptop")
    tab_to('[data-fact="fine"] input')
    page.keyboard.press("ArrowRight")
    expect(page.locator("#summary")).to_contain_text("✓ confirmed")
    expect(page.locator('[data-fact="fine"] input[value="no"]')).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_text_stays_text_and_spans_count_characters(api, page, expect):
    page.goto(api.url)
    rules = f'outcome a: "{MARKUP}"\nr1: a -< .\n  @quote "{WORDS}"\n  @from "<i>.md" at 38..52\n'
    upload(page, {"<i>.md": f"{WORDS}\n\n{'🙂' * 20}\n\n{WORDS}", "a.delp": rules})
    expect(page.locator("#source-text cite")).to_have_text("<i>.md")
    ask(page, "", "a")
    expect(page.locator("#source-text .block").last.locator(".lit")).to_have_count(1)
    expect(page.locator("#source-text .lit")).to_have_count(1)
    ask(page, "", MARKUP)
    expect(page.get_by_role("alert")).to_be_visible()
    tab(page, "Rules")
    press(page, "Change")
    expect(page.locator("#form .english")).to_contain_text(MARKUP)
    expect(page.locator("main img, main i, dialog img")).to_have_count(0)


def test_a_server_with_a_token_asks_for_it_and_offers_its_policies(host, page, expect, tmp_path):
    (tmp_path / "laptops.delp").write_text(LAPTOPS)
    page.goto(host(token="sesame", policies=tmp_path).url)
    for token in ("wrong", "sesame"):
        page.locator("#token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("#refused")).to_be_visible(visible=token == "wrong")
    page.locator("#starter").select_option("laptops")
    press(page, "Open")
    expect(page.locator("#sourceless")).to_be_visible()
    ask(page, "member", "borrow")
    expect(page.locator("#summary")).to_contain_text("confirmed")
