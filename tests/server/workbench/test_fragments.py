import json
import re
from importlib.resources import files

import lxml.html
import pytest

from tests.checking import orders
from tests.checking.cases import BAGS, LAPTOPS, REFUNDS

MARKUP = "</textarea><img src=x onerror=alert(1)>"


def fragment(html):
    return lxml.html.fragment_fromstring(html, create_parent=True)


def part(api, route, rules, source=(), **fields):
    reply = api.post(f"/workbench/{route}", json={"rules": rules, "source": list(source), **fields})
    assert reply.is_success, reply.text
    return fragment(reply.json())


def view(api, rules, **asked):
    report = api.post("/v1/check", json={"rules": rules, **asked}).json()
    return api.post("/workbench/view", json={"report": report}).json()


def test_the_page_needs_nothing_from_outside(api):
    names = [each.name for each in files("rebut.server.workbench").joinpath("assets").iterdir()]
    for path in ["/", *(f"/assets/{name}" for name in [*names, "report.css"])]:
        reply = api.get(path)
        assert reply.is_success
        assert not re.search(r"https?://(?!www\.w3\.org/2000/svg)", reply.text)
    assert api.get("/assets/routes.py").status_code == 404


@pytest.mark.parametrize(
    "rules",
    [LAPTOPS, BAGS, "a -< b. c -< d.", "flies(X) -< bird(X).", orders.PATH.read_text("utf-8")],
    ids=["laptops", "bags", "one line", "variables", "entities and tables"],
)
def test_every_rule_has_a_form_and_can_be_reviewed_excepted_and_removed(api, rules):
    for at in part(api, "rules", rules).xpath(".//*[@class='rule']/@data-at"):
        assert part(api, "form", rules, form="rule", at=int(at)).xpath(".//textarea")
        for kind in ("review", "add_exception", "remove"):
            edit = {"kind": kind, "rule": at, "words": "It is a holiday"}
            reply = api.post("/workbench/edit", json={"rules": rules, "source": [], "edit": edit})
            assert reply.is_success, reply.text
            assert reply.json() != rules


def test_one_alternative_of_a_condition_can_be_removed(api):
    rules = "r1: a -< at least 1 of (b, c)."
    *_, form = part(api, "form", rules, form="rule", at=0).xpath(".//form[input/@name='part']")
    edit = {"kind": form.get("data-kind"), **form.fields}
    assert (
        "r1: a -< b." in api.post("/workbench/edit", json={"rules": rules, "source": [], "edit": edit}).json()
    )


def test_a_finding_names_its_rules_and_a_case_in_english(api):
    text = " ".join(part(api, "lint", "r1: a -< b.\nr2: ~a -< c.").text_content().split())
    assert "Conflict: these rules disagree" in text
    assert "If b, then a." in text
    assert "For example: B. C." in text


def test_a_change_in_english_needs_an_llm(api):
    assert api.post("/workbench/fix", json={"rules": LAPTOPS, "request": "No fines"}).status_code == 409


def test_lint_compares_with_the_source_that_was_sent_and_never_with_a_file(api, tmp_path):
    (path := tmp_path / "rules.md").write_text("Other words.")
    rules = f'source "{path}"\n  @sha256 "0"\na -< b.'
    for sent in ([], [{"name": "other.md", "text": "."}]):
        assert "No conflicts" in part(api, "lint", rules, sent).text_content()
    assert "has changed" in part(api, "lint", rules, [{"name": str(path), "text": "."}]).text_content()


def test_the_controls_hold_the_facts_with_open_questions_first(api):
    controls = fragment(view(api, REFUNDS, case="~sale", answer="refund")["controls"])
    facts = controls.find_class("fact")
    assert facts[0].get("data-question")
    assert {each.get("data-fact") for each in facts} >= {"days", "sale", "faulty"}
    assert controls.xpath("//*[@data-fact='sale']//input[@checked]/@value") == ["no"]
    assert controls.xpath("//*[@data-rule='r2']/input/@value") == ["0.58"]
    bags = view(api, BAGS, answer="total = $80", facts={"weight": ["20 lb", "30 lb"]})
    assert fragment(bags["controls"]).xpath("//*[@data-fact='weight']/input/@value") == ["20 lb; 30 lb"]


def test_text_stays_text(api):
    rules = f'condition b: "{MARKUP}"\noutcome a: "{MARKUP}"\n"{MARKUP}": a -< b.\n  @quote "{MARKUP}"\n'
    shown = view(api, rules, answer="a")
    forms = (part(api, "form", rules, form=each, at=0) for each in ("rule", "sentence", "exception"))
    for page in [fragment(shown["html"]), fragment(shown["controls"]), part(api, "rules", rules), *forms]:
        assert MARKUP in page.text_content()
        assert not page.xpath(".//img")


def test_a_table_stands_beside_its_quote(api):
    rows = part(api, "rules", orders.PATH.read_text("utf-8")).find_class("statement")
    [row] = [each for each in rows if "Collection is charged by weight." in each.text_content()]
    assert row.xpath(".//*[starts-with(@data-label, 'rates_')]")


def test_what_the_release_saved_opens_and_replays(api, shared):
    folder = shared / "released"
    rows = [json.loads(line) for line in (folder / "batch.jsonl").read_text().splitlines()]
    rows += [{"report": json.loads(path.read_text())} for path in sorted(folder.glob("report_*.json"))]
    rows = [row for row in rows if "report" in row]
    read = api.post("/workbench/rows", json={"rows": dict(enumerate(rows))}).json()
    assert read[0]["case"] == rows[0]["Question"]
    for report in (row["report"] for row in rows):
        rules = api.post("/workbench/recorded", json={"report": report}).json()
        again = api.post("/workbench/replay", json={"report": report, "rules": rules}).json()
        assert again["verdict"] == report["verdict"]


def test_a_record_whose_claim_the_rules_lack_is_an_error_and_no_verdict(api):
    report = api.post("/v1/check", json={"rules": LAPTOPS, "claim": "borrow"}).json()
    assert api.post("/workbench/replay", json={"report": report, "rules": REFUNDS}).status_code == 422
