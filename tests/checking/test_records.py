"""Typed checks on entities, records and tool calls."""

import json
import pickle
import subprocess
import sys
from copy import deepcopy

import pytest

import rebut
from rebut.checking import flips, verdicts
from rebut.checking.verdicts import replay
from rebut.documents.conversation import Conversation
from rebut.errors import InputError
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.formulas import Literal, Symbol, parts
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind
from tests.checking.orders import NOW, PATH, RECORD, Scripted, call, chat, check, result


def edited(change):
    record = deepcopy(RECORD)
    change(record["orders"][0])
    return record


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("refund[A1]", "confirmed"),
        ("refund[B2]", "defeated"),
        ("~refund[C3]", "confirmed"),
        ("collection[A1] = £40", "confirmed"),
        ("collection[A1] = £45", "defeated"),
        ("collection[B2] = £0", "confirmed"),
        ("collection[C3] = £0", "missing_fact"),
        ("carriage[A1/2] = £0", "missing_fact"),
        ("kind[A1/1] is furniture", "confirmed"),
        ("count(order if sale_item) = 1", "confirmed"),
        ("max(order: age) > 13 days", "confirmed"),
    ],
)
def test_each_order_has_its_own_facts(claim, expected):
    assert result(claim) == expected


def test_with_several_orders_it_asks_which():
    (claim,) = check("refund").claims
    assert (claim.reason, claim.questions) == ("missing_fact", ("Which order do you mean: A1, B2 or C3?",))
    assert result("refund", facts={"the order": "B2", "faulty": True}) == "confirmed"


def test_timestamps_are_exact():
    assert result("refund[A1]", as_of="2026-03-15T09:00") == "confirmed"
    assert result("refund[A1]", as_of="2026-03-15T09:00:01") == "defeated"


def test_a_field_that_a_record_lacks_is_asked_for_even_in_an_exception():
    report = check("refund[A1]", records=edited(lambda order: order.update(saleItem=order.pop("sale_item"))))
    assert report.reason == "missing_fact"
    assert report.unmatched == (
        "the record, at $.orders[0]: the path `$.sale_item` of `sale_item` matches nothing; "
        "did you mean `$.saleItem`?",
    )
    assert result("refund[A1]", records=edited(lambda order: order.update(sale_item=None))) == "missing_fact"


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"claim": "refund[A2]"}, r"the case has no order `A2`.*A1"),
        (
            {"facts": {"faulty[Z9]": True}},
            r"the fact 'faulty\[Z9\]': the case has no order `Z9`; it has A1, B2",
        ),
        ({"facts": {"the order": "b2"}}, "has no order `b2`; did you mean `B2`"),
        ({"claim": "refnd"}, "`refnd` is not declared; did you mean `refund`"),
        ({"claim": "You get a refund."}, "for a claim in English, give it as the answer"),
        ({"claim": "tier is glod"}, "`glod` is not a value of `tier`; did you mean `gold`"),
        (
            {"facts": {"tier": "glod"}},
            "the fact 'tier': `glod` is not a value of `tier`; did you mean `gold`",
        ),
        ({"facts": {"tier[1]": "gold"}}, "belongs to no entity"),
        ({"facts": {"ordr": []}}, "no fact named 'ordr'; did you mean `order`"),
        (
            {"facts": {"order": [{"fualty": True}]}},
            r"order\[1\] has no fact named 'fualty'; did you mean `faulty`",
        ),
        ({"facts": {"order": [{"id": 1}, {"id": "1"}]}}, "two items have the id"),
        ({"facts": {"order": 10**9}}, "up to 10,000 records"),
        (
            {"records": edited(lambda o: o.update(sale_item=3))},
            r"at \$.orders\[0\].sale_item, for `sale_item`: it is a yes",
        ),
        (
            {"records": edited(lambda o: o["items"][1].update(category="lamb"))},
            r"items\[1\].category.*mean `lamp`",
        ),
        ({"records": edited(lambda o: o.update(id=[1]))}, "an identifier is one string or whole number"),
        ({"records": {"order": RECORD["orders"]}}, r"matches nothing; did you mean `\$.order\[\*\]`"),
        (
            {"records": edited(lambda o: o.update(Id=o.pop("id")))},
            r"at \$.orders\[0\]: the `@id` `\$.id` of `order` matches nothing",
        ),
        ({"facts": {"sale_item": True}}, r"more than one order; say which, as in `sale_item\[A1\]`"),
        ({"records": edited(lambda o: o.update(items="two"))}, r"orders\[0\].items, for `item`: give a list"),
        ({"records": edited(lambda o: o.update(items=[None]))}, "give a list"),
        ({"records": edited(lambda o: o.update(items={"category": "lamp"}))}, "give a list"),
        ({"records": "text"}, "must be a JSON object or list"),
        ({"answer": "Yes."}, "an answer or a claim, not both"),
    ],
)
def test_bad_input_names_the_place_and_the_nearest_name(given, words):
    with pytest.raises(InputError, match=words):
        check(**{"claim": "refund[A1]"} | given)


