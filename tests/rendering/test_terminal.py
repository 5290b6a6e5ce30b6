import io
from dataclasses import replace

from rich.console import Console

import rebut
from rebut.rendering.terminal import as_text, show
from tests.checking.cases import LAPTOPS, REFUNDS, FormalReader


def check(source, case, answer):
    return rebut.check(source, case=case, answer=answer, reader=FormalReader())


def test_the_verdict_comes_first_then_the_tree_in_the_sources_words():
    assert as_text(check(LAPTOPS, "member; fine", "borrow")).splitlines() == [
        "DEFEATED  (defeat probability 0.79)",
        "",
        "“borrow” is defeated",
        "└── ✗ For: You may borrow a laptop.  [r1]",
        "      “Members may borrow a laptop”  (library.md)",
        "    ├── ✓ You are a member.",
        "    └── ✓ But: You may not borrow a laptop.  [r2]",
        "          “unless they owe a fine”  (library.md)",
        "        └── ✓ You owe a fine.",
        "Instead:      You may not borrow a laptop.",
        "Assumed:      You are not staff.",
        "Confirmed if: You owe no fine.",
        "              or: You are staff.",
    ]


def test_a_missing_fact_shows_the_question():
    text = as_text(check(REFUNDS, "", "refund"))
    assert text.startswith("UNDECIDED: a fact is missing\n")
    assert "Ask:          The item is returned how many days after delivery?" in text


def test_a_contest_shows_the_verdict_before_and_after():
    contested = rebut.contest(check(LAPTOPS, "member; fine", "borrow"), retract="fine")
    assert as_text(contested).splitlines()[:4] == [
        "Before:  DEFEATED  (defeat probability 0.79)",
        "Changed: retracted fine",
        "",
        "CONFIRMED  (defeat probability 0.11)",
    ]


def test_a_users_text_is_neither_markup_nor_an_escape_code():
    report = check(LAPTOPS, "member", "borrow")
    hostile = replace(report, claims=(replace(report.claims[0], text="[red]Yes[/b]\x1b[2J :smile:"),))
    assert "“[red]Yes[/b]\ufffd[2J :smile:”" in as_text(hostile)


def test_a_narrow_terminal_loses_no_word():
    text = as_text(check(REFUNDS, "days = 31 days", "refund"), width=40)
    assert max(map(len, text.splitlines())) <= 40
    assert "31 days is not at most 30 days" in " ".join(text.split())


def test_a_terminal_without_unicode_gets_ascii():
    page = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    show(check(LAPTOPS, "member; fine", "borrow"), Console(file=page, width=80))
    page.seek(0)
    assert "x For: You may borrow a laptop." in page.read()
