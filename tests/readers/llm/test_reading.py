from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.documents.conversation import Conversation
from rebut.errors import InputError, ModelError
from rebut.policy.formulas import Literal
from rebut.policy.quantity import Quantity
from rebut.policy.records import Kind, Modality, Predicate
from rebut.readers.llm.quoting import locate
from rebut.readers.llm.reader import LlmReader
from rebut.readers.reader import Tokens
from tests.readers.llm.library import MAY, POLICY, claim, fact, model, reads, section, sent

CASE = "I’m a  member, aged 30."
CLAIM = claim(MAY, "borrow")


def read(case=CASE, answer=MAY, policy=POLICY, **options):
    return LlmReader("m", **options).read(policy, Conversation.of(case), answer)


def values(reading):
    return {each.predicate: each.value for each in reading.facts}


def test_a_reading_takes_two_calls_and_then_none(server):
    facts = [fact("member", "i'm a member"), fact("age", "aged 30", "30 years")]
    server.script(reads(facts, [CLAIM], skipped=["Hello!"]))
    reading = read(answer=f"Hello! {MAY}")
    assert values(reading) == {"member": True, "age": Quantity(30, "years")}
    assert reading.facts[0].quote.text == "I’m a  member" == CASE[slice(*reading.facts[0].quote.span)]
    assert [(c.text, c.span, c.literal) for c in reading.claims] == [(MAY, (7, 31), Literal("borrow"))]
    assert reading.skipped[0].text == "Hello!"
    assert reading.tokens == Tokens(200, 20, 2)
    assert read(answer=f"Hello! {MAY}") == replace(reading, tokens=Tokens())


def test_the_facts_are_read_without_the_answer_or_the_rules(server):
    server.script(reads([], [claim("Go ahead", "borrow")]))
    read(answer="Go ahead")
    request = str(sent(server, "CaseForm"))
    assert "Go ahead" not in request and "Adult members" not in request


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (fact("fine", "I owe a fine"), "'I owe a fine' is not in the text of turn 1"),
        (fact("age", "0", "0 years"), "'0' is not in the text"),
        (fact("rich", "member"), "no such term"),
        (fact("fee", "30", "30 GBP"), "no such term"),
        (fact("member", "member", turn=2), "there is no turn 2"),
        (fact("member", "member", "1"), "must be true or false"),
        (fact("age", "30"), "needs a value"),
        (fact("age", "30", "30 kg"), "not a quantity in years"),
        (fact("age", "30", "30"), "not a quantity in years"),
        (fact("age", "30", "days"), "not a quantity in years"),
        (fact("age", "30", "30 years / 0"), "the fact for age"),
        (fact("age", "30", "30 years", up_to="20 years"), "least value"),
    ],
)
def test_an_invalid_fact_is_an_error(server, wrong, words):
    server.script(reads([wrong], [CLAIM]))
    with pytest.raises(ModelError, match=words):
        read()


@pytest.mark.parametrize(
    ("answer", "wrong", "words"),
    [
        (MAY, claim("You may have it", "borrow"), "not in the answer"),
        (MAY, claim(MAY, "lend"), "there is no term lend"),
        (MAY, claim(MAY, "fee"), "fee needs a comparison"),
        (MAY, claim(MAY, "fee = 3 kg"), "GBP"),
        (MAY, claim(MAY, "1 = 1"), "one comparison of a term"),
        (MAY, claim(MAY, "borrow", provided=["borrow"]), "its own condition"),
        (MAY, claim(MAY, "borrow", force="must_not"), "write `~borrow`"),
        (MAY, claim(MAY, "borrow", supposing=["~borrow"]), "the very term"),
        (MAY, claim(MAY, None, restates=[99]), "no source sentence 99"),
        (f"{MAY} It is free.", CLAIM, "'It is free.' is neither in a claim nor skipped"),
    ],
)
def test_an_invalid_or_dropped_claim_is_an_error(server, answer, wrong, words):
    server.script(reads([], [wrong]))
    with pytest.raises(ModelError, match=words):
        read(answer=answer)


