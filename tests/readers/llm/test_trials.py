"""Compiling tries its rules on cases from the source, and keeps plain statements as quotations."""

import pytest
from typer.testing import CliRunner

import rebut
from rebut.authoring.ledger import stamped
from rebut.authoring.review import reviewed_rules
from rebut.authoring.updating.update import update
from rebut.cli import application
from rebut.documents.document import Document
from rebut.errors import ModelError
from rebut.readers.llm.reader import LlmReader
from tests.readers.llm.library import COMPILED, SOURCE, claim, model, reads, rule, section, sent, term

OWING = {"name": "owes a fine", "given": ["member", "fine"], "result": "~borrow"}
CLEAR = {"name": "owes nothing", "given": ["member"], "result": "borrow"}
CASES = {"cases": [OWING, CLEAR]}
MEMBERS, FINES, STAFF = COMPILED["rules"]
FORGETFUL = COMPILED | {"rules": [MEMBERS, STAFF | {"overrides": []}]}
NOTHING = {"terms": [], "rules": []}


def labels(server, repair, first=FORGETFUL):
    server.script(model(SourceForm=first, TrialsForm=CASES, RepairForm=repair))
    return [each.label for each in rebut.compile(SOURCE, llm="m").rules]


def test_cases_are_written_without_the_rules_and_sound_rules_need_no_repair(server):
    assert labels(server, None, COMPILED) == ["members", "fines", "staff_anyway"]
    [request] = sent(server, "TrialsForm")
    assert "staff_anyway" not in str(request) and len(section(request, "Source")) == 4
    assert len(server.requests) == 2


def test_a_forgotten_exception_is_mended(server):
    assert labels(server, NOTHING | {"rules": [FINES]}) == ["members", "staff_anyway", "fines"]
    assert section(sent(server, "RepairForm")[0], "Failed cases") == [OWING | {"rules_give": "defeated"}]


def test_a_wrong_rule_is_replaced(server):
    repair = NOTHING | {"withdrawn": ["members"], "rules": [MEMBERS | {"label": "again"}, FINES]}
    assert labels(server, repair) == ["staff_anyway", "again", "fines"]


def test_a_repair_that_breaks_another_case_is_dropped(server):
    ban = rule("ban", 2, "~borrow", "member", relations=["exception"])
    assert labels(server, NOTHING | {"rules": [ban]}) == ["members", "staff_anyway"]


@pytest.mark.parametrize(
    ("label", "problem"), [("members", r"sentences \[2\] are neither cited"), ("x", "no rule or table x")]
)
def test_a_repair_cannot_lose_a_sentence(server, label, problem):
    with pytest.raises(ModelError, match=problem):
        labels(server, NOTHING | {"withdrawn": [label]})


@pytest.mark.parametrize(
    ("given", "problem"),
    [(["borrow"], "among its own facts"), (["vip"], "no term vip"), (["fine", "~fine"], "twice")],
)
def test_an_invalid_case_is_an_error(server, given, problem):
    server.script(model(SourceForm=COMPILED, TrialsForm={"cases": [CLEAR | {"given": given}]}))
    with pytest.raises(ModelError, match=problem):
        rebut.compile(SOURCE, llm="m")


def test_the_cases_are_saved_once_beside_the_policy(server, tmp_path):
    server.script(model(SourceForm=FORGETFUL, TrialsForm=CASES, RepairForm=NOTHING))
    source, output = tmp_path / "laptops.md", tmp_path / "laptops.delp"
    source.write_text(SOURCE)
    for _ in range(2):
        words = ["compile", str(source), "--llm", "m", "-o", str(output), "--overwrite"]
        assert "1 of 2 cases pass" in CliRunner().invoke(application(), words).stderr
    tested = CliRunner().invoke(application(), ["policy", "test", str(output)])
    assert 'case "owes a fine" fails' in tested.stdout and "1 passed, 1 failed" in tested.stdout


def test_a_later_part_amends_an_earlier_term(server):
    wider = term("borrow", "outcome", meaning="You may borrow a device.", closing="open", amends=True)

    def part(request):
        shown = [each["n"] for each in section(request, "Source")]
        left = [{"sentence": n, "reason": "no_rule"} for n in shown if n > 3]
        return (COMPILED if 1 in shown else {"terms": [wider], "rules": []}) | {"leftovers": left}

    server.script(model(SourceForm=part))
    borrow = rebut.compile(SOURCE + "\n\n# More\n\n" + "The view is fine. " * 175, llm="m").vocabulary[
        "borrow"
    ]
    assert (borrow.meaning, borrow.closing) == ("You may borrow a device.", "open")


DESKS = SOURCE + "\n\n| Desk | Floor |\n|---|---|\n| Loans | 2 |\n"
STATED = COMPILED | {"leftovers": [*COMPILED["leftovers"], {"sentence": 6, "reason": "statement"}]}


def test_a_plain_statement_stays_a_quotation_that_a_remark_can_rest_on(server):
    server.script(model(SourceForm=STATED))
    policy = rebut.Policy.parse(rebut.compile(DESKS, llm="m").to_text())
    assert [(each.label, each.under) for each in policy.quotations] == [
        ("s1", ""),
        ("s4", "s1"),
        ("s5", "s4"),
        ("s6", "s5"),
    ]
    assert not reviewed_rules(policy)
    server.script(reads([], [claim("Loans are on floor 2.", None, restates=[6])]))
    report = rebut.check(policy, llm="m", answer="Loans are on floor 2.")
    assert (report.verdict, report.claims[0].quotes[0].text) == ("confirmed", "| Loans | 2 |")
    assert "Floor" in section(sent(server, "AnswerForm")[0], "Source")[-1][2]["under"]


def test_an_update_replaces_a_changed_quotation(server):
    server.script(model(SourceForm=STATED))
    before, after = (Document("desks.md", text) for text in (DESKS, DESKS.replace("| 2 |", "| 3 |")))
    old = stamped(LlmReader("m").compile([before]), [before])
    server.script(NOTHING | {"leftovers": [{"sentence": 6, "reason": "statement"}]})
    new = update(old, [after], LlmReader("m")).policy
    assert [each.quote.text for each in new.quotations[2:]] == ["| Desk | Floor |", "| Loans | 3 |"]
    assert new.quotations[-1].under == new.quotations[-2].label
