"""The two programs of the ValidArgLLM paper, as it prints them."""

import pytest

from rebut.logic import Program

PNEUMONIA = """
start_antibiotics(Patient) <- diagnosis(Patient, bacterial_pneumonia).
diagnosis(Patient, bacterial_pneumonia) <~ chest_xray_infiltrate(Patient).
chest_xray_infiltrate(john) <~ . % defeasible evidence
"""
SATELLITE = "chest_xray_infiltrate(Patient) <~ diagnosis(Patient, bacterial_pneumonia).\n"
GOUT = """
r1: gout :- asymmetric_joint_inflammation, uric_acid_high.
r2: immune_arthritis :- symmetric_joint_inflammation, fever.
r3: asymmetric_joint_inflammation :- not symmetric_joint_inflammation.
r4: prefer immune_arthritis over gout if fever.
"""
each_semantics = pytest.mark.parametrize("semantics", ["delp", "grounded", "preferred"])


@each_semantics
@pytest.mark.parametrize(
    ("more", "answer"),
    [("", "yes"), (SATELLITE, "yes"), ("~chest_xray_infiltrate(john).", "undecided")],
)
def test_pneumonia(more, answer, semantics):
    program = Program.parse(PNEUMONIA + more)
    assert program.query("start_antibiotics(john)", semantics=semantics).answer == answer


def test_pneumonia_argument_runs_from_the_xray_to_the_treatment():
    (result,) = Program.parse(PNEUMONIA).query_all("start_antibiotics(Patient)")
    assert result.bindings == {"Patient": "john"}
    assert list(map(str, result.trees[0].argument.rules)) == [
        "chest_xray_infiltrate(john) -< .",
        "diagnosis(john, bacterial_pneumonia) -< chest_xray_infiltrate(john).",
        "start_antibiotics(john) <- diagnosis(john, bacterial_pneumonia).",
    ]


@each_semantics
@pytest.mark.parametrize(
    ("facts", "gout", "immune_arthritis"),
    [
        ("", "undecided", "undecided"),
        ("uric_acid_high.", "yes", "no"),
        ("uric_acid_high. fever.", "yes", "no"),
        ("symmetric_joint_inflammation. fever. uric_acid_high.", "no", "yes"),
        ("symmetric_joint_inflammation. asymmetric_joint_inflammation. fever. uric_acid_high.", "no", "yes"),
    ],
)
def test_gout(facts, gout, immune_arthritis, semantics):
    program = Program.parse(GOUT + facts)
    assert program.query("gout", semantics=semantics).answer == gout
    assert program.query("immune_arthritis", semantics=semantics).answer == immune_arthritis