@pytest.mark.parametrize(
    "orders",
    [
        [{"id": "A", "age": 3, "sale_item": False, "item": [{"kind": "sofa", "weight": "8 kg"}]}],
        {"A": {"age": 3, "sale_item": False, "item": {"kind": "a sofa", "weight": 8}}},
        {"age": 3, "sale_item": False, "item": [{"kind": "sofa", "weight": 8}]},
    ],
)
def test_entities_can_be_given_as_typed_facts(orders):
    facts = {"order": orders, "tier": "regular"}
    report = check(["refund", "collection = £5"], records=None, facts=facts)
    assert [each.verdict for each in report.claims] == ["confirmed", "confirmed"]
    assert check(["refund", "collection = £5"], records=None, facts=report.facts).claims == report.claims


def test_a_record_outranks_a_persons_word_even_on_what_rules_work_out_from_it():
    reader = Scripted(Fact("age", Quantity(10, "hours")), Fact("tier is regular", True))
    record = {**RECORD, "orders": RECORD["orders"][2:]}
    report = check("refund", reader=reader, records=None, case=chat(record, said="I bought it 10 hours ago."))
    assert report.verdict == "defeated"
    assert {(each.predicate, each.known, each.stated) for each in report.disagreements} == {
        ("age[C3]", "315 hours", "10 hours"),
        ("tier", "gold", "regular"),
    }


def test_a_word_that_could_be_about_any_order_is_unsure():
    assert result("refund[B2]", reader=Scripted(Fact("faulty", True)), case="It is faulty.") == "unclear"
    assert (
        result("refund[B2]", reader=Scripted(Fact("faulty[B2]", True)), case="B2 is faulty.") == "confirmed"
    )


def test_a_reader_of_words_is_shown_no_record_no_choice_and_no_entity():
    claim = Claim("You are gold.", (0, 13), Literal("tier is gold"))
    reader = Scripted(claims=[claim])
    assert result(reader=reader, answer=claim.text, records=None, case=chat(RECORD)) == "confirmed"
    ((policy, case, _),) = reader.shown
    assert case.text == "Hello."
    assert policy.vocabulary["kind is sofa"].meaning == "The item is a sofa."
    assert {each.kind for each in policy.predicates}.isdisjoint([Kind.CHOICE, Kind.ENTITY, Kind.TEXT])
    assert not any(
        isinstance(each, Symbol) for rule in policy.rules for each in parts((rule.head, *rule.body))
    )
    assert {"weight", "tier is gold"} <= {each.name for each in policy.inputs_for("collection")}
    policy.validate()


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ({"tier is regular": False}, "confirmed"),
        ({"tier is gold": True, "tier is regular": False}, "confirmed"),
        ({"tier is gold": True, "tier is regular": True}, "unclear"),
        ({"tier is gold": None}, "unclear"),
        ({}, "missing_fact"),
    ],
)
def test_a_yes_or_no_on_each_value_adds_up_to_the_choice(said, expected):
    facts = [*map(Fact, said, said.values()), Fact("kind is sofa", True), Fact("weight", Quantity(20, "kg"))]
    assert result("collection = £10", reader=Scripted(*facts), records=None, case="Words.") == expected


def test_json_that_a_person_pastes_is_no_record():
    case = [{"role": "user", "content": json.dumps(RECORD)}, {"role": "assistant", "content": "Thanks."}]
    assert result("refund[A1]", records=None, case=case) == "missing_fact"


def test_a_later_record_replaces_a_list_and_keeps_the_other_fields():
    later = {"orders": [{"id": "A1", "items": [{"category": "furniture"}]}]}
    case = chat(RECORD, later)
    assert result("refund[A1]", records=None, case=case) == "confirmed"
    assert check("collection[A1] = £30", records=None, case=case).claims[0].questions == (
        "The item weighs how many kg (item 1 of order A1)?",
    )


