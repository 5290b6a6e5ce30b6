"""Sums worked out from a source's own words. Where one is in doubt, it is never confirmed."""

from functools import cache

import pytest

import rebut
from rebut.checking.verdicts import replay

PARKING = "Parking costs £2 an hour, up to a maximum of £12."
PITCH = (
    "A pitch costs £20 per night. Electricity is an optional extra at £4 per night. "
    "Stays of 7 nights or more get a 10% discount."
)
TAXI = "The taxi fare is £3 plus £1.50 per mile. The minimum fare is £6."
FINES = "Late returns are charged 50p for each day overdue. The first 2 days are free."
VET = "We reimburse 80% of the vet's bill, after an excess of £100. We pay at most £1,000."
BIKES = "Bike hire costs $10 for the first hour and $4 for each additional hour."
ROOMS = (
    "## Rooms\n\nA meeting room costs £30 an hour.\n\n## Discounts\n\nCharities get 50% off.\n\n"
    "## Weekends\n\nA surcharge of £25 applies to weekend bookings."
)
MILES = "Employees may claim 45p per mile for the first 100 miles and 25p per mile after that."
SHARE = "The cancellation fee is 25% of the booking price."
LOCKERS = "| Size | Price per week |\n| --- | --- |\n| Small | £10 |\n| Large | £25 |"
DOSE = "Give 15 mg per kg, up to a maximum of 1,000 mg."
LABOUR = "There is a call-out fee of £40. Labour costs £30 an hour."
HOTELS = "We reimburse hotel costs of up to £120 per night."
ENTRY = "Students pay £5 for entry. Everyone else pays £9."
VAN = "Van hire is £45 a day. This includes 100 miles; extra miles cost 20p each."
DELAYS = (
    "Passengers delayed by 3 hours or more get €250 each. Those delayed by 5 hours or more get €400 each."
)
CLASSES = "A class costs £8. A block of 10 classes costs £65."
KENNEL = (
    "# Kennel charges\n\n- Boarding is £25 per dog per night.\n"
    "- A second dog sharing the same run is half price.\n- On bank holidays we add £10 per night.\n"
    "- We take a £50 deposit when you book."
)
PLAN = "The Basic plan costs $12 per user per month. Annual billing saves 20%. Prices exclude VAT at 20%."
PRINTING = "Printing costs 10p a page in black and white and 30p a page in colour."


@cache
def checker(source):
    return rebut.Checker(source, flips=False, fallacies=False)


@pytest.mark.full
@pytest.mark.parametrize(
    ("source", "case", "answer", "right", "wrong"),
    [
        (PARKING, "I parked for 9 hours.", "You owe {}.", "£12", "£18"),
        (PITCH, "We want a pitch for 3 nights with electricity.", "The total is {}.", "£72", "£60"),
        (PITCH, "We want a pitch for 10 nights, without electricity.", "The total is {}.", "£180", "£200"),
        (TAXI, "The trip was 1 mile.", "The fare is {}.", "£6", "£4.50"),
        (FINES, "My book is 6 days overdue.", "The fine is {}.", "£2", "£3"),
        (VET, "The vet's bill was £600.", "We will pay {}.", "£400", "£480"),
        (BIKES, "We hired two bikes for 4 hours.", "You pay {} in total.", "$44", "$22"),
        (MILES, "I drove 200 miles.", "You can claim {}.", "£70", "£90"),
        (SHARE, "My booking cost £400.", "The cancellation fee is {}.", "£100", "£80"),
        (LOCKERS, "I need a large one for 3 weeks.", "The total is {}.", "£75", "£30"),
        (DOSE, "The child weighs 20 kg.", "Give {}.", "300 mg", "400 mg"),
        (LABOUR, "The job took 2 hours.", "The total is {}.", "£100", "£60"),
        (VAN, "I had the van for 1 day and drove 150 miles.", "You pay {} in total.", "£55", "£45"),
        (DELAYS, "My flight was 6 hours late.", "You get {}.", "€400", "€250"),
        (CLASSES, "I want 3 classes.", "That will be {}.", "£24", "£8"),
        (HOTELS, "My hotel cost £150 for one night.", "We will reimburse {}.", "£120", "£150"),
        (HOTELS, "My hotel cost £200 for two nights.", "We will reimburse {}.", "£200", "£240"),
    ],
)
def test_a_wrong_sum_is_defeated_by_the_right_one(source, case, answer, right, wrong):
    good, bad = (checker(source).check(case=case, answer=answer.format(each)) for each in (right, wrong))
    assert (good.verdict, bad.verdict) == ("confirmed", "defeated")
    assert right in bad.claims[0].instead
    assert replay(bad) == bad


@pytest.mark.full
@pytest.mark.parametrize(
    ("source", "case", "answer"),
    [
        (PARKING, "I parked all afternoon.", "You owe £2."),
        (PARKING, "I parked for over 3 hours.", "You owe £6."),
        (PARKING, "I parked for 3 or 4 hours.", "You owe £8."),
        (PITCH, "I booked a pitch 5 days in advance.", "The total is £100."),
        (FINES, "I borrowed the book for 21 days and it is overdue.", "The fine is £9.50."),
        (VET, "My premium is £600. The vet has not sent the bill yet.", "We will pay £400."),
        (BIKES, "I hired a bike for 90 minutes.", "You pay $12."),
        (ROOMS, "We are a charity and need a meeting room for 2 hours.", "It costs £60 in total."),
        (MILES, "I drove 30 miles each way.", "You can claim £13.50."),
        (SHARE, "My booking cost over £400.", "The cancellation fee is £100."),
        (DOSE, "The child is 6.", "Give 15 mg."),
        (LABOUR, "The job didn't take 2 hours.", "The total is £100."),
        (KENNEL, "I have two dogs who will share a run for 4 nights.", "That will be £100."),
        (KENNEL, "My dog will stay 4 nights, and one of them is a bank holiday.", "That will be £140."),
        (PLAN, "We have 5 users on the Basic plan.", "You pay $60 a month including VAT."),
        (PRINTING, "I printed 20 pages in colour and 10 pages in black and white.", "You owe £9."),
        (DELAYS, "My flight was 4 hours late.", "You get at least €400."),
        (ENTRY, "I am a student and I am bringing my father.", "The total is £5."),
    ],
)
def test_a_sum_in_doubt_is_undecided(source, case, answer):
    assert checker(source).check(case=case, answer=answer).verdict == "undecided"


@pytest.mark.parametrize(
    ("case", "verdict"),
    [
        ("The job took 2 hours.", "confirmed"),
        ("The job took 3 hours.", "defeated"),
        ("The job took 1 or 2 hours.", "undecided"),
    ],
)
def test_a_rate_and_its_flat_fee_make_one_total(case, verdict):
    assert checker(LABOUR).check(case=case, answer="The total is £100.").verdict == verdict


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("Labour is £30 an hour.", "confirmed"),
        ("Labour is £40 an hour.", "defeated"),
        ("The call-out fee is £40.", "confirmed"),
        ("The call-out fee is £30.", "defeated"),
    ],
)
def test_one_term_of_a_bill_needs_no_count(answer, verdict):
    assert checker(LABOUR).check(case="I need a plumber.", answer=answer).verdict == verdict


@pytest.mark.parametrize(("weights", "verdict"), [("22 or 24", "undecided"), ("20 or 21", "confirmed")])
def test_two_guesses_count_only_if_they_agree(weights, verdict):
    bags = checker("Bags of up to 23 kg are free. Heavier bags cost £40.")
    assert bags.check(case=f"My bag is {weights} kg.", answer="Your bag is free.").verdict == verdict
