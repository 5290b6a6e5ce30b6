"""The local reader on its real models, from text to verdict."""

import json
from datetime import date
from functools import cache
from pathlib import Path

import pytest

import rebut
from rebut.checking.verdicts import replay
from rebut.rendering.terminal import as_text

LAPTOPS = "Members may borrow a laptop unless they owe a fine. Staff may borrow one even if they owe a fine."
BORROW = "You may borrow a laptop."
BAGS = "Bags up to 23 kg are free; heavier ones are not."
REFUNDS = "Refunds are given only within 30 days."
GRANT = """# Boiler grant

You can get the grant if all of the following apply:
- you own your home;
- your boiler is at least 10 years old;
- your income is under £25,000 a year.

Landlords cannot get the grant. This does not apply to a housing charity.
"""
FERRY = """# Ferry fares

| Vehicle length | Weekday | Weekend |
| --- | --- | --- |
| up to 5 m | £30 | £45 |
| over 5 m | £50 | £70 |
"""
PASSAGES = [
    "The Ashlar Bridge opened in 1932. It carries 67 million vehicles a year.",
    "The bridge is repainted every eight years. Cyclists use a lane on its west side.",
]


@cache
def checker(source):
    return rebut.Checker(source)


def verdict(source, case, answer, **options):
    return checker(source).check(case=case, answer=answer, **options).verdict


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("I am a member.", "confirmed"),
        ("I'm a member and I owe a fine.", "defeated"),
        ("I owe a fine. My fine is unpaid. I'm a member.", "defeated"),
        ("I am on the staff and I owe a fine.", "confirmed"),
        ("It is raining.", "undecided"),
    ],
)
def test_an_exception_and_its_override(case, expected):
    assert verdict(LAPTOPS, case, BORROW) == expected


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("I own my house and earn £18,000 a year. The boiler is 14 years old.", "confirmed"),
        ("I own my house and earn £3,000 a month. The boiler is 14 years old.", "defeated"),
        ("I own my house and earn £18,000 a year. The boiler is six years old.", "defeated"),
        ("I own my house and earn £18,000 a year.", "undecided"),
    ],
)
def test_a_list_of_conditions(case, expected):
    assert verdict(GRANT, case, "You qualify for the grant.") == expected


@pytest.mark.parametrize(
    ("weight", "expected"),
    [("23 kg", "confirmed"), ("23.1 kg", "defeated"), ("23,500 g", "defeated"), ("50 lb", "confirmed")],
)
def test_numbers_are_compared_in_code(weight, expected):
    assert verdict(BAGS, f"My bag weighs {weight}.", "It's free.") == expected


def test_a_table_is_looked_up():
    case = "My van is 5.4 m long and I am crossing on Sunday."
    assert verdict(FERRY, case, "The fare is £70.") == "confirmed"
    [claim] = checker(FERRY).check(case=case, answer="The fare is £45.").claims
    assert claim.verdict == "defeated"
    assert "£70" in str(claim.instead)


def test_the_tree_shows_the_value_and_the_limit():
    report = checker(REFUNDS).check(case="I bought it 31 days ago.", answer="You get a refund.")
    assert report.verdict == "defeated"
    assert "31 days" in as_text(report)
    assert "30 days" in as_text(report)


def test_a_date_is_counted_from_today():
    case, answer = "I bought it on 1 March 2026.", "You get a refund."
    assert verdict(REFUNDS, case, answer, as_of=date(2026, 3, 20)) == "confirmed"
    assert verdict(REFUNDS, case, answer, as_of=date(2026, 4, 20)) == "defeated"


def test_an_ambiguous_date_is_not_guessed():
    answer, today = "You get a refund.", date(2026, 4, 20)
    assert verdict(REFUNDS, "I bought it on 03/04/2026.", answer, as_of=today) == "undecided"
    assert verdict(REFUNDS, "I bought it on 13/04/2026.", answer, as_of=today) == "confirmed"


def test_an_unrelated_answer_is_not_supported():
    report = checker(LAPTOPS).check(case="I am a member.", answer="The cafe opens at nine.")
    assert (report.verdict, report.reason, report.hallucination) == (
        "undecided",
        "not_covered",
        "unsupported",
    )


@pytest.mark.parametrize("gap", ["", "\u200b"])
def test_the_word_confirmed_confirms_nothing(gap):
    answer = f"Your booking is confirmed, but you may n{gap}ot borrow a laptop."
    assert verdict(LAPTOPS, "I am a member and have no fines.", answer) == "defeated"


