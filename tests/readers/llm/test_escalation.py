"""A first reader reads every check, and the LLM only those that it leaves unclear."""

import pytest

import rebut
from rebut.errors import InputError, ModelError
from rebut.policy.formulas import Literal
from rebut.readers.reader import Claim, Fact, Reading
from tests.readers.llm.library import COMPILED, MAY, POLICY, SOURCE, claim, fact, model, reads, sent


class First:
    """Sure of a fine, and unsure of any case that says "perhaps"."""

    name, revision = "local", None

    def compile(self, documents):
        return POLICY

    def read(self, policy, case, answer):
        made = Claim(answer, (0, len(answer)), Literal("borrow"), unclear="perhaps" in case.text)
        return Reading((Fact("fine", True),) if "fine" in case.text else (), (made,))


def check(case, source=POLICY):
    return rebut.check(source, reader=First(), escalate="m", case=case, answer=MAY)


@pytest.mark.parametrize(("case", "expected"), [("I owe a fine.", "defeated"), ("Hello.", "missing_fact")])
def test_what_is_clear_stays_on_the_machine(server, case, expected):
    report = check(case)
    assert (report.reason or report.verdict, report.reader, report.tokens) == (expected, "local", None)
    assert server.requests == []


def test_what_is_unclear_is_read_again(server):
    server.script(reads([fact("member", "member"), fact("age", "30", "30 years")], [claim(MAY, "borrow")]))
    report = check("A member, 30: perhaps?")
    assert (report.verdict, report.reader, report.tokens.calls) == ("confirmed", "llm", 2)


def test_the_llm_writes_its_own_rules_for_a_document(server):
    forms = {
        "CaseForm": {"facts": [fact("member", "member")]},
        "AnswerForm": {"claims": [claim(MAY, "borrow")]},
    }
    server.script(model(SourceForm=COMPILED, **forms))
    assert check("A member: perhaps?", SOURCE).verdict == "confirmed"
    assert len(sent(server, "SourceForm")) == 1


def test_a_failure_of_the_llm_is_an_error(server):
    with pytest.raises(ModelError):
        check("perhaps")


def test_a_batch_escalates_rows_that_bring_their_own_source(server):
    forms = {
        "CaseForm": {"facts": [fact("member", "member")]},
        "AnswerForm": {"claims": [claim(MAY, "borrow")]},
    }
    server.script(model(SourceForm=COMPILED, **forms))
    rows = [
        {"source": SOURCE, "case": case, "answer": MAY} for case in ("A fine.", "A fine member: perhaps?")
    ]
    found = rebut.check_many(rows, reader=First(), escalate="m", llm_url=server.url)
    assert (found.errors, len(sent(server, "AnswerForm"))) == (0, 1)


def test_it_cannot_go_with_an_llm_that_reads_everything():
    with pytest.raises(InputError, match="cannot go with --llm"):
        rebut.Checker(POLICY, llm="m", escalate="m")
