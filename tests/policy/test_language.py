"""Choices, entities, tables and bindings in a policy file."""

import random
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from rebut.checking.verdicts import decide
from rebut.cli import application
from rebut.errors import ProgramError
from rebut.policy.case import CaseProgram
from rebut.policy.drafts import is_draft, marked
from rebut.policy.english import entries
from rebut.policy.policy import Policy
from tests.checking.orders import PATH

TEXT = PATH.read_text("utf-8")
TERMS = """
amount fee: "The fee is ___."
number w: "It weighs ___."
condition member: "You are a member."
outcome ok: "It is accepted."
choice size: "It is ___."
@value small
@value medium
@value large
"""


def rules(text):
    return [f"{each.head} <= {', '.join(map(str, each.body))}" for each in Policy.parse(TERMS + text).rules]


def test_the_stored_sample_reads_and_is_written_back():
    policy = Policy.load(PATH)
    assert policy.to_text() == TEXT
    bare = replace(policy, layout=()).to_text()
    assert Policy.parse(bare) == policy
    assert bare.startswith("format rebut-policy 2") and "  | up to 10 kg   | £5      | £0   |" in bare
    assert TEXT.splitlines()[policy.lines[policy.rules[-1]] - 1].startswith("  | over 40 kg")


def test_a_table_whose_rule_was_edited_is_saved_as_rules():
    policy = Policy.load(PATH)
    edited = replace(policy, rules=policy.rules[:-1])
    assert Policy.parse(edited.to_text()).rules == edited.rules


def test_a_file_of_version_1_that_gains_a_choice_is_saved_as_version_2():
    old = Policy.parse('format rebut-policy 1\ncondition a: "A."')
    new = replace(old, predicates=(*old.predicates, Policy.parse(TERMS).vocabulary["size"]))
    assert Policy.parse(new.to_text()) == new


def test_tiers_start_where_the_last_like_row_ended():
    table = """table t: fee if ok
      | member | w       | fee   |
      | ------ | ------- | ----- |
      | yes    | up to 5 | 0     |
      | no     | up to 2 | w * 2 |
      | yes    | up to 9 | -1    |
      | any    | over 9  | -     |"""
    assert rules(table) == [
        "fee = 0 <= ok, member, w <= 5",
        "fee = w * 2 <= ok, ~member, w <= 2",
        "fee = -1 <= ok, member, w > 5, w <= 9",
    ]


def test_a_table_can_give_a_choice_or_an_outcome():
    assert rules("table t: size\n| w | size |\n| < 2 | small |\n| >= 2, < 5 | large |") == [
        "size is small <= w < 2",
        "size is large <= w >= 2, w < 5",
    ]
    assert rules(
        "table t: ok\n| size \\ member | yes | no |\n| small, medium | yes | - |\n| not small | - | no |"
    ) == [
        "ok <= size in (small, medium), member",
        "~ok <= size is not small, ~member",
    ]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "kind is furniture:",
            "kind is furnture:",
            "`furnture` is not a value of `kind`; did you mean `furniture`",
        ),
        ("kind is furniture:", "kind = furniture:", "`furniture` is a value; write `kind is furniture`"),
        ("kind is furniture:", "kind:", "test it with `kind is …`"),
        ("kind is furniture:", "kind > tier:", "has no order"),
        ("kind is furniture:", "kind = weight:", "is a choice or a text, but"),
        ("sum(item if", "sum(itme if", "`itme` is not an entity; did you mean `item`"),
        ("sale_item, not", "any(orders: faulty), not", "`orders` is not an entity; did you mean `order`"),
        ("sale_item, not", "item, not", r"range over it with `any\(item: …\)`"),
        ("| regular | gold |", "| regular | glod |", "`glod` is not a value of `tier`; did you mean `gold`"),
        ("up to 40 kg", "up to 4 kg", "tiers must rise"),
        ("| £20     | £10  |", "| £20 |", "too few cells"),
        ("| £20     | £10  |", "| £20 | £1 | £2 |", "more than the header's 3 cells"),
        ("| £20     |", "| 20 kg |", "`carriage` is in GBP"),
        ("weight \\ tier", "weight", "the header must end with `carriage`"),
        ('"$.kg"', '"kg"', r"is not a JSONPath.*did you mean `\$.kg`"),
        ('"$.kg"', '"$..a..b"', "over the limits"),
        ('"$.kg"', "\"$[?match(@.a, 'x')]\"", "is not a JSONPath"),
        ("is furniture like", "is furnitur like", "did you mean `furniture`"),
        ("@value furniture\n", "@value furniture is sofa\n", "is a kind of itself"),
        ("@value gold", "@value regular", "has the value `regular` twice"),
        (
            "@of order\n  @unit hours",
            "@of ordre\n  @unit hours",
            "`ordre` is not an entity; did you mean `order`",
        ),
        ('entity order: "order"', 'entity order: "order"\n@of item', "belongs to itself"),
        ('@argument charged "', '@argument refund "', "rules decide `refund`"),
        ('@argument charged "', '@argument charge "', "did you mean `charged`"),
        ("refund_order: refund", "refund_order: refnd", "did you mean `refund`"),
        ("tool get_orders", "tool refund_order", "the tool `refund_order` is given twice"),
        ("rebut-policy 2", "rebut-policy 1", "need `format rebut-policy 2`"),
    ],
)
def test_a_fault_names_its_place_and_the_nearest_name(old, new, words):
    assert old in TEXT
    with pytest.raises(ProgramError, match=r"orders.delp, line \d+, column \d+: .*" + words):
        Policy.parse(TEXT.replace(old, new, 1), file="orders.delp")