def test_values_are_computed_in_code_and_items_stay_apart(server):
    facts = [fact("days", "March", "2026-04-03 - 2026-03-28"), fact("parcel", "parcels", "2 * 3 kg; 5 lb")]
    server.script(reads(facts, [CLAIM]))
    reading = read("From 28 March to 3 April, with parcels.")
    assert values(reading) == {"days": Quantity(6, "days"), "parcel": (Quantity(6, "kg"), Quantity(5, "lb"))}
    assert [
        each[0]
        for each in section(sent(server, "CaseForm")[0], "Terms")
        if each[-1] == {"unit": "kg", "each": True}
    ] == ["parcel"]


@pytest.mark.parametrize(
    ("name", "least", "most", "states", "kept"),
    [
        ("age", "60 years", "69 years", "borrow", True),
        ("age", "18 years", "19 years", "borrow", True),
        ("age", "13 years", "19 years", "borrow", False),
        ("age", "60 years", "69 years", "age = 60 years", False),
        ("days", "2 days", "4 days", "fee = 4 GBP", False),
    ],
)
def test_a_vague_quantity_counts_only_if_its_range_does_not_matter(server, name, least, most, states, kept):
    server.script(reads([fact(name, "member", least, up_to=most)], [claim(MAY, states)]))
    assert (name in values(read())) == kept


def test_hedged_and_unsure_facts(server):
    facts = [fact("member", "member", certainty="hedged"), fact("age", "30", "30 years", certainty="unsure")]
    server.script(reads(facts, [CLAIM]))
    assert [(each.value, each.hedged) for each in read().facts] == [(True, True), (None, False)]


def test_the_customer_cannot_grant_the_outcome_that_the_answer_claims(server):
    server.script(reads([fact("borrow", "I may")], [CLAIM]))
    assert read("I may borrow one.").facts == ()


@pytest.mark.parametrize(
    ("states", "force", "modality"),
    [
        ("borrow", "must", Modality.REQUIRED),
        ("borrow", "plain", None),
        ("~pay_first", "need_not", Modality.REQUIRED),
        ("~pay_first", "must_not", Modality.FORBIDDEN),
        ("member", "must", None),
    ],
)
def test_strength_of_advice(server, states, force, modality):
    server.script(reads([], [claim(MAY, states, force=force)]))
    assert read().claims[0].modality is modality


def test_a_remark_on_the_rules_rests_on_the_sentence_that_it_restates(server):
    server.script(reads([], [claim("£2 daily", None, restates=[3]), claim("£9 a kilo", None, misstates=[4])]))
    reading = read(answer="£2 daily, and £9 a kilo.")
    assert [(rule.denies, rule.quotes[0].text) for rule in reading.extra.rules] == [
        (False, "A loan costs £2 a day."),
        (True, "Postage is £1 a kilo."),
    ]
    assert [each.literal.predicate for each in reading.claims] == list(reading.extra.vocabulary)


def chat(*said):
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(said)]


def test_the_bot_is_never_evidence(server):
    server.script(reads([fact("member", "You are a member", turn=2)], [CLAIM]))
    with pytest.raises(ModelError, match="not in the text of turn 2"):
        read(chat("Hello.", "You are a member.", "Thanks."))


def test_one_more_turn_reads_only_that_turn(server):
    said = ["I am a member, aged 17.", *(f"Chat number {n}." for n in range(198)), "How old did you say?"]
    server.script(reads([fact("member", "a member"), fact("age", "aged 17", "17 years")], [CLAIM]))
    read(chat(*said))
    assert len(section(sent(server, "CaseForm")[0], "Case")) == 100
    server.script(reads([fact("age", "19", "19 years", turn=101)], [CLAIM]))
    reading = read(chat(*said, "Sorry, 19."))
    assert section(sent(server, "CaseForm")[1], "Case") == [
        {"turn": 101, "speaker": "user", "asked": "How old did you say?", "text": "Sorry, 19."}
    ]
    assert values(reading) == {"member": True, "age": Quantity(19, "years")}
    assert [each.quote.source for each in reading.facts] == ["message 1", "message 201"]
    server.script(reads([fact("member", "not sure", turn=102, certainty="withdrawn")], [CLAIM]))
    assert list(values(read(chat(*said, "Sorry, 19.", "A member?", "I'm not sure.")))) == ["age"]