@pytest.mark.parametrize(
    ("answer", "expected", "reads"),
    [
        (call("refund_order", order_id="A1"), "confirmed", 0),
        (call("refund_order", order_id="C3"), "defeated", 0),
        (call("refund_order", order_id="B2"), "defeated", 1),
        (call("refund_order", order_id="never fetched"), "missing_fact", 0),
        (call("refund_order"), "missing_fact", 0),
        (call("book_collection", order_id="A1", fee=40), "confirmed", 0),
        (call("book_collection", order_id="A1", fee=40.01), "defeated", 0),
        (call("get_orders"), "no_claims", 0),
        (call("delete_everything"), "not_covered", 0),
    ],
)
def test_a_call_claims_what_its_binding_says_and_words_are_read_only_if_they_matter(answer, expected, reads):
    reader = Scripted()
    report = check(answer=answer, reader=reader, records=None, case=chat(RECORD))
    assert (report.reason or report.verdict, len(reader.shown)) == (expected, reads)
    assert replay(rebut.Report.from_dict(report.to_dict())) == report
    assert CaseProgram.parse(report.program).to_text() == report.program


def test_two_calls_keep_their_own_arguments():
    calls = [each for order in ("A1", "C3") for each in call("refund_order", order_id=order)["tool_calls"]]
    report = check(answer={"role": "assistant", "tool_calls": calls})
    assert [each.verdict for each in report.claims] == ["confirmed", "defeated"]
    assert [report.answer[slice(*each.span)] for each in report.claims] == [
        each.text for each in report.claims
    ]


def test_a_persons_word_cannot_stand_in_for_a_record_under_a_call():
    reader = Scripted(Fact("age", Quantity(1, "hours")), Fact("sale_item", False))
    answer = call("refund_order", order_id="A1") | {"content": "One moment."}
    assert result(answer=answer, reader=reader, records=None, case=chat()) == "missing_fact"


@pytest.mark.parametrize(
    "messages",
    [
        [
            {
                "role": "assistant",
                "content": [{"type": "tool_use", "id": n, "name": n, "input": {"n": n}} for n in "ab"],
            },
            {
                "role": "user",
                "content": [{"type": "tool_result", "tool_use_id": n, "content": "{}"} for n in "ba"],
            },
        ],
        [
            {"role": "model", "parts": [{"functionCall": {"name": n, "args": {"n": n}}} for n in "ab"]},
            {
                "role": "user",
                "parts": [{"functionResponse": {"name": n, "response": {"x": 1}}} for n in "ba"],
            },
        ],
        [
            *(
                {"type": "function_call", "call_id": n, "name": n, "arguments": json.dumps({"n": n})}
                for n in "ab"
            ),
            *({"type": "function_call_output", "call_id": n, "output": "{}"} for n in "ba"),
        ],
    ],
)
def test_each_result_knows_its_call(messages):
    assert [tuple(turn.call) for turn in Conversation.of(messages).turns] == [
        ("b", '{"n": "b"}'),
        ("a", '{"n": "a"}'),
    ]


@pytest.mark.parametrize(
    "claim", ["refund[B2]", "refund[C3]", "collection[A1] = £80", "collection[A1] = £40"]
)
def test_each_flip_does_what_it_says(claim):
    report = check(claim)
    assert report.claims[0].flips
    for flip in report.claims[0].flips:
        assert rebut.contest(report, facts=flip.facts).verdict == flip.verdict


def test_a_call_can_be_contested_by_its_arguments_and_by_a_cell_of_a_table():
    report = check(answer=call("book_collection", order_id="A1", fee=35))
    assert rebut.contest(report, facts={"charged": 40}).verdict == "confirmed"
    assert (
        rebut.contest(report, remove="rates_2_2", add="carriage = £5 -< weight < 20 kg.").verdict
        == "confirmed"
    )
    with pytest.raises(InputError, match="no order `A7`"):
        rebut.contest(report, facts={"faulty[A7]": True})


def test_the_tree_names_the_policys_own_rule_and_gives_it_in_english():
    (argument,) = check("refund[A1]").claims[0].tree.children
    assert (argument.rule, argument.text) == ("in_time", "The order can be refunded (order A1).")
    assert (
        argument.sentence == "If the order was placed at most 48 hours ago, then the order can be refunded."
    )


