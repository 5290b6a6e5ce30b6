"""A reviewer's work, in headless Chromium."""

import json
import shutil

import pytest

import rebut
from rebut.server.batching import SharedReader
from tests.checking.cases import LAPTOPS, REFUNDS

pytestmark = pytest.mark.full

QUIET = (
    "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
)
LIBRARY = "Members may borrow a laptop unless they owe a fine. Staff may borrow one even if they owe a fine."
MARKUP = "<img src=x onerror=alert(1)>"
TIMEOUT = 40_000  # milliseconds


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    playwright.expect.set_options(timeout=TIMEOUT)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=[*QUIET.split(), "--no-proxy-server"])


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def page(browser):
    """It fails the test if a script throws, or the page tries what its security policy forbids."""
    faults = []
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.set_default_timeout(TIMEOUT)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults


def ask(page, case, answer, source=None):
    if source:
        page.get_by_label("Source", exact=True).fill(source)
    page.get_by_label("Case", exact=True).fill(case)
    page.get_by_label("Answer", exact=True).fill(answer)
    page.get_by_role("button", name="Check", exact=True).click()


def upload(page, files):
    sent = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    page.locator("#file").set_input_files(sent)


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path()


def test_from_pasting_a_policy_to_saving_a_contested_report(host, page, expect):
    page.goto(host(SharedReader()).url)
    exception = "You do not get a refund if you bought the item in a sale."
    source = f"You get a refund if you have the receipt.\n{exception}"
    ask(page, "I have the receipt. I bought it in the sale.", "Hello! You get a refund.", source)
    expect(page.locator("#summary")).to_contain_text("defeated")
    expect(page.locator(".answer mark.defeated")).to_have_text("You get a refund.")

    page.locator(".step.supports").first.click()
    expect(page.locator("#source-text mark")).to_have_text("You get a refund if you have the receipt.")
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
    expect(page.get_by_role("alert")).to_contain_text("measured in")
    days.fill("31")
    days.press("Enter")
    expect(summary).to_contain_text("defeated")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_role("button", name="Try it").first.click()
    expect(summary).to_contain_text("confirmed defeat probability 0.11")
    expect(days).not_to_have_value("31")

    slider = page.locator('.weight[data-rule="r1"] input').bounding_box()
    page.mouse.move(slider["x"] + slider["width"] * 0.77, slider["y"] + 8)
    page.mouse.down()
    page.mouse.move(slider["x"] + slider["width"] + 20, slider["y"] + 8, steps=20)
    expect(summary).to_contain_text("0.00")
    page.mouse.up()
    page.get_by_role("button", name="Undo all").click()
    expect(summary).to_contain_text("undecided")
    expect(days).to_have_value("")


def test_editing_the_rules(api, page, expect):
    page.goto(api.url)
    upload(page, {"library.md": LIBRARY, "library.delp": LAPTOPS})
    expect(page.locator("#source-text")).to_contain_text(LIBRARY)
    ask(page, "member; fine", "borrow")
    expect(page.locator("#summary")).to_contain_text("defeated")
    page.get_by_role("tab", name="Rules").click()
    assert saved(page, "Save policy").read_text() == LAPTOPS

    rule, apply = page.get_by_label("Rule r2"), page.get_by_role("button", name="Apply")
    rule.fill("r2: ~borrow -< fien.")
    expect(page.locator("#source-text mark")).to_have_text("unless they owe a fine")
    apply.click()
    expect(page.get_by_role("alert")).to_contain_text("fien")
    expect(rule).to_be_focused()

    rule.fill("")
    page.get_by_label("Rule prefer").fill("")
    apply.click()
    expect(page.locator("#summary")).to_contain_text("confirmed")
    expect(page.locator(".lint")).to_contain_text("fine: no rule uses it")
    page.get_by_label("Add rules").fill("r4: ~borrow -< member, fine.")
    apply.click()
    expect(page.locator("#summary")).to_contain_text("defeated")
    policy = rebut.Policy.parse(saved(page, "Save policy").read_text())
    assert [(rule.label, len(rule.quotes)) for rule in policy.rules] == [("r1", 1), ("r3", 1), ("r4", 0)]


def test_by_keyboard_alone_on_a_narrow_screen(api, page, expect):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"the keyboard does not reach {selector}")

    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(api.url)
    for selector, text in (("#source", LAPTOPS), ("#case", "member; fine"), ("#answer", "borrow")):
        tab_to(selector)
        page.keyboard.insert_text(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#summary")).to_contain_text("✗ defeated")
    tab_to(".step.supports")
    page.keyboard.press("Enter")
    expect(page.locator("#source-text mark")).to_have_text("Members may borrow a laptop")
    tab_to('[data-fact="fine"] input')
    page.keyboard.press("ArrowRight")
    expect(page.locator("#summary")).to_contain_text("✓ confirmed")
    expect(page.locator('[data-fact="fine"] input[value="no"]')).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_text_stays_text_and_spans_count_characters(api, page, expect):
    page.goto(api.url)
    rules = f'outcome a: "{MARKUP}"\nr1: a -< .\n  @quote "{MARKUP}"\n  @from "<i>.md" at 32..60\n'
    upload(page, {"<i>.md": f"{MARKUP} 🙂🙂 {MARKUP}.", "a.delp": rules})
    expect(page.locator("#source-text cite")).to_have_text("<i>.md")
    ask(page, "", "a")
    expect(page.locator("#source-text mark")).to_have_text(MARKUP)
    assert page.locator("#source-text mark").evaluate("mark => mark.nextSibling.data") == "."
    ask(page, "", MARKUP)
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.locator("#summary")).to_be_empty()
    expect(page.locator("main img, main i")).to_have_count(0)


def test_a_server_with_a_token_asks_for_it_and_offers_its_policies(host, page, expect, tmp_path):
    (tmp_path / "laptops.delp").write_text(LAPTOPS)
    page.goto(host(token="sesame", policies=tmp_path).url)
    for token in ("wrong", "sesame"):
        page.locator("#token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("#refused")).to_be_visible(visible=token == "wrong")
    page.locator("#starter").select_option("laptops")
    page.get_by_role("button", name="Open").click()
    expect(page.locator("#source-text")).to_contain_text("came without its source")
    ask(page, "member", "borrow")
    expect(page.locator("#summary")).to_contain_text("confirmed")
