import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

import rebut
from rebut.checking.verdicts import replay
from rebut.errors import InputError, ModelError
from rebut.policy.case import CaseProgram
from rebut.policy.policy import Policy
from tests.checking.cases import BAGS, LAPTOPS, REFUNDS, FormalReader

DEADLINE = """
outcome refund: "Refund."
date today: "Today is ___."
date bought: "It was bought on ___."
refund -< today <= bought + 30 days.
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REBUT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def check(source, answer="borrow", **options):
    return rebut.check(source, answer=answer, reader=FormalReader(), **options)


def test_a_source_is_text_a_path_a_policy_or_a_list(tmp_path):
    (tmp_path / "rules.txt").write_text(LAPTOPS)
    (tmp_path / "rules.delp").write_text(LAPTOPS)
    policy = Policy.parse(LAPTOPS)
    for source in (
        LAPTOPS,
        tmp_path / "rules.txt",
        tmp_path / "rules.delp",
        policy,
        [policy, REFUNDS.replace("r2_lifted", "off")],
    ):
        assert check(source, case="member; fine").verdict == "defeated"


def test_policies_given_together_keep_their_own_priorities():
    both = [Policy.parse(REFUNDS), Policy.parse(LAPTOPS)]
    assert check(both, case="fine; staff").verdict == "confirmed"
    with pytest.raises(InputError, match="two sources give 'member' different meanings"):
        check([*both, Policy.parse('condition member: "You sit in parliament."')])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (" \n", "the source is empty"),
        ([], "the source is an empty list"),
        ("returns policy.md", r"looks like a file name.*Path\('returns policy.md'\)"),
        (Path("nowhere.md"), "nowhere.md: no such file"),
        (b"rules", "a source is text, a Path or a Policy, not bytes"),
        (None, "there is no source"),
    ],
)
def test_a_bad_source_is_refused_before_anything_is_read(source, message):
    with pytest.raises(InputError, match=message):
        rebut.Checker(source, reader=FormalReader())


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"answer": " "}, "the answer is empty"),
        ({"answer": None}, "the answer must be text"),
        ({"answer": "a" * 100_001}, "100,001 characters, over the limit of 100,000"),
        ({"as_of": "03/04/2026"}, "as_of: cannot read '03/04/2026' as a date"),
        ({"facts": {"dys": 3}}, "no fact named 'dys'; did you mean `days`"),
        ({"facts": {"days": "3 kg"}}, "the fact 'days': it is measured in days, which 3 kg is not"),
        ({"facts": {"days": True}}, "the fact 'days': it is a number"),
        ({"facts": {"days": float("nan")}}, "not a finite number"),
        ({"facts": {"sale": 1}}, "the fact 'sale': it is a yes or no"),
        ({"facts": {"r2_lifted": True}}, "no fact named 'r2_lifted'"),
        ({"facts": ["sale"]}, "facts must be a record"),
    ],
)
def test_bad_input_names_its_cause(given, message):
    with pytest.raises(InputError, match=message):
        check(REFUNDS, **{"answer": "refund", **given})


def test_a_source_is_compiled_once_however_many_threads_ask():
    checker = rebut.Checker(LAPTOPS, reader=FormalReader())
    cases = ["member", "member; fine"] * 8
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(lambda case: checker.check(case=case, answer="borrow"), cases))
    assert [report.verdict for report in reports] == ["confirmed", "defeated"] * 8
    assert checker.reader.compiles == 1
    assert asyncio.run(checker.acheck(case="member", answer="borrow")) == reports[0]


def test_compiled_policies_are_cached_by_text_and_revision(cache):
    def compiles(source, revision):
        reader = FormalReader(revision)
        assert rebut.compile(source, reader=reader) == Policy.parse(source)
        return reader.compiles

    runs = [(LAPTOPS, "1"), (LAPTOPS, "1"), (LAPTOPS, "2"), (REFUNDS, "1"), (LAPTOPS, None)]
    assert [compiles(*run) for run in runs] == [1, 0, 1, 1, 1]
    for path in (cache / "policies").iterdir():
        path.write_text("half a fi")
    assert compiles(LAPTOPS, "1") == 1


def test_a_cache_that_cannot_be_written_is_no_obstacle(cache):
    cache.write_text("a file, not a folder")
    assert rebut.compile(LAPTOPS, reader=FormalReader("1")).rules


def test_known_facts_outrank_the_case_and_the_disagreement_is_reported():
    report = check(REFUNDS, "refund", case="days = 3 days; ~sale", facts={"days": "6 weeks", "sale": "no"})
    assert (report.verdict, report.facts) == ("defeated", {"days": "6 weeks", "sale": False})
    assert [(each.predicate, each.known, each.stated) for each in report.disagreements] == [
        ("days", "6 weeks", "3 days")
    ]
    assert not check(REFUNDS, "refund", case="days = 7 days", facts={"days": "1 week"}).disagreements


def test_as_of_is_today_and_the_report_keeps_it():
    facts = {"bought": "2026-03-01"}
    assert check(DEADLINE, "refund", facts=facts, as_of="2026-03-31").verdict == "confirmed"
    late = check(DEADLINE, "refund", facts=facts, as_of=date(2026, 4, 1))
    assert (late.verdict, late.as_of) == ("defeated", "2026-04-01")
    assert "fact today: 2026-04-01" in late.program
    assert check(DEADLINE, "refund", facts={"bought": date.today()}).verdict == "confirmed"


def test_a_bot_cannot_confirm_itself_and_a_correction_stands():
    said = [("assistant", "member"), ("user", "fine")]
    messages = [{"role": role, "content": text} for role, text in said]
    assert check(LAPTOPS, case=messages[:1]).reason == "missing_fact"
    corrected = [*messages, {"role": "tool", "content": "member"}, {"role": "user", "content": "~fine"}]
    assert check(LAPTOPS, case=corrected).verdict == "confirmed"


def test_rules_found_at_check_time_join_the_program():
    class Extending(FormalReader):
        def read(self, policy, case, answer):
            extra = CaseProgram.parse('outcome device: "You may borrow a device."\ndevice -< borrow.').policy
            return replace(super().read(policy, case, answer), extra=extra, models=(("tiny", "abc"),))

    checker = rebut.Checker(LAPTOPS, reader=Extending())
    report = checker.check(case="member", answer="device")
    assert (report.verdict, report.models[0].revision) == ("confirmed", "abc")
    assert replay(report) == report
    assert "device" not in checker.policy.vocabulary


def test_a_readers_failure_is_never_a_verdict():
    class Failing(FormalReader):
        def read(self, policy, case, answer):
            raise ModelError("the model could not be fetched")

    with pytest.raises(ModelError):
        rebut.check(LAPTOPS, answer="borrow", reader=Failing())


def test_settings_travel_in_the_program():
    settings = {"assume": "none", "semantics": "preferred", "criterion": "weight", "require_complete": True}
    report = check(BAGS, "total = $180", facts={"weight": ["20 kg", 60]}, **settings)
    assert vars(CaseProgram.parse(report.program)).items() >= settings.items()
    assert replay(report) == report
    assert report.verdict == "confirmed"
