"""A duty is left out only if the rules warrant it and it bears on what was asked."""

import pytest

import rebut
from rebut.checking.verdicts import replay
from rebut.errors import ModelError
from tests.readers.llm.library import POLICY, claim, fact, reads, section, sent

FINE, REFUSAL = fact("fine", "a fine"), claim("No.", "~borrow")


def check(answer="No.", **options):
    return rebut.check(POLICY, llm="m", case="I owe a fine.", answer=answer, require_complete=True, **options)


@pytest.mark.parametrize(("duties", "omitted"), [(["pay_first"], ["pay_first"]), ([], [])])
def test_a_duty_on_another_matter_is_no_omission(server, duties, omitted):
    server.script(reads([FINE], [REFUSAL], duties=duties))
    report = check()
    assert [each.literal for each in report.omitted] == omitted
    assert report.passes() == (not omitted)
    assert replay(report).omitted == report.omitted
    assert [each[0] for each in section(sent(server, "AnswerForm")[0], "Duties")] == ["pay_first"]


def test_the_model_cannot_impose_a_duty_that_the_rules_do_not(server):
    server.script(reads([fact("fine", "a fine", False)], [REFUSAL], duties=["pay_first"]))
    assert check().omitted == ()


def test_a_remark_that_gives_the_duty_speaks_of_it(server):
    remark = claim("Fines are paid at the desk.", None, restates=[5])
    server.script(reads([FINE], [REFUSAL, remark], duties=["pay_first"]))
    assert check("No. Fines are paid at the desk.").passes()


def test_one_sample_is_enough_to_keep_a_duty(server):
    server.script(lambda r: reads([FINE], [REFUSAL], duties=["pay_first"] if r.get("seed") else [])(r))
    assert check(samples=2).reason == "incomplete"


def test_a_misspelt_duty_goes_back(server):
    server.script(reads([FINE], [REFUSAL], duties=["pay"]))
    with pytest.raises(ModelError, match="duties: there is no term pay"):
        check()
