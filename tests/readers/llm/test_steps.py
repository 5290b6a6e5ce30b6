import pytest

import rebut
from tests.readers.llm.library import MAY, POLICY, claim, fact, model, section, sent

CASE = "I am a member, aged 30, and I owe a fine."
FAULTY, SOUND = "You are a member, so you may borrow a laptop.", "You owe a fine, so you may not borrow one."
FACTS = {"facts": [fact("member", "a member"), fact("age", "30", "30 years"), fact("fine", "owe a fine")]}
SENSES = {FAULTY: ("member", "borrow"), SOUND: ("fine", "~borrow"), MAY: (None, "borrow")}


def answer_in(request):
    return section(request, "Answer")[0]["text"]


def steps_in(request):
    parts = zip(answer_in(request).split(", so "), SENSES[answer_in(request)], strict=True)
    premise, conclusion = ({"quote": quote, "states": states} for quote, states in parts)
    return {"steps": [{"premises": [premise], "conclusion": conclusion}]}


def reader(**more):
    claims = lambda request: {"claims": [claim(answer_in(request), SENSES[answer_in(request)][1])]}  # noqa: E731
    return model(**{"CaseForm": FACTS, "AnswerForm": claims, "ReasoningForm": steps_in} | more)


def test_a_fault_comes_with_a_rewrite_that_was_checked_again(server):
    server.script(reader(RewriteForm={"rewrite": SOUND}))
    report = rebut.check(POLICY, case=CASE, answer=FAULTY, llm="m", fallacies=True)
    [found] = report.fallacies
    assert (found.form, found.rule, found.premise) == ("ignored_exception", "r1", "You are a member")
    assert found.rewrite == SOUND
    assert SOUND in map(answer_in, sent(server, "AnswerForm"))
    assert report.tokens.calls == len(server.requests)


@pytest.mark.parametrize("rewrite", [FAULTY, MAY])
def test_a_rewrite_that_fails_its_check_is_not_offered(server, rewrite):
    server.script(reader(RewriteForm={"rewrite": rewrite}))
    [found] = rebut.check(POLICY, case=CASE, answer=FAULTY, llm="m", fallacies=True).fallacies
    assert found.rewrite is None


def test_an_answer_with_no_reasons_costs_no_further_call(server):
    server.script(reader())
    assert rebut.check(POLICY, case=CASE, answer=MAY, llm="m", fallacies=True).tokens.calls == 2


@pytest.mark.parametrize(
    ("step", "problem"),
    [
        ({"options": [{"quote": "made up", "states": None}]}, "'made up' is not in the answer"),
        ({"options": [{"quote": "a member", "states": "vip"}]}, "there is no term vip"),
        ({"premises": [{"quote": "a member", "states": "member"}]}, "give premises and a conclusion"),
    ],
)
def test_an_unusable_step_is_sent_back_and_the_verdict_stands(server, step, problem):
    server.script(reader(ReasoningForm={"steps": [step]}))
    report = rebut.check(POLICY, case=CASE, answer=FAULTY, llm="m", fallacies=True)
    assert (report.verdict, report.fallacies) == ("defeated", ())
    assert problem in report.fallacies_error
    assert report.tokens.calls == len(server.requests) == 5


def test_a_failed_rewrite_keeps_the_verdict_and_the_fault(server):
    server.script(reader(RewriteForm={"rewrite": " "}))
    report = rebut.check(POLICY, case=CASE, answer=FAULTY, llm="m", fallacies=True)
    assert (report.verdict, report.fallacies[0].form) == ("defeated", "ignored_exception")
    assert "the rewrite is empty" in report.fallacies_error


def test_an_llm_looks_for_fallacies_only_if_asked(server):
    server.script(reader())
    report = rebut.check(POLICY, case=CASE, answer=FAULTY, llm="m")
    assert (report.verdict, report.tokens.calls, report.steps) == ("defeated", 2, ())


def test_ask_corrects_a_right_conclusion_for_a_wrong_reason(server):
    facts = {"facts": FACTS["facts"][:2]}
    circle = {"premises": [{"quote": "You are a member", "states": "borrow"}]}
    circle["conclusion"] = {"quote": "you may borrow a laptop", "states": "borrow"}
    prose = lambda request: MAY if len(request["messages"]) > 2 else FAULTY  # noqa: E731
    server.script(reader(CaseForm=facts, ReasoningForm={"steps": [circle]}, prose=prose))
    first, second = rebut.ask(POLICY, case=CASE, llm="m").attempts
    assert (first.verdict, first.fallacies[0].form) == ("confirmed", "circular_support")
    assert "circular support" in first.correction
    assert (second.answer, second.fallacies, second.correction) == (MAY, (), None)