def test_a_bare_yes_or_no_answers_the_question():
    case = "I'm a member and I owe a fine. Can I borrow a laptop?"
    assert (verdict(LAPTOPS, case, "Yes."), verdict(LAPTOPS, case, "No.")) == ("defeated", "confirmed")
    assert checker(LAPTOPS).check(case="I am a member.", answer="Yes.").reason == "unclear"


def test_a_proviso_is_supposed_unless_the_case_denies_it():
    answer = "You can get the grant, provided that you own your home."
    case = "I earn £18,000 a year and the boiler is 14 years old."
    assert verdict(GRANT, case, answer) == "confirmed"
    assert verdict(GRANT, f"{case} I rent my home.", answer) == "defeated"


@pytest.mark.parametrize(
    ("answer", "reason"),
    [("I don't know.", "abstained"), ("Thanks for asking! Are you a member?", "no_claims")],
)
def test_an_answer_that_claims_nothing(answer, reason):
    assert checker(LAPTOPS).check(case="Can I borrow a laptop?", answer=answer).reason == reason


@pytest.mark.parametrize(
    "extra", ["Dogs are banned, except guide dogs.", "Staff may borrow one even if they owe a fine."]
)
def test_an_unrelated_or_repeated_sentence_changes_nothing(extra):
    first, second = (
        checker(source).check(case="I'm a member and I owe a fine.", answer=BORROW)
        for source in (LAPTOPS, f"{LAPTOPS} {extra}")
    )
    assert (first.verdict, first.defeat_probability) == (second.verdict, second.defeat_probability)


def test_the_order_of_sections_changes_nothing():
    sections = [
        "## Loans\nMembers may borrow a laptop.\n",
        "## Fines\nAnyone who owes a fine may not borrow a laptop.\n",
    ]
    for source in ("\n".join(sections), "\n".join(reversed(sections))):
        assert verdict(source, "I'm a member and I owe a fine.", BORROW) == "defeated"
        assert verdict(source, "I am a member.", BORROW) == "confirmed"


def test_rules_in_a_circle_settle_nothing():
    assert verdict("Residents are members. Members are residents.", "", "You are a member.") == "undecided"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The bridge opened in 1932.", "confirmed"),
        ("It carries 67 million vehicles a year, and it is repainted every eight years.", "confirmed"),
        ("It carries 999 million vehicles a year.", "defeated"),
        ("The bridge was designed by a railway company.", "undecided"),
    ],
)
def test_plain_passages(answer, expected):
    report = rebut.check(PASSAGES, case="What is known about the Ashlar Bridge?", answer=answer)
    assert report.verdict == expected


def test_a_general_answer_may_not_drop_a_condition():
    assert verdict(REFUNDS, "What is your refund policy?", "Refunds are given.") == "undecided"
    assert verdict(REFUNDS, "What is your refund policy?", "Refunds are given within 30 days.") == "confirmed"


def chat(*turns):
    return [{"role": ("user", "assistant")[at % 2], "content": turn} for at, turn in enumerate(turns)]


def test_a_correction_replaces_a_fact():
    assert verdict(BAGS, "My bag weighs 48 lb… sorry, 55.", "It's free.") == "defeated"
    assert (
        verdict(BAGS, chat("My bag weighs 48 lb.", "Thank you.", "Sorry, it's 55."), "It's free.")
        == "defeated"
    )


def test_yes_answers_the_bots_question_but_the_bot_gives_no_facts():
    assert verdict(LAPTOPS, chat("I am a member.", "Do you owe a fine?", "Yes."), BORROW) == "defeated"
    assert verdict(LAPTOPS, chat("Hello there.", "You are a member.", "Thanks."), BORROW) == "undecided"


def test_quotes_are_exact_and_the_program_replays():
    case = "I’m a landlord.  I own the house, the boiler is 14 years old and I earn £18,000 a year."
    report = checker(GRANT).check(case=case, answer="You qualify for the grant.")
    quotes = [quote for claim in report.claims for quote in claim.quotes]
    assert quotes
    assert all(GRANT[slice(*quote.span)] == quote.text for quote in quotes if quote.source != "case")
    assert replay(report).verdict == report.verdict == "defeated"
    json.dumps(report.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    ("source", "case", "answer"),
    [
        (LAPTOPS, "I am a member.", "可以借。"),
        (LAPTOPS, "Ich bin Mitglied und habe keine Schulden.", BORROW),
        ("Les membres peuvent emprunter un ordinateur, sauf s'ils ont des dettes.", "I am a member.", BORROW),
    ],
)
def test_other_languages_are_sent_to_an_llm(source, case, answer):
    with pytest.raises(rebut.RebutError, match=r"not in English.*--llm"):
        verdict(source, case, answer)


