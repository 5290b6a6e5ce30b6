import re
from importlib.resources import files

import lxml.html
import pytest

from rebut.server.workbench.editor import editor_html
from tests.checking import orders
from tests.checking.cases import BAGS, LAPTOPS, REFUNDS

MARKUP = "</textarea><img src=x onerror=alert(1)>"


def fragment(html):
    return lxml.html.fragment_fromstring(html, create_parent=True)


def editor(api, rules, source=()):
    return fragment(api.post("/workbench/editor", json={"rules": rules, "source": list(source)}).json())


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
    [LAPTOPS, REFUNDS, "a -< b. c -< d.", f"% {MARKUP}\r\n\r\na -< b. % why\r\n  @weight 0.5\r\n% end &amp;"],
    ids=["laptops", "refunds", "one line", "comments"],
)
def test_the_editors_parts_make_up_the_file(api, rules):
    parts = editor(api, rules).xpath(".//textarea[@data-part]")
    assert "".join((each.text or "").removeprefix("\n") for each in parts) == rules.replace("\r\n", "\n")


def test_a_finding_stands_beside_its_rule(api):
    page = editor(api, "r1: a -< b.\nr2: ~a -< c.")
    assert "Conflict" in page.find_class("lint")[0].text_content()
    assert [each.text_content().strip() for each in page.find_class("flag")] == ["⚠ conflict"]


def test_lint_compares_with_the_source_that_was_sent_and_never_with_a_file(api, tmp_path):
    (path := tmp_path / "rules.md").write_text("Other words.")
    rules = f'source "{path}"\n  @sha256 "0"\na -< b.'
    for sent in ([], [{"name": "other.md", "text": "."}]):
        assert "Lint finds nothing" in editor(api, rules, sent).text_content()
    assert "has changed" in editor(api, rules, [{"name": str(path), "text": "."}]).text_content()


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
    for page in [*map(fragment, view(api, rules, answer="a").values()), editor(api, rules)]:
        assert MARKUP in page.text_content()
        assert not page.xpath(".//img")


def test_a_table_is_edited_beside_its_quote():
    page = editor_html(orders.PATH.read_text("utf-8"), ())
    assert '<span class="text">Collection is charged by weight.</span>' in page
    assert 'aria-label="Rule table rates"' in page
