import pytest

from rebut.authoring.editing import conditions, exceptions, limits, outcomes
from rebut.authoring.editing.conditions import Said
from rebut.authoring.editing.statements import removed
from rebut.authoring.ledger import drafted_rules, stamped
from rebut.authoring.lint import lint
from rebut.authoring.review import accepted, edited, reviewed_rules
from rebut.authoring.sentences import sentences_of
from rebut.documents.document import Document
from rebut.errors import InputError
from rebut.policy.policy import Policy
from tests.authoring.readers import HOME, SHOP, EnglishReader
from tests.checking.cases import BAGS, LAPTOPS, REFUNDS, outcome


def compiled(text, drafting=True):
    documents = [Document("source", text)]
    return stamped(EnglishReader(drafting).compile(documents), documents), sentences_of(documents)


def rule(policy, label):
    return next(each for each in policy.rules if each.label == label)


def changed(text, change, label, *arguments, **options):
    policy = Policy.parse(text) if isinstance(text, str) else text
    return edited(policy, change(policy, rule(policy, label), *arguments, **options))


@pytest.mark.parametrize("drafting", [True, False])
def test_a_sentence_with_no_rule_becomes_an_exception_to_another(drafting):
    policy, (_, second) = compiled(HOME, drafting)
    with pytest.raises(InputError, match="say when this sentence applies"):
        exceptions.make_exception(policy, second.quote, [], policy.rules, None)
    said = Said("you are a new starter")
    new = edited(policy, exceptions.make_exception(policy, second.quote, [], policy.rules, said))
    assert outcome(new, "home", agrees=True, new_starter=True) == "defeated"
    assert outcome(new, "home", agrees=True) == "confirmed"
    assert new.rules[-1].quotes == (second.quote,)
    assert not (drafted_rules(new) or new.unread or "@draft" in new.to_text())
    assert not lint(new, documents=[Document("source", HOME)])


def test_a_draft_lends_its_conditions_to_the_exception():
    policy, sentences = compiled(SHOP)
    own, target = policy.rules_for("refund_2"), policy.rules_for("refund")
    new = edited(policy, exceptions.make_exception(policy, sentences[2].quote, own, target, None))
    assert outcome(new, "refund", waited="2 days", sale=True) == "defeated"
    assert set(drafted_rules(new).values()) == {"refund_2", "free"}


def test_a_rival_in_conflict_becomes_the_exception():
    policy = Policy.parse("a -< b.\n~a -< c.\n")
    first, second = policy.rules
    new = edited(policy, exceptions.make_exception(policy, None, [second], [first], None))
    assert [outcome(each, "a", b=True, c=True) for each in (policy, new)] == ["conflict", "defeated"]


def test_an_exception_to_one_of_several_routes_leaves_the_others():
    new = changed(LAPTOPS, exceptions.add_exception, "r1", Said("Your card has expired"))
    assert outcome(new, "borrow", member=True, staff=False, card_expired=True) == "defeated"
    assert outcome(new, "borrow", member=True, staff=True, card_expired=True) == "confirmed"


def test_an_exception_to_an_exception_restores_the_rule():
    new = changed(REFUNDS, exceptions.add_exception, "r2", Said("It was a gift."))
    assert outcome(new, "refund", days="2 days", sale=True, was_gift=True) == "confirmed"


def test_removing_an_exception_takes_its_priority_switch_and_words():
    assert "fine" not in changed(LAPTOPS, removed, "r2").vocabulary
    assert not changed(LAPTOPS, removed, "r2").priorities
    assert [each.label for each in changed(REFUNDS, removed, "r2").rules] == ["limit", "r1"]
    assert "r2_lifted" not in changed(REFUNDS, removed, "r3").to_text()
    assert [each.quote.text for each in changed(LAPTOPS, removed, "r2").unread] == ["unless they owe a fine"]


def test_conditions_reuse_a_term_or_make_one():
    known = changed(LAPTOPS, conditions.add_condition, "r1", Said("you are not staff"))
    assert str(rule(known, "r1").body[1]) == "~staff"
    aged = changed(LAPTOPS, conditions.add_condition, "r1", Said("Your age", False, ">=", "18 years"))
    assert outcome(aged, "borrow", member=True, staff=False, age="17 years") == "defeated"
    either = changed(LAPTOPS, conditions.add_condition, "r1", Said("You are a guest"), beside=0)
    assert outcome(either, "borrow", member=False, staff=False, guest=True) == "confirmed"
    assert changed(either, conditions.remove_condition, "r1", 0, part=1) == Policy.parse(LAPTOPS)
    assert "days" not in changed(REFUNDS, conditions.remove_condition, "r1", 0).vocabulary
    with pytest.raises(InputError, match=r"“The item is returned … after delivery.”: cannot read"):
        changed(
            REFUNDS,
            conditions.add_condition,
            "r2",
            Said("The item is returned ___ after delivery", value="two"),
        )


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("14", "The item is returned within 14 days."),
        ("2 weeks", "The item is returned at most 2 weeks after delivery."),
    ],
)
def test_a_limit_changes_with_the_words_that_state_it(value, words):
    policy = Policy.parse(REFUNDS)
    [limit] = limits.limits(policy, rule(policy, "r1"))
    new = edited(policy, limits.change_limit(policy, limit, "<=", value))
    assert outcome(new, "refund", days="20 days") == "defeated"
    assert new.vocabulary["recent"].meaning == words


def test_an_amount_is_a_limit_too():
    policy = Policy.parse(BAGS)
    amount, _ = limits.limits(policy, rule(policy, "heavy"))
    assert (
        outcome(limits.change_limit(policy, amount, "=", "$80"), "total = $120", weight="60 lb")
        == "confirmed"
    )


def test_joining_and_splitting_outcomes():
    policy, _ = compiled(SHOP)
    joined = edited(policy, outcomes.join(policy, "refund_2", "refund", opposite=True))
    assert joined.vocabulary["refund"].also_opposite == ("You do not get a refund.",)
    assert outcome(joined, "refund", waited="2 days", sale=True) == "conflict"
    apart = changed(LAPTOPS, outcomes.split, "r1", "You may borrow a tablet")
    assert outcome(apart, "may_borrow_tablet", member=True) == "confirmed"
    assert outcome(apart, "may_borrow_tablet", member=True, fine=True) == "defeated"
    assert outcome(apart, "borrow", member=True, staff=False) == "defeated"


@pytest.mark.parametrize("drafting", [True, False])
def test_marking_a_rule_as_reviewed_is_saved_in_the_file(drafting):
    policy, _ = compiled(SHOP, drafting)
    assert not reviewed_rules(policy)
    saved = Policy.parse(accepted(policy, [rule(policy, "free_rule")]).to_text())
    assert [each.label for each in reviewed_rules(saved)] == ["free_rule"]
    assert not saved.vocabulary["free"].draft


def test_any_words_stay_words():
    words = 'x" \n r9: borrow -< . % '
    new = changed(LAPTOPS, conditions.add_condition, "r1", Said(words))
    assert len(new.rules) == 3
    assert new.predicates[-1].meaning == 'X" r9: borrow -< . %.'
