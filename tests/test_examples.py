from pathlib import Path

import pytest
from typer.testing import CliRunner

import rebut
from rebut.cli import application
from rebut.documents.sources import read_document
from rebut.storage import cache_dir
from tests.models.chat.scripted import server

__all__ = ["server"]

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
POLICIES = ["support/returns.delp", "clinical/cystitis.delp", "arthritis/arthritis.delp"]
SALE = "I bought a fleece in the sale. It came 10 days ago and is unworn."
USUAL_CACHE = cache_dir()


@pytest.mark.parametrize("name", POLICIES)
def test_a_policy_file_matches_its_source(name):
    policy, source = rebut.Policy.load(EXAMPLES / name), read_document((EXAMPLES / name).with_suffix(".md"))
    assert [each.sha256 for each in policy.sources] == [source.sha256]
    assert all(rule.quotes for rule in policy.rules)
    assert all(q.text == source.text[slice(*q.span)] for rule in policy.rules for q in rule.quotes)


@pytest.mark.parametrize("name", POLICIES)
def test_its_saved_cases_pass_and_reach_every_rule(name):
    result = CliRunner().invoke(
        application(), ["policy", "test", str(EXAMPLES / name), "--min-coverage", "100"]
    )
    assert result.exit_code == 0, result.output


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "case", "answer", "verdict"),
    [
        (0, SALE, "You get a refund.", "defeated"),
        (
            0,
            "I paid full price. The fleece came 10 days ago and is unworn.",
            "You get a refund.",
            "confirmed",
        ),
        (
            1,
            "It burns when I pee and my urine is cloudy. My eGFR is 30.",
            "Prescribe nitrofurantoin.",
            "defeated",
        ),
        (
            2,
            "Both wrists and both knees are inflamed. She has a fever, and her uric acid is high.",
            "The patient has gout.",
            "defeated",
        ),
    ],
)
def test_the_local_reader_checks_against_it(name, case, answer, verdict):
    assert rebut.check(EXAMPLES / POLICIES[name], case=case, answer=answer).verdict == verdict


@pytest.mark.full
def test_an_llm_answers_and_the_local_reader_checks(server, monkeypatch):
    # The models stay where they are, and only the scripted replies go to the test's own cache.
    replies = cache_dir()
    monkeypatch.setattr("rebut.caches.cache_dir", lambda: replies)
    monkeypatch.setenv("REBUT_CACHE_DIR", str(USUAL_CACHE))
    server.script("You get a refund.", "We cannot refund the item.")
    report = rebut.ask(EXAMPLES / POLICIES[0], case=SALE, llm="m", local=True)
    assert [each.verdict for each in report.attempts] == ["defeated", "confirmed"]
    assert (report.reader, report.tokens.calls) == ("local", 2)
