import json

import pytest
from typer.testing import CliRunner

import rebut
from rebut.checking.verdicts import replay
from rebut.cli import application
from rebut.errors import InputError, ModelError
from tests.models.chat.scripted import KEY, Raw, completion, failure, server
from tests.readers.llm.library import (
    COMPILED,
    MAY,
    POLICY,
    SOURCE,
    claim,
    fact,
    model,
    rule,
    section,
    sent,
    term,
)

__all__ = ["server"]

MAY_NOT, PAY, CAFE = "You may not borrow one.", "Pay your fine first.", "The cafe opens at nine."
GOUT, IMMUNE = "It is gout.", "It is immune arthritis."
OWING = "I am a member and owe a fine."
SENSES = {MAY: "borrow", MAY_NOT: "~borrow", PAY: "pay_first", CAFE: None, GOUT: "gout", IMMUNE: "immune"}
WORDS = ("member", "fine", "staff", "symmetric", "fever")
KNOWLEDGE = {
    "knowledge": ["Gout goes with high uric acid.", "Symmetric arthritis with fever is immune, not gout."],
    "terms": [
        term("gout", "outcome", meaning="You have gout.", closing="open"),
        term("immune", "outcome", meaning="You have immune arthritis.", closing="open"),
        *map(term, ("uric", "symmetric", "fever")),
    ],
    "rules": [rule("r1", 1, "gout", "uric"), rule("r2", 2, "immune", "symmetric", "fever")],
    "preferences": [{"sentences": [2], "stronger": "immune", "weaker": "gout", "conditions": ["fever"]}],
}


def facts_in(request):
    text, known = section(request, "Case")[0]["text"], [each[0] for each in section(request, "Terms")]
    return {"facts": [fact(word, word) for word in (*WORDS, "uric") if word in text and word in known]}


def claims_in(request):
    answer = section(request, "Answer")[0]["text"]
    claims = [claim(words, sense) for words, sense in SENSES.items() if words in answer]
    return {"claims": claims, "skipped": [] if claims else [answer]}


def answers(*said):
    """A model that gives these answers in turn, and then repeats the last."""
    return model(
        SourceForm=COMPILED,
        KnowledgeForm=KNOWLEDGE,
        CaseForm=facts_in,
        AnswerForm=claims_in,
        Steps={"findings": []},
        prose=lambda request: said[min(len(request["messages"]) // 2, len(said)) - 1],
    )


def test_a_defeated_answer_is_corrected(server):
    server.script(answers(MAY, MAY_NOT))
    report = rebut.ask(SOURCE, case=OWING, llm="m")
    assert [(each.answer, each.verdict) for each in report.attempts] == [
        (MAY, "defeated"),
        (MAY_NOT, "confirmed"),
    ]
    assert (report.answer, report.verdict, report.attempts[1].correction) == (MAY_NOT, "confirmed", None)
    first, second = sent(server, "prose")
    assert "Staff may borrow one" in section(first, "Source")[-1]["text"]
    assert second["messages"][-1]["content"] == report.attempts[0].correction
    defeat = json.loads(report.attempts[0].correction.splitlines()[-1])
    assert defeat["claim"] == MAY and "unless they owe a fine" in defeat["source"][0]
    assert any(step.startswith(("attacks, holds", "> attacks, holds")) for step in defeat["argument"])
    assert len(sent(server, "CaseForm")) == 1
    assert report.tokens.calls == len(server.requests) == 7
    assert rebut.Report.from_dict(report.to_dict()) == report == replay(report)


def test_an_answer_that_stays_defeated_says_so(server, tmp_path):
    server.script(answers(MAY))
    result = run(tmp_path, "ask", "--attempts", "2", "--html", tmp_path / "out.html")
    assert result.exit_code == 1 and len(sent(server, "prose")) == 2
    assert "Answer 2" in result.stdout and "stays defeated" in result.stdout
    assert (tmp_path / "out.html").read_text("utf-8").count(MAY) > 2
    printed = json.loads(run(tmp_path, "ask", "--attempts", "2", "--json").stdout)
    assert [each["verdict"] for each in (printed, *printed["attempts"])] == ["defeated"] * 3


@pytest.mark.parametrize(("answer", "reason"), [(MAY, "missing_fact"), ("Are you a member?", "no_claims")])
def test_a_missing_fact_gives_the_question(server, answer, reason):
    server.script(answers(answer))
    report = rebut.ask(SOURCE, case="May I have a laptop?", llm="m")
    assert (report.reason, len(report.attempts)) == (reason, 1)
    assert "member" in report.question


def test_an_omission_is_corrected(server):
    server.script(answers(MAY_NOT, f"{MAY_NOT} {PAY}"))
    report = rebut.ask(POLICY, case=OWING, llm="m")
    assert [len(each.omitted) for each in report.attempts] == [1, 0]
    assert "Fines must be paid at the desk." in report.attempts[0].correction


def test_an_unsupported_claim_is_corrected(server):
    server.script(answers(f"{MAY} {CAFE}", MAY))
    report = rebut.ask(SOURCE, case="I am a member.", llm="m")
    assert [each.reason for each in report.attempts] == ["not_covered", None]
    assert report.attempts[0].correction.endswith(f'# Not supported\n{{"claim": "{CAFE}"}}')


def test_known_facts_reach_the_model_and_outrank_the_case(server):
    server.script(answers(MAY))
    report = rebut.ask(SOURCE, case=OWING, llm="m", facts={"fine": False}, as_of="2026-04-03")
    assert (report.verdict, report.as_of) == ("confirmed", "2026-04-03")
    assert section(sent(server, "prose")[0], "Known facts") == [{"fact": "You are fine.", "value": False}]


def test_the_correction_serves_a_loop_of_ones_own(server):
    server.script(answers())
    checker = rebut.Checker(SOURCE, llm="m")
    wrong, right = (checker.check(case=OWING, answer=answer) for answer in (MAY, MAY_NOT))
    assert MAY in rebut.correction(wrong) and rebut.correction(right) is None
    assert (wrong.tokens.calls, right.tokens.calls, len(server.requests)) == (4, 1, 5)


@pytest.mark.parametrize("denials", [[], [rule("r0", 2, "~gout", "symmetric", relations=["exception"])]])
def test_with_no_source_the_rules_are_the_models_own(server, monkeypatch, denials):
    monkeypatch.setitem(KNOWLEDGE, "rules", [*denials, *KNOWLEDGE["rules"]])
    server.script(answers(GOUT, IMMUNE))
    case = "High uric acid, symmetric swelling and fever."
    report = rebut.check(case=case, answer=GOUT, llm="m")
    assert (report.verdict, report.rules_from_model) == ("defeated", True)
    assert report.claims[0].instead == "You have immune arthritis."
    assert {quote.source for quote in report.claims[0].quotes} == {"the model's own knowledge"}
    assert GOUT not in str(sent(server, "KnowledgeForm"))
    asked = rebut.ask(case=case, llm="m")
    assert (asked.answer, asked.verdict, asked.rules_from_model) == (IMMUNE, "confirmed", True)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"case": " "}, "the case is empty"),
        ({"attempts": 0}, "attempts must be from 1 to 10"),
        ({"facts": {"membr": True}}, "member"),
        ({"local": True, "samples": 2}, "cannot go with the local reader"),
    ],
)
def test_bad_input_costs_no_call(server, options, words):
    with pytest.raises(InputError, match=words):
        rebut.ask(POLICY, **{"case": OWING, "llm": "m", **options})
    assert server.requests == []


