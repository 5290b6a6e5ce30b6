from dataclasses import replace
from html.parser import HTMLParser

from rebut.checking.report import (
    ClaimReport,
    Contest,
    Disagreement,
    Fallacy,
    Flip,
    Influence,
    Model,
    Node,
    Omission,
    Reason,
    Report,
    Verdict,
)
from rebut.documents.document import Quote
from rebut.readers.reader import Skipped
from rebut.rendering.html.pages import page
from rebut.rendering.html.report import report_html, report_page


class Page(HTMLParser):
    """Fails on a tag that is closed out of turn, or never."""

    def __init__(self, html):
        super().__init__()
        self.open, self.elements, self.texts = [], [], []
        self.feed(str(html))
        assert not self.open

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes), self.open.count("ul")))
        if tag != "meta":
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, text):
        if self.open and "style" not in self.open:
            self.texts.append((self.open[-1], text))

    @property
    def text(self):
        return " ".join("".join(text for _, text in self.texts).split())


FINDING = ("premise", "conclusion", "why", "rewrite", "counterexample")


def report_saying(word):
    """A report with every part filled in, and `word` in each of its texts."""
    quote = Quote(f"file{word}", (3, 9), f"quote{word}", f"heading{word}", 2)
    fact = Node("fact", f"fact{word}", True, "premise", f"literal{word}")
    rule = Node("rule", f"rule{word}", True, "attacks", None, f"r{word}", 0.58, "proper", (quote,), (fact,))
    claim = ClaimReport(
        f"claim{word}",
        (0, 6),
        "refund",
        Verdict.DEFEATED,
        None,
        0.79,
        instead=f"instead{word}",
        quotes=(quote,),
        questions=(f"question{word}",),
        assumed=(f"assumed{word}",),
        tree=Node("claim", f"root{word}", False, children=(rule, Node("missing", f"missing{word}", None))),
        arguments=(Influence(f"r{word}", f"argument{word}", "attacks", 0.58, -0.29),),
        flips=(Flip(f"flip{word}", {}, Verdict.CONFIRMED),),
    )
    return Report(
        verdict=Verdict.DEFEATED,
        reason=None,
        defeat_probability=0.79,
        hallucination=None,
        claims=(claim,),
        omitted=(Omission(f"omitted{word}", "duty", (quote,)),),
        fallacies=(
            Fallacy("false_dilemma", (0, 6), 0.9),
            Fallacy(
                "deductive_fallacy",
                (0, 6),
                0.8,
                "ignored_exception",
                quotes=(quote,),
                **{name: name + word for name in FINDING},
            ),
        ),
        skipped=(Skipped(f"skipped{word}", (0, 1)),),
        unread=(quote,),
        answer=f"answer{word}",
        disagreements=(Disagreement(f"name{word}", f"known{word}", (f"stated{word}",), quote),),
        models=(Model(f"model{word}", "1"),),
        contests=(Contest(Verdict.CONFIRMED, None, 0.1, (f"change{word}",)),),
        program=f"program{word}",
    )


def test_every_part_of_a_report_is_shown_and_stays_text():
    word = "\"'><b onclick=x>{{ 7 * 7 }}&amp;"
    hostile, plain = Page(report_page(report_saying(word))), Page(report_page(report_saying("!")))
    parts = "file quote heading fact rule claim instead question assumed root missing argument flip omitted"
    for part in [
        *parts.split(),
        *FINDING,
        "skipped",
        "answer",
        "name",
        "known",
        "stated",
        "model",
        "change",
        "program",
    ]:
        assert part + word in hostile.text
    assert [(tag, list(found)) for tag, found, _ in hostile.elements] == [
        (tag, list(found)) for tag, found, _ in plain.elements
    ]


def test_a_page_runs_and_fetches_nothing():
    html = report_page(report_saying("\ud83d"))
    assert not any(sign in html.encode() for sign in (b"<script", b"src=", b"href=", b"url(", b"@import"))


def test_a_body_that_is_not_markup_is_text():
    assert "<i>x</i>" in Page(page("title", "<i>x</i>")).text


def test_the_tree_keeps_its_shape_at_any_depth():
    node = Node("fact", "leaf", True)
    for _ in range(1500):
        node = Node("rule", "step", True, children=(node,))
    report = report_saying("")
    root = Node("claim", "root", True, children=(node, Node("fact", "sibling", False)))
    shown = Page(report_html(replace(report, claims=(replace(report.claims[0], tree=root),))))
    assert [depth for _, found, depth in shown.elements if "data-kind" in found] == [*range(1, 1502), 1]


def test_shared_words_are_marked_with_the_worse_verdict():
    claims = (
        ClaimReport("one two", (4, 11), None, Verdict.CONFIRMED, None, 0.1),
        ClaimReport("two", (8, 11), None, Verdict.UNDECIDED, Reason.NOT_COVERED, 0.5),
    )
    shown = Page(report_html(replace(report_saying(""), answer="Hi, one two.", claims=claims)))
    assert [text for tag, text in shown.texts if tag == "mark"] == ["one ", "two"]
    assert [found["title"] for tag, found, _ in shown.elements if tag == "mark"] == ["confirmed", "undecided"]
    assert "Hi, one two." in shown.text


def test_every_reason_is_put_in_words():
    for reason in Reason:
        report = replace(report_saying(""), verdict=Verdict.UNDECIDED, reason=reason)
        heading = Page(report_html(report)).text.partition("Defeat probability")[0]
        assert heading.startswith("? undecided ")
        assert len(heading.split()) > 4


def test_a_notebook_gets_the_same_view_with_its_style():
    report = report_saying("")
    shown = report._repr_html_()
    assert shown.startswith("<style>.rebut")
    assert shown.endswith(report_html(report))
