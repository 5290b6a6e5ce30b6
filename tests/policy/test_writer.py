from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rebut.errors import InputError
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.formula_parser import parse_condition
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity
from rebut.policy.records import Predicate, Priority, Rule, Source
from tests.policy import strategies

SAMPLES = Path(__file__).parent / "samples"


def comments(text):
    return sorted(line[line.index("% ") :] for line in text.splitlines() if "  % " in f"  {line}")


@settings(max_examples=120, suppress_health_check=list(HealthCheck))
@given(strategies.programs)
def test_any_program_reads_back_exactly(program):
    text = program.to_text()
    assert CaseProgram.parse(text.encode().decode()) == program
    assert all(line.isprintable() for line in text.split("\n"))


@settings(max_examples=300)
@given(strategies.conditions)
def test_any_condition_reads_back_exactly(condition):
    assert parse_condition(str(condition)) == condition


@pytest.mark.parametrize("text", strategies.TRAPS)
def test_a_users_text_never_becomes_a_statement(text, tmp_path):
    policy = Policy((Predicate(text, f"x{text}"),), (Rule(text, Literal(text)),), sources=(Source(text),))
    policy.save(tmp_path / "p.delp")
    assert Policy.load(tmp_path / "p.delp") == policy


def test_the_stored_program_still_reads_and_is_still_what_is_written():
    text = (SAMPLES / "program-v1.txt").read_text(encoding="utf-8")
    program = CaseProgram.parse(text)
    assert program.facts[1:] == (
        Fact("member", None),
        Fact("faulty", True, 0.6, hedged=True),
        Fact("parcel", (Quantity(2, "kg"), Quantity("1/3", "lb"))),
    )
    assert program.claims[1] == Claim("Have a nice day.", (20, 36))
    assert (program.assume, program.criterion) == ("none", "priority")
    assert program.to_text() == text


def test_a_program_leaves_out_the_policys_comments(sample):
    assert "support lead" not in CaseProgram(sample).to_text()


def test_a_new_policy_names_its_format(sample):
    text = replace(sample, layout=()).to_text()
    assert text.startswith("format rebut-policy 1\n")
    assert Policy.parse(text) == sample


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_load_and_save_change_no_byte(sample_text, newline, tmp_path):
    data = sample_text.replace("\n", newline).encode()
    (tmp_path / "in.delp").write_bytes(data)
    Policy.load(tmp_path / "in.delp").save(tmp_path / "out.delp")
    assert (tmp_path / "out.delp").read_bytes() == data


def test_an_edit_changes_only_its_statement(sample, sample_text):
    rules = tuple(replace(rule, weight=0.9) if rule.label == "r2" else rule for rule in sample.rules)
    assert replace(sample, rules=rules).to_text() == sample_text.replace("@weight 0.58", "@weight 0.9")


def test_a_comment_inside_an_edited_statement_moves_above_it(sample):
    rules = (replace(sample.rules[0], weight=0.5), *sample.rules[1:])
    assert "% calendar days\nr1: refund -<" in replace(sample, rules=rules).to_text()


def test_a_new_statement_follows_its_neighbour_with_the_files_line_ends(sample_text):
    policy = Policy.parse(sample_text.replace("\n", "\r\n"))
    new = Rule("extra", Literal("refund"), (Literal("member"),), weight=0.5)
    text = replace(policy, rules=(policy.rules[0], new, *policy.rules[1:])).to_text()
    assert "@weight 0.78\r\n\r\nextra: refund -< member.\r\n  @weight 0.5\r\n\r\nr2:" in text
    assert "\n" not in text.replace("\r\n", "")


def test_an_edited_plain_program_gains_a_format_line():
    policy = Policy.parse("a: p -< q. b: ~p -< q. q. % both")
    rules = (replace(policy.rules[0], weight=0.5), *policy.rules[1:])
    edited = replace(policy, rules=rules, priorities=(Priority("a", "b"),))
    assert edited.to_text().startswith("format rebut-policy 1\n")
    assert "q. % both\n" in edited.to_text()
    assert Policy.parse(edited.to_text()) == edited


@given(st.data())
def test_any_edit_reads_back_and_loses_no_comment(sample, sample_text, data):
    rules = data.draw(st.permutations([*sample.rules, Rule("", Literal("boxed"))]))
    rules = [replace(rule, weight=0.25) if data.draw(st.booleans()) else rule for rule in rules]
    rules = rules[: data.draw(st.integers(0, len(rules)))]
    edited = replace(
        sample,
        rules=tuple(rules),
        predicates=tuple(data.draw(st.permutations(sample.predicates))),
        priorities=sample.priorities if {"r4", "r5"} <= {rule.label for rule in rules} else (),
        origin=data.draw(st.none() | strategies.origins),
    )
    assert Policy.parse(edited.to_text()) == edited
    assert comments(edited.to_text()) == comments(sample_text)


def test_a_failed_save_leaves_the_old_file(sample, tmp_path, monkeypatch):
    path = tmp_path / "p.delp"
    path.write_text("old.")

    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(Exception, match="No space left"):
        sample.save(path)
    assert {each.read_text() for each in tmp_path.iterdir()} == {"old."}  # the file, and its backup
    assert path.exists()
    with pytest.raises(InputError, match="does not exist"):
        sample.save(tmp_path / "missing" / "p.delp")
