"""From marked spans to norms, with no model: the corpus's marks stand in for a perfect tagger."""

import pytest

from rebut.readers.local.norms import AllOf, AnyOf, Fails, Shown
from rebut.readers.local.repairs import repaired
from rebut.readers.local.structure import Structure
from training.reader import corpus
from training.reader.gold import gold_segments, sentences_of


def structure(marked):
    found = [segment for sentence in sentences_of(marked) for segment, _ in gold_segments(marked, sentence)]
    return Structure.of(repaired(found))


def shown(formula):
    if isinstance(formula, AnyOf | AllOf):
        return f"({(' or ' if isinstance(formula, AnyOf) else ' and ').join(map(shown, formula.parts))})"
    if isinstance(formula, Fails | Shown):
        return f"{'not' if isinstance(formula, Fails) else 'shown'} {shown(formula.part)}"
    return formula.text.rstrip(".").lower()


def conditions(text):
    return [[shown(each) for each in norm.conditions] for norm in structure(corpus.unmark(text)).norms]


@pytest.mark.parametrize(
    ("stem", "expected"),
    [("all", ["you are insured", "you are trained"]), ("any", ["(you are insured or you are trained)"])],
)
def test_a_stem_says_how_its_list_is_joined(stem, expected):
    text = f"[O a+|You may dive] if {stem} of these apply:\n- [C b|you are insured]\n- [C c|you are trained]"
    assert conditions(text) == [expected]


def test_a_stem_may_ask_for_two_of_its_list():
    items = "".join(f"\n- [C {name}|you are {name}]" for name in ("insured", "trained", "local"))
    [norm] = structure(corpus.unmark(f"[O a+|You may dive] if at least two of these apply:{items}")).norms
    assert [(each.count, len(each.parts)) for each in norm.conditions] == [(2, 3)]


def test_a_condition_that_the_tagger_missed_is_found_by_its_cue():
    assert conditions("[O a+|Loans are made only if you are insured].") == [["you are insured"]]


def test_an_ellipsis_reaches_back_to_its_modal():
    text = "[O a+|You may dive]. [O b+|The pool is heated]. [S c|Beginners] [OPP|may not]."
    diving, _, beginners = structure(corpus.unmark(text)).norms
    assert beginners.echoes == (diving, False)


def test_a_comparative_fails_the_limit_and_keeps_the_scope():
    text = "[S a|Dogs] [C b|under 8 kg] [O c+|ride in the cabin]. [ELSE|Heavier ones] [O c-|go in the hold]."
    assert conditions(text)[1] == ["this is a case of dogs", "not it is under 8 kg"]


def test_a_numbered_reference_switches_off_the_clause_that_it_names():
    text = (
        "1. [O a+|You may park].\n2. [O b+|You may swim].\n3. [OFF|Clause 1 does not apply] to [S c|lorries]."
    )
    parking, swimming = structure(corpus.unmark(text)).norms
    assert [shown(each.condition) for each in parking.exemptions] == ["this is a case of lorries"]
    assert not swimming.exemptions


def test_an_exception_to_an_exception_nests():
    text = "[O a+|You pay] unless [X b|you are a guest]. [OFF|That exception ends] on [S c|holidays]."
    [norm] = structure(corpus.unmark(text)).norms
    assert [shown(each.condition) for each in norm.exemptions[0].exemptions] == ["this is a case of holidays"]


def test_an_exception_with_nothing_to_except_is_reported():
    [(sentence, _)] = structure(corpus.unmark("[OFF|This does not apply] to [S a|lorries].")).unplaced
    assert sentence.text == "This does not apply to lorries."


def test_every_validation_policy_gives_norms():
    assert all(structure(example.source).norms for example in corpus.split()[1])


@pytest.mark.parametrize(("contrast", "bound"), [("After that", "up to"), ("With any less", "at least")])
def test_what_follows_says_whether_a_period_is_a_floor_or_a_ceiling(contrast, bound):
    text = f"[O a+|You keep your locker] if [C b|you rent for 60 days]. [ELSE|{contrast}] [O a-|you lose it]."
    assert conditions(text)[0] == [f"you rent for {bound} 60 days"]


def test_a_permission_up_to_a_limit_ends_at_the_limit():
    [norm] = structure(corpus.unmark("[O a+|Tenants may keep up to six hens].")).norms
    assert [shown(each.condition) for each in norm.exemptions] == ["tenants keep more than six hens"]


def test_a_lettered_reference_is_looked_for_in_its_own_clause_first():
    text = (
        "1. Parking\n   (a) [O a+|You may park].\n"
        "2. Swimming\n   (a) [O b+|You may swim].\n   (b) [OFF|Paragraph (a) does not apply] to [S c|boys]."
    )
    exempted = [norm.mention.text for norm in structure(corpus.unmark(text)).norms if norm.exemptions]
    assert exempted == ["Swimming: You may swim."]


def test_saying_that_the_conditions_are_needed_is_no_rule_of_its_own():
    text = "[O a+|You may dive] if [C b|you are insured] and [C c|you are fit]. [O d+|Both are required]."
    assert conditions(text) == [["you are insured", "you are fit"]]
    assert len(conditions(text.replace("Both are", "Both permits are"))) == 2


def test_the_eligible_are_those_who_meet_the_conditions():
    text = "[O a+|Tenants are eligible] if [C b|they cycle]. [S c|Eligible tenants] [O d+|get a shed]."
    assert conditions(text)[1] == ["this is a case of eligible tenants", "they cycle"]


def test_a_sentence_that_describes_an_outcome_keeps_its_conditions():
    text = "[O a+|You get a bursary] if [C b|you are an orphan]. [O c+|It covers your rent]."
    assert conditions(text) == [["you are an orphan"]] * 2


def test_a_title_among_titles_is_no_rule():
    text = (
        "Lockers. [O a+|Lockers are free].\n\nTowels. [O b+|Towels are lent].\n\n"
        "[O c+|Swimming] [C d|after an operation]. [O e+|You may swim] if [C f|the wound has healed]."
    )
    assert conditions(text) == [[], [], ["the wound has healed"]]
    assert len(conditions(text.replace("Swimming", "Avoid diving"))) == 4


def test_a_contracted_duty_becomes_a_fact():
    text = "[O a+|You may dive], and [Q b|you'll need to show a licence]."
    assert conditions(text) == [["you show a licence"]]
