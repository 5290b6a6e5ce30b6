"""Every tool and rule of the airline policy, on invented records."""

import json
from functools import cache
from pathlib import Path

import pytest

import rebut
from rebut.checking.brief import brief
from rebut.checking.guarding import inspect_reply
from rebut.policy.case import Fact
from tests.checking.orders import Scripted, call

OWN = [
    "credit_card_1",
    "credit_card_2",
    "certificate_1",
    "certificate_2",
    *(f"gift_card_{n}" for n in range(4)),
]
ROUTES = {
    "F1": "AAA BBB",
    "F2": "BBB AAA",
    "F3": "AAA BBB",
    "F4": "AAA CCC",
    "F5": "CCC AAA",
    "F6": "CCC BBB",
}


@cache
def policy():
    return rebut.Policy.load(Path(__file__).parents[2] / "benchmarks/cases/tau_airline.delp")


def flights(*numbers, date="2024-05-20", **more):
    airports = [dict(zip(("origin", "destination"), ROUTES[n].split(), strict=True)) for n in numbers]
    return [
        {"flight_number": n, "date": date, **each, **more} for n, each in zip(numbers, airports, strict=True)
    ]


def asked(*numbers, date="2024-05-20"):
    return [{"flight_number": each, "date": date} for each in numbers]


def result(tool, record, **arguments):
    text = record if isinstance(record, str) else json.dumps(record)
    return [call(tool, **arguments), {"role": "tool", "tool_call_id": "c1", "content": text}]


def user(tier="regular"):
    record = {"membership": tier, "payment_methods": {each: {"id": each} for each in OWN}}
    return result("get_user_details", record, user_id="u")


def held(tool="get_reservation_details", arguments=None, **changes):
    record = {
        "reservation_id": "R",
        "user_id": "u",
        "origin": "AAA",
        "destination": "BBB",
        "flight_type": "round_trip",
        "cabin": "economy",
        "flights": flights("F1", "F2"),
        "passengers": [{}, {}],
        "payment_history": [{"payment_id": "credit_card_1"}],
        "created_at": "2024-05-01T10:00:00",
        "total_baggages": 1,
        "nonfree_baggages": 0,
        "insurance": "no",
    }
    return result(tool, record | changes, **arguments or {"reservation_id": "R"})


def moved(old, new):
    """The airline's records keep showing the old cabin."""
    return held("update_reservation_flights", {"cabin": new}, cabin=old) + held(cabin=old)


SEARCH = result("search_direct_flight", flights("F3", "F4", "F5", "F6", status="available"))
DELAYED = result("search_direct_flight", flights("F3", status="delayed"))
BASIC = held(cabin="basic_economy")


def book(*methods, people=1, bags=0, paid=0, legs=None):
    return call(
        "book_reservation",
        user_id="u",
        cabin="economy",
        flights=legs or asked("F3"),
        passengers=[{}] * people,
        payment_methods=[{"payment_id": each} for each in methods or OWN[:1]],
        total_baggages=bags,
        nonfree_baggages=paid,
    )


def change(*numbers, method="credit_card_1", **when):
    return call(
        "update_reservation_flights", reservation_id="R", flights=asked(*numbers, **when), payment_id=method
    )


def bags(total, paid, method="credit_card_1"):
    given = {"total_baggages": total, "nonfree_baggages": paid, "payment_id": method}
    return call("update_reservation_baggages", reservation_id="R", **given)


def people(count):
    return call("update_reservation_passengers", reservation_id="R", passengers=[{}] * count)


def certificate(amount):
    return call("send_certificate", user_id="u", amount=amount)


CANCEL = call("cancel_reservation", reservation_id="R")
SPENT = held(
    "book_reservation", payment_history=[{"payment_id": "certificate_1"}, {"payment_id": "gift_card_0"}]
)


def check(case, answer, reader):
    case = [{"role": "user", "content": "Hello."}, *case]
    found = brief(rebut.check(policy(), reader=reader, case=case, answer=answer, as_of="2024-05-15T15:00"))
    return f"{found.reason or found.verdict} {found.rule or ''}".strip()


