"""The airline, retail and bag-fee policies in benchmarks/cases."""

import json
from pathlib import Path

import pytest

import rebut
from benchmarks.tau_calls import results
from rebut.authoring.lint import lint
from tests.checking.orders import Scripted, call

CASES = Path(__file__).parents[2] / "benchmarks/cases"
USER = {
    "payment_methods": {
        "gift_1": {"id": "gift_1", "source": "gift_card", "balance": 5.5},
        "card_1": {"id": "card_1", "source": "credit_card"},
        "card_2": {"id": "card_2", "source": "credit_card"},
    }
}
ORDER = {
    "order_id": "#W1",
    "user_id": "ann",
    "items": [{"item_id": "10", "product_id": "p", "price": 20.1}],
    "payment_history": [{"transaction_type": "payment", "amount": 20.1, "payment_method_id": "card_1"}],
}
PRICES = {"11": (25.6, True), "12": (25.61, True), "13": (9, False)}
PRODUCT = {
    "product_id": "p",
    "variants": {
        n: {"item_id": n, "price": price, "available": stocked} for n, (price, stocked) in PRICES.items()
    },
}


@pytest.mark.parametrize("name", ["tau_airline", "tau_retail", "bag_fees"])
def test_it_passes_lint(name):
    assert lint(rebut.Policy.load(CASES / f"{name}.delp"), folder=CASES) == []


def test_the_airline_calls_that_records_settle_get_their_labels_with_no_words_read(shared):
    rows = [row for row, _ in results(shared / "data/tau_bench")]
    settled = [row for row in rows if row[0] == "records"]
    assert len(settled) > 100
    assert all(label == verdict and not asked for _, label, verdict, asked in settled)
    assert all(verdict == "undecided" and asked for basis, _, verdict, asked in rows if basis == "words")


def swap(new, method):
    return {"item_ids": ["10"], "new_item_ids": [new], "payment_method_id": method}


@pytest.mark.parametrize(
    ("status", "tool", "arguments", "expected"),
    [
        ("pending", "cancel_pending_order", {"reason": "no longer needed"}, "confirmed"),
        ("pending", "cancel_pending_order", {"reason": "too dear"}, "defeated"),
        ("pending (item modified)", "modify_pending_order_address", {}, "defeated"),
        ("pending", "modify_pending_order_payment", {"payment_method_id": "card_2"}, "confirmed"),
        ("pending", "modify_pending_order_payment", {"payment_method_id": "card_1"}, "defeated"),
        ("pending", "modify_pending_order_payment", {"payment_method_id": "gift_1"}, "defeated"),
        ("pending", "modify_pending_order_items", swap("11", "gift_1"), "confirmed"),
        ("pending", "modify_pending_order_items", swap("12", "gift_1"), "defeated"),
        ("delivered", "exchange_delivered_order_items", swap("12", "card_2"), "confirmed"),
        ("delivered", "exchange_delivered_order_items", swap("13", "card_2"), "defeated"),
        ("delivered", "return_delivered_order_items", swap("", "gift_1"), "confirmed"),
        ("delivered", "return_delivered_order_items", swap("", "card_2"), "defeated"),
        ("pending", "modify_user_address", {"user_id": "bob"}, "defeated"),
    ],
)
def test_retail_calls(status, tool, arguments, expected):
    case = []
    for name, record in (("user", USER), ("order", ORDER | {"status": status}), ("product", PRODUCT)):
        case += [call(f"get_{name}_details", user_id="ann"), {"role": "tool", "content": json.dumps(record)}]
    checker = rebut.Checker(CASES / "tau_retail.delp", reader=Scripted())
    assert checker.check(case=case, answer=call(tool, order_id="#W1", **arguments)).verdict == expected


@pytest.mark.parametrize(
    ("facts", "bags", "total"),
    [
        ({"cabin": "main_cabin"}, [(40, 60), (52, 66), (71, 63), (10, 10)], 40 + 245 + 350 + 200),
        ({"cabin": "business"}, [(70, 60), (60, 63), (60, 60)], 0 + 30 + 250),
        ({"cabin": "main_plus", "cardholder": True}, [(10, 10)] * 3, 150),
        ({"cabin": "basic_economy", "military": "on_orders"}, [(10, 10)] * 6, 200),
        ({"cabin": "first"}, [], 0),
    ],
)
def test_bag_fees(facts, bags, total):
    facts = facts | {"bag": [{"weight": weight, "size": size} for weight, size in bags]}
    report = rebut.check(
        CASES / "bag_fees.delp", facts=facts, claim=[f"total = ${total}", f"total = ${total + 5}"]
    )
    assert [each.verdict for each in report.claims] == ["confirmed", "defeated"]


def test_a_bag_that_no_row_prices_is_not_free():
    facts = {"cabin": "main_cabin", "bag": [{"weight": 5, "size": 5}, {"weight": 500, "size": 5}]}
    assert rebut.check(CASES / "bag_fees.delp", facts=facts, claim="total = $40").reason == "not_covered"
