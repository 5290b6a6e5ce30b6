"""Changing the rules without code, in headless Chromium."""

import json

import pytest

import rebut
from rebut.server.service import Answerer
from tests.authoring.readers import HOME, SHOP, EnglishReader
from tests.checking.cases import LAPTOPS
from tests.server.workbench.browsing import ask, beside, except_new_starters, press, saved, tab, upload

pytestmark = pytest.mark.full


def change(page, words, part=None):
    press(beside(page, words), "Change")
    form = page.locator("#form")
    if part:
        form.get_by_text(part).click()
    return form


def test_one_sentence_becomes_an_exception_to_another(english, page, expect):
    page.goto(english.url)
    ask(page, "Their manager agrees. You are a new starter.", "Staff may work from home.", HOME)
    expect(beside(page, "Staff may")).to_contain_text("their manager agrees, then staff may work from home.")
    expect(page.locator(".progress")).to_contain_text("0 of 1 rule reviewed · 1 sentence gave no rule")
    except_new_starters(page)
    expect(page.locator("#summary")).to_contain_text("defeated")
    expect(beside(page, "New starters")).to_contain_text("An exception to: If their manager agrees")
    expect(page.locator(".progress")).to_contain_text("2 of 2 rules reviewed · 0 sentences")
    change(page, "Staff may").get_by_role("button", name="Remove the exception").click()
    expect(page.locator("#summary")).to_contain_text("confirmed")
    press(page, "Undo")
    expect(beside(page, "New starters")).to_contain_text("An exception to")


def test_limits_conditions_exceptions_and_review(english, page, expect):
    summary = page.locator("#summary")
    page.goto(english.url)
    ask(page, "You have waited 20 days. It is worn.", "You get a refund.", SHOP)
    expect(summary).to_contain_text("confirmed")
    form = change(page, "within 30 days")
    for limit in ("a fortnight", "14"):
        form.get_by_label("You have waited").fill(limit)
        press(form, "Change limit")
        expect(form.get_by_role("alert")).to_be_visible(visible=limit != "14")
    expect(summary).to_contain_text("defeated")
    expect(beside(page, "within 30 days").locator(".english")).to_contain_text("within 14 days")

    change(page, "within 30 days").get_by_role("button", name="Remove the condition").click()
    expect(summary).to_contain_text("confirmed")
    form = change(page, "within 30 days", "Add a condition")
    form.get_by_label("The condition", exact=True).fill("You have the receipt")
    press(form, "Add condition")
    expect(summary).to_contain_text("undecided")
    form = change(page, "within 30 days", "Add an exception")
    form.get_by_label("The rule does not apply when").fill("It is worn")
    press(form, "Add exception")
    expect(summary).to_contain_text("defeated")

    press(beside(page, "Postage is free"), "Mark as reviewed")
    expect(beside(page, "Postage is free")).to_contain_text("Reviewed")
    assert not rebut.Policy.parse(saved(page, "Save policy").read_text()).vocabulary["free"].draft
    page.get_by_label("To review").check()
    expect(page.locator(".statement:visible .words")).to_contain_text(["in a sale"])
    page.get_by_label("No rule").check()
    expect(page.locator(".statement:visible .words")).to_contain_text(["Leeds"])


def test_writing_joining_and_splitting(host, page, expect):
    page.goto(host(EnglishReader()).url)
    ask(page, "You live nearby. Not so: you are a member.", "Postage is free.", SHOP)
    expect(page.locator("#summary")).to_contain_text("defeated")
    press(beside(page, "Leeds"), "Write a rule")
    page.get_by_label("What follows").fill("We deliver for nothing")
    page.get_by_label("When (leave").fill("You live nearby")
    press(page, "Add rule")
    expect(beside(page, "Leeds")).to_contain_text("If you live nearby, then we deliver for nothing.")
    form = change(page, "Leeds", "Join its outcome")
    form.get_by_label("The other outcome").select_option(label="Postage is free.")
    press(form, "Join")
    expect(page.locator("#summary")).to_contain_text("confirmed")
    form = change(page, "Leeds", "Split it off")
    form.get_by_label("Its own outcome").fill("We deliver for nothing")
    press(form, "Split")
    expect(page.locator("#summary")).to_contain_text("defeated")


def test_code_is_one_click_away_and_is_kept_until_it_is_applied(api, page, expect):
    page.goto(api.url)
    upload(page, {"library.delp": LAPTOPS})
    expect(page.locator("#sourceless")).to_be_visible()
    ask(page, "member; fine", "borrow")
    expect(page.locator("#summary")).to_contain_text("defeated")
    assert saved(page, "Save policy").read_text() == LAPTOPS
    form = change(page, "unless they owe", "Code")
    form.get_by_label("The rule's code").fill("")
    press(form, "Apply")
    expect(page.locator("#summary")).to_contain_text("confirmed")

    page.get_by_role("radio", name="Code").check()
    code = page.get_by_label("The policy file")
    code.fill(typed := code.input_value() + "r4: ~borrow -< member, staf.")
    page.reload()
    expect(page.locator("#unapplied")).to_be_visible()
    page.get_by_role("radio", name="Code").check()
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("did you mean `staff`")
    assert code.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)").startswith("r4:")
    code.fill(typed.replace("staf.", "not staff.\n  @relation exception"))
    press(page, "Apply")
    expect(page.locator("#summary")).to_contain_text("defeated")


def test_a_change_in_english_is_shown_before_it_is_made(host, page, expect, server):
    def reply(request):
        lines = request["messages"][1]["content"].splitlines()
        [rule] = [json.loads(each) for each in lines if "r1: borrow" in each]
        return {
            "changes": [rule | {"text": rule["text"].replace("member.", "member, staff.")}],
            "refusal": "",
        }

    server.script(reply)
    page.goto(host(answerer=Answerer("model", server.url)).url)
    ask(page, "member; ~staff", "borrow", LAPTOPS)
    tab(page, "Rules")
    page.get_by_label("A change, in English").fill("Members must also be staff")
    press(page, "Propose")
    expect(page.locator(".change.confirmed")).to_contain_text("If you are a member and you are staff")
    expect(page.locator("#summary")).to_contain_text("confirmed")
    press(page, "Make the change")
    expect(page.locator("#summary")).to_contain_text("defeated")