def test_a_failure_while_correcting_is_an_error(server):
    server.script(answers(MAY, completion(None, refusal="No.")))
    with pytest.raises(ModelError, match="refused"):
        rebut.ask(SOURCE, case=OWING, llm="m")


def run(tmp_path, command, *more):
    (tmp_path / "laptops.md").write_text(SOURCE)
    arguments = [command, tmp_path / "laptops.md", "--case", OWING, "--llm", "m", *more]
    return CliRunner().invoke(application(), list(map(str, arguments)))


@pytest.mark.parametrize("command", [("ask",), ("check", "--answer", MAY)])
@pytest.mark.parametrize(
    "fault",
    [
        "Sorry, I can't help.",
        completion(None, refusal="No."),
        completion(json.dumps(COMPILED), "length"),
        completion(""),
        Raw("<html>Sign in</html>"),
        failure(429, "slow down"),
        failure(401, f"bad key {KEY}"),
    ],
)
def test_a_fault_exits_4_with_no_verdict(server, tmp_path, command, fault):
    server.script(fault)
    result = run(tmp_path, *command, "--json")
    assert (result.exit_code, result.stdout, server.cached()) == (4, "", [])
    assert result.stderr.startswith(f"error: m at {server.url}") and KEY not in result.stderr


def test_the_key_reaches_no_report_or_cache(server, tmp_path):
    server.script(answers(MAY_NOT))
    result = run(tmp_path, "ask", "--json")
    assert result.exit_code == 0 and server.cached()
    assert KEY not in result.output + "".join(path.read_text() for path in server.cached())


def test_ask_needs_an_llm():
    result = CliRunner().invoke(application(), ["ask", "--case", OWING])
    assert result.exit_code == 2 and "give --llm" in result.stderr


def test_a_cited_passage_must_support_its_claim(server):
    compiled = {
        "terms": [term("borrow", "outcome"), term("cafe", "outcome")],
        "rules": [rule("r1", 1, "borrow"), rule("r2", 2, "cafe")],
    }

    def whole(request):
        return {"claims": [claim(section(request, "Answer")[0]["text"], "borrow")]}

    server.script(model(SourceForm=compiled, AnswerForm=whole))
    checker = rebut.Checker(["Anyone may borrow a laptop.", CAFE], llm="m")
    reports = [checker.check(answer=f"You may borrow a laptop (passage {n}).") for n in (1, 2)]
    assert [(each.verdict, each.reason) for each in reports] == [
        ("confirmed", None),
        ("undecided", "not_covered"),
    ]