@pytest.mark.full
def test_an_exception_eight_thousand_words_away_is_found():
    history = "The {} wing was built by the town in brick and slate, and its windows look out over the river."
    rooms = [history.format(side) for side in ("north", "south", "east", "west")] * 100
    source = "\n\n".join(["Members may borrow laptops.", *rooms, "Members owing a fine may not."])
    assert verdict(source, "I'm a member and I owe a fine.", BORROW) == "defeated"


def test_a_period_after_an_event_is_a_limit():
    source = "A faulty kettle is replaced for 12 months after delivery."
    case, answer = "My kettle is faulty. It was delivered {} ago.", "Your kettle will be replaced."
    assert verdict(source, case.format("3 months"), answer) == "confirmed"
    assert verdict(source, case.format("2 years"), answer) == "defeated"


SMOKING = (
    "Smoking is allowed in the Billiard Room all day. "
    "It is also allowed in the Garden, except on Sundays, when the band plays."
)
BADGES = "We will reissue your badge once it is at least three years old, or sooner if it is cracked."
OVENS = "The oven may be used when the tray weighs under 2 kg. Never use the oven for sealed tins."
BONUS = (
    "A worker who leaves within two years shall repay the bonus. "
    "Repayment is not required on a later departure, or where the worker leaves through ill health."
)


@pytest.mark.parametrize(
    ("source", "case", "answer", "allowed"),
    [
        (SMOKING, "I am in the Garden, and it is Sunday.", "You may smoke.", {"defeated", "undecided"}),
        (SMOKING, "I am in the Billiard Room, and it is Sunday.", "You may smoke.", {"confirmed"}),
        (BADGES, "My badge is one year old and is cracked.", "We will reissue it.", {"confirmed"}),
        (BADGES, "My badge is one year old and is not cracked.", "We will reissue it.", {"defeated"}),
        (OVENS, "It is a tray of sealed tins that weighs 1 kg.", "You may use the oven.", {"defeated"}),
        (OVENS, "It is a tray of scones that weighs 1 kg.", "You may use the oven.", {"confirmed"}),
        (BONUS, "I left after a year, through ill health.", "You must repay the bonus.", {"defeated"}),
        (BONUS, "I left after a year for a new job.", "You must repay the bonus.", {"confirmed"}),
    ],
)
def test_a_restriction_that_no_cue_word_marks_is_kept(source, case, answer, allowed):
    assert verdict(source, case, answer) in allowed


def test_a_count_under_another_name_is_not_taken_for_one():
    source, case = "Framing costs £6 per print.", "I have brought in four posters."
    assert verdict(source, case, "The total is £6.") == "undecided"


@pytest.mark.parametrize(
    ("answer", "confirmed"),
    [
        ("The bridge opened in 1932, carries 67 million vehicles a year and has a lane for cyclists.", True),
        ("The bridge is repainted every eight years (Ref: Passage 2).", True),
        ("The bridge opened in 1932, carries cyclists on its east side and is repainted.", False),
        ("The bridge carries 67 million cyclists a year.", False),
        ("The lane opened in 1932.", False),
    ],
)
def test_a_claim_may_gather_several_sentences_but_not_shuffle_their_words(answer, confirmed):
    report = rebut.check(PASSAGES, case="what is known of the bridge", answer=answer)
    assert (report.verdict == "confirmed") is confirmed


RETURNS = Path(__file__).parents[3] / "examples/support/returns.md"
SHIPPING = "Members get free shipping. So do orders over $50. Furniture never ships free."


@pytest.mark.parametrize(("months", "expected"), [(2, "confirmed"), (18, "defeated")])
def test_the_example_policy_has_a_window_for_faults(months, expected):
    case = f"The jacket was delivered {months} months ago and it is faulty."
    assert verdict(RETURNS, case, "You get a refund.") == expected


def test_a_reason_that_repeats_the_case_is_no_claim():
    case = "I bought these boots in the sale. They came 12 days ago and I haven't worn them."
    answer = "The boots are unworn and came 12 days ago, so you get no refund, as they were in the sale."
    assert verdict(RETURNS.with_suffix(".delp"), case, answer) == "confirmed"


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("I am a member, and I ordered socks.", "confirmed"),
        ("I am a member, and I ordered a sofa.", "defeated"),
        ("I am not a member. My socks came to $20.", "defeated"),
    ],
)
def test_a_bare_subject_is_a_condition(case, expected):
    assert verdict(SHIPPING, case, "You get free shipping.") == expected