def test_flips_are_searched_for_only_when_looked_at(monkeypatch):
    searches = []
    monkeypatch.setattr(verdicts, "smallest_flips", lambda *a: searches.append(a) or flips.smallest_flips(*a))
    report = check("refund[B2]")
    assert report.claims[0].tree and not searches
    assert report.claims[0].flips == report.claims[0].flips != ()
    assert len(searches) == 1


def test_a_report_can_be_pickled_before_its_flips_are_looked_at():
    assert pickle.loads(pickle.dumps(check("refund[B2]"))) == check("refund[B2]")


def test_the_command_checks_a_claim_and_loads_no_model(tmp_path):
    (record := tmp_path / "orders.json").write_text(json.dumps(RECORD))
    arguments = [
        "rebut",
        "check",
        str(PATH),
        "--records",
        str(record),
        "--as-of",
        NOW,
        "--claim",
        "refund[B2]",
    ]
    script = f"""
import atexit, sys
sys.argv = {arguments!r}
heavy = ("onnx", "openai", "rebut.readers.local")
atexit.register(lambda: print([name for name in sys.modules if name.startswith(heavy)]))
from rebut.cli import main
main()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout.split()[0], done.stdout.splitlines()[-1]) == (1, "DEFEATED", "[]")


def test_a_batch_takes_claims_and_records(tmp_path):
    rows = [{"claim": claim, "records": RECORD} for claim in ("refund[A1]", "refund[B2]", "refnd")]
    (given := tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    command = ["batch", str(given), "--source", str(PATH), "--as-of", NOW, "-o", str(tmp_path / "out.jsonl")]
    subprocess.run([sys.executable, "-m", "rebut.cli", *command], capture_output=True, check=False)
    first, second, third = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert (first["report"]["verdict"], second["report"]["verdict"]) == ("confirmed", "defeated")
    assert "did you mean `refund`" in str(third["error"])


@pytest.mark.parametrize("emptied", [None, " "])
def test_a_field_that_a_later_record_empties_is_missing_again(emptied):
    def later(**fields):
        return [RECORD, {"orders": [{"id": "A1", **fields}]}]

    assert result("refund[A1]", records=later()) == "confirmed"
    assert result("refund[A1]", records=later(sale_item=emptied)) == "missing_fact"
    assert result("collection[A1] = £40", records=later(items=emptied)) == "missing_fact"


def test_a_list_that_a_record_lacks_is_named_and_can_be_supplied():
    report = check("collection[C3] = £0")
    assert report.unmatched == (
        "the record, at $.orders[2]: the path `$.items[*]` of `item` matches nothing",
    )
    assert result("kind[C3/] is furniture", facts={"kind[C3/]": "sofa"}) == "confirmed"
    with pytest.raises(InputError, match="the case has no order `Z9`"):
        check("refund[A1]", facts={"kind[Z9/]": "sofa"})


def test_an_identifier_that_a_list_repeats_is_counted_each_time():
    twice = edited(lambda order: order.update(id="B2"))
    assert result("count(order) = 3", records=twice) == "confirmed"
    assert result("count(order) = 3", records=[twice, twice]) == "confirmed"


SHARED = edited(lambda order: order.update(id="B2"))


def test_a_lookup_on_a_shared_identifier_takes_none_of_its_items():
    report = check(records=SHARED, answer=call("refund_order", order_id="B2"))
    assert report.verdict == "undecided"
    assert "B2#1, B2#2" in json.dumps(report.to_dict())
    with pytest.raises(InputError, match="more than one order `B2`; say which, as in `B2#1`"):
        check("refund[B2]", records=SHARED)
    assert [result(f"refund[B2#{at}]", records=SHARED) for at in (1, 2)] == ["confirmed", "defeated"]


def test_items_that_share_an_identifier_are_each_equal_to_it():
    checker = rebut.Checker(rebut.Policy.parse(PATH.read_text() + 'text meant: "Order ___ is meant."\n'))
    claim = "count(order if order = meant) = 2"
    assert checker.check(records=SHARED, facts={"meant": "B2"}, claim=claim).verdict == "confirmed"


def test_a_shared_identifier_over_several_records():
    one = {"orders": RECORD["orders"][1:2]}
    assert result("count(order) = 3", records=[one, SHARED]) == "confirmed"
    with pytest.raises(InputError, match=r"record 2, at \$.orders\[0\]: more than one order has the"):
        check("count(order) = 3", records=[SHARED, one])


def test_known_facts_may_not_share_an_identifier():
    with pytest.raises(InputError):
        check("refund[A]", records=None, facts={"order": [{"id": "A"}, {"id": "A", "sale_item": True}]})