def test_a_damaged_file_is_read_or_refused_and_never_crashes():
    chance, read = random.Random(0), 0
    pieces = [
        *'|\\():[],~"-\n',
        " is ",
        " in ",
        " if ",
        "any",
        "count(",
        "@of item\n",
        "up to ",
        "item",
        "kind",
        "yes",
    ]
    for _ in range(400):
        at = chance.randrange(len(TEXT) // 2 * (chance.random() < 0.7), len(TEXT))
        try:
            policy = Policy.parse(TEXT[:at] + chance.choice([*pieces, ""]) + TEXT[at + chance.randrange(6) :])
        except ProgramError as error:
            assert error.line
        else:
            assert Policy.parse(replace(policy, layout=()).to_text()) == policy
            assert policy.lines
            read += 1
    assert read > 20


@pytest.mark.parametrize(
    ("old", "new"),
    [("48 hours.\n", "49 hours.\n"), ('"$.sale_item"', '"$.sale"'), ("-< faulty", "-< any(item: faulty)")],
)
def test_a_draft_stops_being_one_when_its_language_changes(old, new):
    drafted = marked(Policy.load(PATH))
    edited = Policy.parse(drafted.to_text().replace(old, new))
    assert is_draft(drafted, drafted.vocabulary["refund"])
    assert not is_draft(edited, edited.vocabulary["refund"])


def test_a_rule_reads_as_a_sentence_with_its_exceptions_beneath_it():
    policy = Policy.load(PATH)
    _, sale = entries("refund", policy)
    assert (
        sale.text == "As an exception: if the order was bought in a sale, then the order cannot be refunded."
    )
    assert [each.text for each in sale.exceptions] == [
        "If the order arrived faulty, then this does not apply."
    ]
    assert entries("carriage", policy)[2].text.startswith(
        "If the item weighs more than 10 kg and at most 40 kg;"
    )
    assert entries("collection", policy)[0].text == (
        "Collecting the order costs the total of “carriage” over all items where the item is furniture."
    )


def test_show_prints_the_english_beside_the_quotes():
    shown = CliRunner().invoke(application(), ["policy", "show", str(PATH)], env={"COLUMNS": "220"}).stdout
    assert "-<" not in shown
    (line,) = [each for each in shown.splitlines() if "[unless_faulty]" in each]
    assert line.split()[0] == "But:" and "“unless they are faulty.”" in line


def test_the_stored_program_of_version_2_reads_and_decides():
    text = PATH.with_name("program-v2.txt").read_text("utf-8")
    program = CaseProgram.parse(text)
    assert program.to_text() == text
    assert decide(program).claims[0].instead.startswith("Collecting the order costs £40 (order A1).")


def test_the_article_before_a_choice_fits_its_value():
    policy = Policy.parse(
        'format rebut-policy 2\nchoice tier: "You are a ___ member."\n  @value elite\n  @value basic\n'
        'outcome lounge: "You may use the lounge."\nlounge -< tier is elite.\n~lounge -< tier is not elite.\n'
    )
    assert [each.text for each in entries("lounge", policy)] == [
        "If you are an elite member, then you may use the lounge.",
        "If it is not true that you are an elite member, then it is not true that you may use the lounge.",
    ]