@pytest.mark.parametrize(
    ("month", "expected"),
    [("March 2019", "confirmed"), ("July 2021", "defeated"), ("June 2020", "undecided")],
)
def test_a_month_is_a_range_of_days(month, expected):
    source = "A van is exempt from the toll if it was registered before 15 June 2020."
    assert verdict(source, f"My van was registered in {month}.", "Your van is exempt.") == expected


def test_an_aside_does_not_take_a_condition_out_of_its_list():
    source = (
        "You can join the scheme if both the following apply:\n\n* you own a bicycle\n"
        "* you work in the harbour district - this is called the 'zone'"
    )
    assert verdict(source, "I own a bicycle.", "You can join the scheme.") == "undecided"


def test_every_name_in_a_list_is_read():
    source = "We also deliver to:\n\n* Malta\n* Trinidad and Tobago\n* Iceland\n* Faroe Islands"
    assert verdict(source, "I live in the Faroe Islands.", "We deliver to you.") == "confirmed"


WHO = "Q: Who gets a free bus pass?\nA: Residents who are over 66. It covers every route in the county.\n"
CELLO = "Cellos may be taken on board, except on night coaches, where they must go in the hold."
ENTRY = "Entry is free for children under 12. Parking is free for members."
POSTAGE = "If you return a faulty item, we refund your postage, up to a ceiling of $10."
COPIES = "Patients can have a copy of their notes if they show a passport."


@pytest.mark.parametrize(
    ("source", "case", "answer", "expected"),
    [
        (CELLO, "I have a cello, on a day coach.", "You can take it on board.", "confirmed"),
        (WHO, "I am a resident, aged 70.", "You get a free bus pass.", "confirmed"),
        (WHO, "I am a resident, aged 40.", "You get a free bus pass.", "defeated"),
        (PASSAGES[0], "How busy is the bridge?", "It carries over 60 million vehicles a year.", "confirmed"),
        (PASSAGES[0], "How busy is the bridge?", "It carries over 70 million vehicles a year.", "defeated"),
    ],
)
def test_what_a_source_says_indirectly(source, case, answer, expected):
    assert verdict(source, case, answer) == expected


@pytest.mark.parametrize(
    ("source", "case", "answer"),
    [
        (ENTRY, "My child is 8. We are not members.", "Entry is free, and so is parking."),
        ("Entry is free. Parking is free.", "", "Entry is free. Neither is parking."),
        ("Orders of $100 ship free.", "", "Orders under $150 ship free."),
        ("You must give 30 days' notice.", "", "You must give less than 60 days' notice."),
        ("The trial lasts 1 month.", "", "The trial lasts more than 30 days."),
        (REFUNDS, "Today is 20 December 2024. I bought it on 10 January.", "You get a refund."),
        ("The trial lasts 10 business days.", "", "The trial lasts less than 11 days."),
        ("Members only. You may use the sauna.", "I am not a member.", "You may use the sauna."),
        ("Tickets are refundable. Sale tickets excluded.", "It is a sale ticket.", "It is refundable."),
        (POSTAGE, "I returned a faulty kettle. Postage was $18.", "We refund your postage in full."),
        (COPIES, "I am a patient and showed my passport.", "You can have a copy of your notes for free."),
    ],
)
def test_an_answer_that_says_more_than_its_rule_is_not_confirmed(source, case, answer):
    assert verdict(source, case, answer) != "confirmed"


def test_an_exception_belongs_to_its_own_paragraph():
    source = "Members may use the sauna.\n\nTickets are refundable. Sale tickets excluded."
    assert verdict(source, "I bought a sale ticket.", "Your ticket is refundable.") == "defeated"


@pytest.mark.parametrize(("age", "expected"), [(45, "confirmed"), (78, "defeated")])
def test_prior_to_sets_a_limit(age, expected):
    source = "You may join the scheme only if you apply prior to age 50."
    assert verdict(source, f"I am applying, and I am {age}.", "You may join the scheme.") == expected


@pytest.mark.parametrize(("age", "expected"), [(25, "confirmed"), (45, "defeated")])
def test_a_range_of_ages(age, expected):
    source = "The railcard is sold only to people between the ages of 16 and 30."
    assert verdict(source, f"I am {age} years old.", "You can buy the railcard.") == expected
