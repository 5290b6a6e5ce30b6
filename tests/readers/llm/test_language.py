"""The LLM reader compiles to choices, entities and tables, and reads cases in them."""

import pytest

import rebut
from rebut.errors import ModelError
from tests.checking import orders
from tests.readers.llm.library import claim, fact, model, reads, rule, section, sent, term

SOURCE = "Bags cost by weight and cabin.\n\nYou pay for all of your bags."
TABLE = {
    "label": "fees",
    "sentences": [1],
    "decides": "fee",
    "rows": [
        ["weight \\ cabin", "economy", "business"],
        ["up to 23 kg", "$30", "$0"],
        ["over 23 kg", "$90", "$20"],
    ],
}
COMPILED = {
    "terms": [
        term("bag", "entity", meaning="bag"),
        term(
            "cabin", "choice", meaning="You fly in ___.", values=[{"name": "economy"}, {"name": "business"}]
        ),
        term("weight", "number", meaning="The bag weighs ___.", unit="kg", of="bag"),
        term("fee", "amount", meaning="The bag costs ___.", unit="USD", of="bag"),
        term("total", "amount", meaning="You pay ___.", unit="USD"),
    ],
    "rules": [rule("all", 2, "total = sum(bag: fee)")],
    "tables": [TABLE],
}
CASE = "I'm not in business. My bags are 20 kg and 30 kg."
FACTS = [
    fact("cabin", "not in business", "business", holds=False),
    fact("weight[1]", "20 kg", "20 kg"),
    fact("weight[2]", "30 kg", "30 kg"),
]


def test_it_compiles_to_a_table_and_reads_each_instance(server):
    server.script(model(SourceForm=COMPILED))
    policy = rebut.compile(SOURCE, llm="m")
    assert "table fees: fee\n  | weight \\ cabin | economy | business |" in policy.to_text()
    assert rebut.Policy.parse(policy.to_text()) == policy
    claims = [claim("You pay $120", "total = $120"), claim("the heavy one is $30", "fee[2] = $30")]
    server.script(*[reads(FACTS, claims)] * 2)
    report = rebut.check(
        policy, case=CASE, answer="You pay $120 and the heavy one is $30.", llm="m", fallacies=False
    )
    assert [each.verdict for each in report.claims] == ["confirmed", "defeated"]
    assert report.claims[1].instead == "The bag costs $90 (bag 2)."
    terms = {each[0]: each[-1] for each in section(sent(server, "CaseForm")[0], "Terms")}
    assert (terms["weight"]["of"], list(terms["cabin"]["values"])) == ("bag", ["economy", "business"])


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([["cabin", "fee"], ["econmy", "$1"]], "did you mean `economy`"),
        ([["cabin", "fee"], ["economy"]], "as many cells as the header"),
        ([["cabin", "fee"], ["economy", "$1 |\n@weight 0"]], "a line break"),
    ],
)
def test_a_faulty_table_goes_back_to_the_model(server, rows, words):
    server.script(*[COMPILED | {"tables": [TABLE | {"rows": rows}]}] * 5)
    with pytest.raises(ModelError, match=words):
        rebut.compile(SOURCE, llm="m")


def test_for_a_call_it_reads_only_the_persons_words_and_is_told_the_instances(server):
    server.script(reads([fact("faulty[B2]", "B2 came broken")]))
    case, answer = (
        orders.chat(orders.RECORD, said="B2 came broken."),
        orders.call("refund_order", order_id="B2"),
    )
    assert (
        rebut.check(orders.PATH, case=case, answer=answer, as_of=orders.NOW, llm="m").verdict == "confirmed"
    )
    (request,) = server.requests
    assert [each["text"] for each in section(request, "Case")] == ["B2 came broken."]
    assert {"entity": "order", "ids": ["A1", "B2", "C3"]} in section(request, "Known instances")


def test_ask_shows_the_model_each_instances_known_facts(server):
    server.script("Yes.", *[reads([], [claim("Yes.", "refund[A]")])] * 2)
    facts = {"order": {"A": {"age": 3, "sale_item": False}}}
    report = rebut.ask(orders.PATH, case="Can I get a refund?", facts=facts, llm="m", fallacies=False)
    assert report.verdict == "confirmed"
    assert {"fact": "The order was placed ___ ago.", "of": "A", "value": "3 hours"} in section(
        server.requests[0], "Known facts"
    )
