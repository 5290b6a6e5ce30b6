from pathlib import Path

import pytest
from typer.testing import CliRunner

from rebut.cli import application
from rebut.policy.policy import Policy
from tests.checking.cases import REFUNDS
from tests.models.chat.scripted import server  # noqa: F401

TEXT = REFUNDS.replace("limit:", "% Agreed with Sam.\nlimit:").replace(
    "30 days.\nr1", "30 days. % by law\nr1"
)
SHORTER = {"changes": [{"n": 7, "text": "limit: recent -< days <= 14 days."}], "refusal": ""}


@pytest.fixture
def llm(server, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    Path("shop.delp").write_text(TEXT)
    return server


def fix(*options, typed=None):
    command = ["policy", "fix", "shop.delp", "Refunds last 14 days", "--llm", "model", *options]
    return CliRunner().invoke(application(), command, input=typed)


@pytest.mark.parametrize("typed", [None, "n\n"])
def test_the_change_is_shown_and_not_made_without_a_yes(llm, typed):
    llm.script(SHORTER)
    result = fix(typed=typed)
    assert "+limit: recent -< days <= 14 days." in result.stdout
    assert "-> defeated" in result.stdout
    assert (result.exit_code, Path("shop.delp").read_text()) == (1, TEXT)


def test_a_yes_makes_it_keeps_comments_and_a_backup_and_runs_the_saved_cases(llm):
    Path("shop.cases").write_text('case "Three weeks"\n @given days = 21 days\n @expect refund: confirmed\n')
    llm.script(SHORTER)
    result = fix(typed="y\n")
    assert result.exit_code == 1
    assert 'case "Three weeks" fails' in result.stdout
    saved = Path("shop.delp").read_text()
    assert all(each in saved for each in ("days <= 14 days", "% Agreed with Sam.", "% by law"))
    assert Path("shop.delp.bak").read_text() == TEXT


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"n": 0, "text": "r9: refund -< gift."}, "`gift` is not declared"),
        ({"n": 99, "text": ""}, "no statement 99"),
        ({"n": 0, "text": 'r9: refund -< faulty.\n  @quote "Made up."'}, "the source does not say"),
    ],
)
def test_a_faulty_reply_goes_back_for_repair(llm, change, complaint):
    llm.script({"changes": [change], "refusal": ""}, SHORTER)
    assert fix("--yes").exit_code == 0
    assert complaint in llm.prompt()
    assert "r9" not in {each.label for each in Policy.load("shop.delp").rules}


def test_a_refusal_or_a_failure_changes_nothing(llm):
    llm.script("Sure!")
    assert fix("--yes").exit_code == 4
    llm.script({"changes": [], "refusal": "Which limit?"})
    assert "Which limit?" in fix("--yes").stderr
    assert Path("shop.delp").read_text() == TEXT


def test_an_edit_made_while_the_model_works_is_not_overwritten(llm):
    llm.script(lambda _: Path("shop.delp").write_text(TEXT + "% Mine\n") and SHORTER)
    assert "changed in the meantime" in fix("--yes").stderr
    assert Path("shop.delp").read_text().endswith("% Mine\n")
