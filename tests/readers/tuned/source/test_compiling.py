"""From a given discourse tree to rules, with no model."""

from rebut.discourse.relations import Relation
from rebut.discourse.tree import Role, Unit
from rebut.documents.document import Document
from rebut.documents.outline import outline
from rebut.policy.drafting import draft
from rebut.readers.tuned.source.compiling import Drafter
from rebut.readers.tuned.source.quotations import quoted
from rebut.readers.tuned.source.vocabulary import Vocabulary

OUTCOME, IF, OR, UNLESS = Role


def rules(text, *units):
    """Each unit is its words, its role and, unless it is a root, its head and relation."""
    document, vocabulary = Document("source", text), Vocabulary()
    sentences, tree = outline(document), []
    for words, *rest in units:
        sentence = next(each for each in sentences if words in each.text)
        tree.append(Unit(sentence, start := sentence.text.index(words), start + len(words), *rest))
    own = dict(zip(sentences, quoted(document, sentences), strict=True))
    provisions = list(Drafter(tuple(tree), own, vocabulary).provisions())
    policy = draft(vocabulary.predicates, [*provisions, *vocabulary.limits])
    policy.validate()
    return [f"{each.head} if {', '.join(map(str, each.body))}" for each in policy.rules]


def test_a_sentence_gives_its_conditions_exceptions_and_limits():
    assert rules(
        "Members or staff may borrow for up to 14 days, unless they owe money.",
        ("Members", IF, 2, Relation.CONDITION),
        ("staff", OR, 2, Relation.CONDITION),
        ("may borrow", OUTCOME),
        ("for up to 14 days", IF, 2, Relation.CONDITION),
        ("they owe money", UNLESS, 2, Relation.EXCEPTION),
    ) == ["borrow if at least 1 of (members, staff), days, not owe_money", "days if days_value <= 14 days"]


def test_list_items_and_a_heading_are_conditions_of_their_rule():
    assert rules(
        "# For tenants\n\nYou qualify if:\n\n- you are retired\n- you are a carer\n",
        ("For tenants", IF),
        ("You qualify if:", OUTCOME),
        ("you are retired", IF, 1, Relation.CONDITION),
        ("you are a carer", IF, 1, Relation.ALTERNATIVE),
    ) == ["qualify if at least 1 of (retired, carer), tenants"]


def test_an_exception_denies_its_rule_and_one_to_it_switches_that_off():
    found = rules(
        "Refunds are given. Sale items are excluded. Faulty goods are the exception.",
        ("Refunds are given.", OUTCOME),
        ("Sale items", IF, 2, Relation.CONDITION),
        ("are excluded", OUTCOME, 0, Relation.EXCEPTION),
        ("Faulty goods", IF, 2, Relation.EXCEPTION),
    )
    switch = found[1].rpartition("not ")[2]
    assert found[:3] == [
        "refunds_given if ",
        f"~refunds_given if sale_items, not {switch}",
        f"{switch} if faulty_goods",
    ]


def test_a_date_beside_a_plain_number_is_left_to_the_model():
    assert rules(
        "You may apply between 2 and 6 April 2026.",
        ("You may apply", OUTCOME),
        ("between 2 and 6 April 2026", IF, 0, Relation.CONDITION),
    ) == ["apply if between_april"]


def test_a_quotation_knows_its_heading_its_lead_in_and_its_tables_first_row():
    document = Document(
        "source",
        "# Fares\n\n## 2. Vans\n\nYou pay:\n\n- **£5** by day\n\n| Size | Fee |\n|-|-|\n| Big | £9 |\n",
    )
    assert [(each.text, each.form.value, each.under) for each in quoted(document, outline(document))] == [
        ("Fares", "heading", ""),
        ("2. Vans", "heading", "s1"),
        ("You pay:", "opening", "s2"),
        ("£5 by day", "item", "s3"),
        ("| Size | Fee |", "row", "s3"),
        ("| Big | £9 |", "row", "s5"),
    ]