def test_a_very_long_conversation_is_read_whole_in_batches(server):
    server.script(reads([], [CLAIM]))
    read([{"role": "user", "content": "Nothing much. " * 200}] * 50)
    batches = [[each["turn"] for each in section(request, "Case")] for request in sent(server, "CaseForm")]
    assert len(batches) > 1 and [turn for batch in batches for turn in batch] == list(range(1, 51))


def test_today_is_shown(server):
    server.script(reads([], [CLAIM]))
    LlmReader("m").read(POLICY, Conversation.of(CASE, as_of=date(2026, 4, 3)), MAY)
    assert section(sent(server, "CaseForm")[0], "Today") == [{"date": "2026-04-03", "weekday": "Friday"}]


def test_code_counts_from_today_and_takes_fractions(server):
    facts = [fact("days", "member", "today + 2 days - 2026-03-28"), fact("parcel", "30", "9 kg / 3")]
    server.script(reads(facts, [CLAIM]))
    reading = LlmReader("m").read(POLICY, Conversation.of(CASE, as_of=date(2026, 4, 3)), MAY)
    assert values(reading) == {"days": Quantity(8, "days"), "parcel": Quantity(3, "kg")}


@pytest.mark.parametrize(
    ("unit", "said", "amount"),
    [("mg", "500 μg", "0.5"), ("mcg", "5 µg", "5"), ("IU/day", "400 iu/day", "400")],
)
def test_doses_are_read_in_their_own_units(server, unit, said, amount):
    dose = Predicate("dose", "You take ___.", Kind.NUMBER, unit=unit)
    server.script(reads([fact("dose", "30", said)], [CLAIM]))
    reading = read(policy=replace(POLICY, predicates=(*POLICY.predicates, dose)))
    assert values(reading)["dose"].to(unit) == Quantity(amount, unit)


def test_a_large_policy_still_takes_two_calls_and_keeps_every_exception(server):
    kinds = (Kind.OUTCOME, Kind.CONDITION)
    more = [Predicate(f"room_{n}", f"Room {n} has a view.", kinds[n % 2]) for n in range(3000)]
    server.script(reads([], [CLAIM]))
    read(policy=replace(POLICY, predicates=(*more, *POLICY.predicates)))
    claims, facts = server.requests
    assert "borrow" in [each[0] for each in section(claims, "Outcomes")]
    assert len(claims["messages"][1]["content"]) < 6_500
    assert [each[0] for each in section(facts, "Terms")] == ["member", "fine", "age"]


def test_samples_that_disagree_are_unclear(server):
    def facts(request):
        if request.get("seed") == 2:
            return {"facts": [fact("member", "member", False), fact("age", "30", "360 months")]}
        return {"facts": [fact("member", "member"), fact("age", "30", "30 years")]}

    def claims(request):
        if request.get("seed") == 1:
            return {"claims": [CLAIM, claim("Pay", "~pay_first"), claim("Bye", "fine")]}
        return {"claims": [CLAIM, claim("Pay", "pay_first")], "skipped": ["Bye"]}

    server.script(model(CaseForm=facts, AnswerForm=claims))
    reading = read(answer=f"{MAY} Pay. Bye.", samples=3)
    assert values(reading) == {"member": None, "age": Quantity(30, "years")}
    assert [(each.text, each.unclear) for each in reading.claims] == [
        (MAY, False),
        ("Pay", True),
        ("Bye", True),
    ]
    assert reading.tokens.calls == 6


def test_samples_are_bounded(server):
    with pytest.raises(InputError, match="samples must be from 1 to 20"):
        LlmReader("m", samples=0)


@given(st.text(max_size=12), st.text(max_size=40))
def test_a_located_quote_lies_inside_the_text(quoted, text):
    if span := locate(quoted, f"{text} {quoted}"):
        assert 0 <= span[0] < span[1] <= len(text) + 1 + len(quoted)


def test_quotes_are_found_past_invisible_characters_and_repeats():
    assert locate("may not", "You may n\u200bot.") == (4, 12)
    assert locate("yes", "Yes, yes.", [(0, 3)]) == (5, 8)
    assert locate("可以", "你可以借。") == (1, 3)
    assert locate("used", "It is unused.") is None