@pytest.mark.parametrize(
    ("case", "answer", "expected"),
    [
        (user() + SEARCH, book("credit_card_1", "certificate_1", *OWN[4:7], people=5), "confirmed booking"),
        (user() + SEARCH, book(bags=3, paid=2), "confirmed booking"),
        (user() + SEARCH + SPENT, book("certificate_2", "gift_card_0"), "confirmed booking"),
        (user() + SEARCH + SPENT, book("certificate_1"), "defeated certificate_spent"),
        ([], book(people=6), "defeated too_many_passengers"),
        ([], book(*OWN[:2]), "defeated too_many_methods"),
        ([], book(*OWN[2:4]), "defeated too_many_methods"),
        ([], book(*OWN[4:]), "defeated too_many_methods"),
        (user() + SEARCH, book("credit_card_9"), "defeated not_in_profile"),
        (user("gold") + SEARCH, book(bags=3, paid=1), "defeated wrong_bag_charge"),
        (user() + SEARCH, book(bags=2), "defeated wrong_bag_charge"),
        (user() + DELAYED, book(), "defeated closing:book"),
        (user() + SEARCH, book(legs=asked("F3", date="2024-05-14")), "defeated closing:book"),
        (SEARCH, book(), "missing_fact"),
        (user(), book(), "missing_fact"),
        (BASIC, change("F1", "F2"), "confirmed cabin_only"),
        (BASIC, change("F1", "F2", date="2024-05-21"), "defeated basic_is_fixed"),
        (BASIC, change("F1", "F1"), "defeated basic_is_fixed"),
        (moved("basic_economy", "economy") + SEARCH, change("F3", "F2"), "confirmed new_flights"),
        (held() + SEARCH, change("F4", "F6", "F2"), "confirmed new_flights"),
        (held(flight_type="one_way") + SEARCH, change("F4", "F6"), "confirmed new_flights"),
        (held(flight_type="one_way") + SEARCH, change("F4"), "defeated other_trip"),
        (held() + SEARCH, change("F3"), "defeated other_trip"),
        (held() + SEARCH, change("F4", "F5"), "defeated other_trip"),
        (held() + SEARCH, change("F1", "F5"), "defeated other_trip"),
        (held() + DELAYED, change("F3", "F2"), "defeated not_open"),
        (held(), change("F3", "F2"), "missing_fact"),
        (held() + user(), change("F1", "F2", method="certificate_1"), "defeated no_certificate"),
        (held() + user(), change("F1", "F2", method="gift_card_9"), "defeated closing:change_flights"),
        (held(), change("F1", "F2", method="gift_card_1"), "missing_fact"),
        ([], change("F1", "F2"), "missing_fact"),
        (held(), bags(0, 0), "defeated fewer_bags"),
        (held(), bags(2, 0), "confirmed one_each"),
        (held(cabin="business"), bags(4, 0), "confirmed two_each"),
        (held(), bags(2, 1), "defeated charged_in_economy"),
        (held(cabin="business"), bags(4, 1), "defeated charged_in_business"),
        (held(), bags(3, 1), "missing_fact"),
        (held() + user(), bags(3, 1), "confirmed more_bags"),
        (held() + user(), bags(3, 0), "defeated closing:change_bags"),
        (held() + user(), bags(3, 1, "gift_card_9"), "defeated closing:change_bags"),
        (moved("basic_economy", "economy") + user("gold"), bags(6, 0), "confirmed more_bags"),
        (BASIC, people(2), "confirmed same_number"),
        (held(), people(1), "defeated closing:change_passengers"),
        (held(created_at="2024-05-14T15:00:00"), CANCEL, "confirmed first_day"),
        (held(created_at="2024-05-14T14:59:59"), CANCEL, "defeated closing:cancel"),
        (held(flights=flights("F1", status="cancelled")), CANCEL, "confirmed by_airline"),
        (held(flights=flights("F1", status="delayed")), CANCEL, "defeated closing:cancel"),
        (held(cabin="business", flights=flights("F1", date="2024-05-15")), CANCEL, "confirmed in_business"),
        (held(cabin="business", flights=flights("F1", date="2024-05-14")), CANCEL, "defeated already_flown"),
        (moved("economy", "business"), CANCEL, "confirmed in_business"),
        (moved("business", "economy"), CANCEL, "defeated closing:cancel"),
        (
            held() + result("update_reservation_flights", "Error", cabin="business"),
            CANCEL,
            "defeated closing:cancel",
        ),
        (held() + user(), certificate(200), "defeated closing:compensate"),
        (held() + user("gold"), certificate(100), "defeated closing:compensate"),
        ([], call("transfer_to_human_agents"), "no_claims"),
    ],
)
def test_what_records_settle(case, answer, expected):
    reader = Scripted()
    assert check(case, answer, reader) == expected
    assert not reader.shown or expected == "missing_fact"


@pytest.mark.parametrize(
    ("case", "answer", "said", "expected"),
    [
        (held(insurance="yes"), CANCEL, [], "missing_fact"),
        (held(insurance="yes"), CANCEL, ["reason is health"], "confirmed covered"),
        (held(insurance="yes"), CANCEL, ["reason is change_of_plan"], "defeated closing:cancel"),
        (held() + user("silver"), certificate(200), ["complaint is cancellation"], "missing_fact"),
        (
            held(insurance="yes"),
            certificate(200),
            ["complaint is cancellation", "asks_compensation"],
            "confirmed for_cancellation",
        ),
        (
            moved("economy", "business"),
            certificate(100),
            ["complaint is delay", "asks_compensation"],
            "confirmed for_delay",
        ),
    ],
)
def test_what_words_settle(case, answer, said, expected):
    assert check(case, answer, Scripted(*(Fact(each, True) for each in said))) == expected


def test_a_held_call_is_told_which_lookup_it_lacks():
    checker = rebut.Checker(policy(), reader=Scripted())
    found = inspect_reply(checker, held(), bags(3, 1), as_of="2024-05-15T15:00")
    assert found.objection.endswith('{"record": "customer", "tools": ["get_user_details"]}')
