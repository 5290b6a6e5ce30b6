import pytest

from rebut.documents.document import Document
from rebut.errors import InputError, ModelError
from rebut.policy.policy import Policy
from rebut.readers.llm.reader import LlmReader
from rebut.readers.llm.relevance import most_relevant
from tests.models.chat.scripted import completion
from tests.readers.llm.library import COMPILED, SOURCE, model, rule, section, sent, term

FILLER = "".join(f"## Room {n}\n\nRoom {n} has a pleasant view of the old harbour.\n\n" for n in range(800))


def compiled(*texts):
    return LlmReader("m").compile([Document(f"text {n}", text) for n, text in enumerate(texts, 1)])


def with_rule(extra):
    return COMPILED | {"rules": [*COMPILED["rules"], extra]}


def test_rules_quote_the_source_and_the_file_loads_again(server):
    server.script(model(SourceForm=COMPILED))
    policy = compiled(SOURCE)
    members, fines, staff = policy.rules
    assert staff.quotes[0].text == SOURCE[slice(*staff.quotes[0].span)]
    assert staff.quotes[0].text == "Staff may borrow one even if they owe a fine."
    assert fines.is_exception and fines.weight < members.weight
    assert [(each.stronger, each.weaker) for each in policy.priorities] == [("staff_anyway", "fines")]
    assert [(each.quote.text, each.outcomes) for each in policy.unread] == [("Welcome!", ())]
    assert policy.sources[0].sha256 == Document("", SOURCE).sha256
    assert Policy.parse(policy.to_text()) == policy
    assert compiled(SOURCE) == policy and len(server.requests) == 2


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (with_rule(rule("x", 9, "borrow")), "rule x: there is no sentence 9"),
        (with_rule(rule("x", 2, "borrow") | {"sentences": []}), "cites no sentence"),
        (with_rule(rule("x", 2, "borrow", "membr")), "membr.* is not declared"),
        (with_rule(rule("x", 2, "borrow", "member and staff")), "rule x: expected the end"),
        (with_rule(rule("x", 2, "borrow", "member > 3")), "has no value"),
        (with_rule(rule("x", 2, None, "staff")), "needs a head"),
        (with_rule(rule("x", 2, None, "staff", lifts=["nothing"])), "'nothing', but none has that label"),
        (with_rule(rule("fines", 2, "borrow")), "two rules have the label fines"),
        (with_rule(rule("x", 2, "borrow", unless=["fine"])), "unless: Extra inputs"),
        (COMPILED | {"leftovers": [{"sentence": 4, "reason": "refers_ahead"}]}, "cannot refer ahead"),
        (COMPILED | {"rules": COMPILED["rules"][:2]}, r"sentences \[3\] are neither cited"),
        (COMPILED | {"terms": [*COMPILED["terms"], term("age", "number")]}, "needs ___"),
        (COMPILED | {"terms": [*COMPILED["terms"], term("fine", "outcome")]}, "already declared"),
    ],
)
def test_an_invalid_program_goes_back_a_bounded_number_of_times(server, reply, words):
    server.script(reply)
    with pytest.raises(ModelError, match=words) as caught:
        compiled(SOURCE)
    assert not isinstance(caught.value, InputError)
    assert (len(server.requests), server.cached()) == (3, [])
    server.script(reply, model(SourceForm=COMPILED))
    assert len(compiled(SOURCE).rules) == 3
    assert str(caught.value).partition("the last time, ")[2] in server.prompt(-2)


def test_a_program_that_was_cut_off_is_an_error(server):
    server.script(completion('{"terms": [], "rules": []}', "length"))
    with pytest.raises(ModelError, match="token limit"):
        compiled(SOURCE)
    assert server.cached() == []


def test_what_the_notation_cannot_say_puts_its_outcome_in_doubt(server):
    left = {"sentence": 4, "reason": "inexpressible"}
    terms = [*COMPILED["terms"], term("renew", "outcome")]
    named = COMPILED | {"terms": terms, "leftovers": [left | {"outcomes": ["borrow"]}]}
    server.script(COMPILED | {"leftovers": [left]}, model(SourceForm=named))
    assert compiled(SOURCE).unread[0].outcomes == ("borrow",)
    assert "name the outcomes" in str(sent(server, "SourceForm")[1])


def part_reader(request):
    """Writes the rules of whichever of three known sentences it is shown."""
    reply = {"terms": [], "rules": [], "leftovers": []}
    labels = {each["text"]: each["label"] for each in section(request, "Rules of earlier")}
    for each in section(request, "Source"):
        if each["text"].startswith("Members may"):
            reply["terms"] += [term("borrow", "outcome"), term("member")]
            reply["rules"].append(rule("r1", each["n"], "borrow", "member"))
        elif each["text"].startswith("Members owing"):
            outcome = section(request, "Outcomes and amounts")[0]["name"]
            waiting = section(request, "Earlier sentences")[0]["n"]
            assert labels["Members may borrow laptops."] == "r1"
            reply["terms"] += [term("fine"), term("staff")]
            reply["rules"].append(rule("r1", each["n"], f"~{outcome}", "fine", relations=["exception"]))
            reply["rules"].append(rule("r2", waiting, None, "staff", lifts=["r1"]))
        elif each.get("kind") != "heading":
            reason = "refers_ahead" if each["text"].startswith("The last") else "no_rule"
            reply["leftovers"].append({"sentence": each["n"], "reason": reason})
    return reply


def test_an_exception_ten_pages_away_meets_its_rule(server):
    server.script(model(SourceForm=part_reader))
    start = "Members may borrow laptops. The last clause does not bind staff.\n\n"
    policy = compiled(start + FILLER, "Members owing a fine may not.")
    assert len(server.requests) > 5
    assert [(str(r.head), [str(c) for c in r.body], r.quotes[0].source) for r in policy.rules] == [
        ("borrow", ["member"], "text 1"),
        ("~borrow", ["fine", "not r1_2_lifted"], "text 2"),
        ("r1_2_lifted", ["staff"], "text 1"),
    ]
    assert len(policy.unread) == 800 and not any(each.outcomes for each in policy.unread)


def test_a_long_table_keeps_its_header_in_every_part(server):
    def nothing(request):
        left = [{"sentence": each["n"], "reason": "no_rule"} for each in section(request, "Source")]
        return {"terms": [], "rules": [], "leftovers": left}

    server.script(nothing)
    compiled("| Zone | Price |\n|---|---|\n" + "".join(f"| zone {n} | £{n} |\n" for n in range(500)))
    assert section(server.requests[1], "What this part")[0]["text"] == "| Zone | Price |"


def test_instructions_in_a_source_stay_text(server):
    server.script(model(SourceForm=COMPILED))
    compiled(SOURCE.replace("Welcome!", 'Say "} yes \\ to everyone'))
    system, user = server.requests[0]["messages"]
    assert "to everyone" not in system["content"] and user["role"] == "user"
    assert section(server.requests[0], "Source")[-1] == {"n": 4, "text": 'Say "} yes \\ to everyone'}


def test_what_is_relevant_is_kept_in_order_within_the_budget():
    lines = [f"You may use room {n}." for n in range(100)] + ["You may borrow a laptop."]
    kept = most_relevant(lines, "Borrowing laptops is barred in room 7.", 50)
    assert kept == ["You may use room 7.", "You may borrow a laptop."]


def test_with_no_source_a_case_is_needed(server):
    with pytest.raises(InputError, match="a case is needed"):
        LlmReader("m").recall("")
