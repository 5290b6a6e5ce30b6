"""Small policies for the tests, and a brute-force reading of them to compare the searches with."""

import re
from itertools import product

from hypothesis import strategies as st

from rebut.authoring.cases import as_claim, as_facts, result_of
from rebut.checking.verdicts import decide
from rebut.policy.case import CaseProgram
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.quantity import Quantity

WORDS = {
    "refund": 'outcome refund: "There is a refund."',
    "credit": 'outcome credit: "There is store credit."',
    "fee": 'amount fee: "The fee is ___."\n@unit GBP',
    "window": 'amount window: "There are ___ to return it."\n@unit days',
    "days": 'number days: "It came ___ ago."\n@unit days',
    "weight": 'number weight: "It weighs ___."\n@unit kg',
    "price": 'number price: "It cost ___."\n@unit GBP',
    "sent": 'date sent: "It was sent on ___."',
    "back": 'date back: "It came back on ___."',
    "lifted": 'switch lifted: "A rule is off."',
    **{
        name: f'condition {name}: "It is {name}."' for name in ("sale", "faulty", "member", "boxed", "recent")
    },
}
EXCEPTION = "\n@relation exception\n"


def text_of(rules):
    """The rules, and under them a declaration of each word that they use."""
    used = re.findall(r"(?<![\w@])(?<!\d )[a-z]+", rules)
    return "\n".join([rules, *(words for name, words in WORDS.items() if name in used)]) + "\n"


def policy_of(rules):
    return Policy.parse(text_of(rules))


FLAGS = ("sale", "faulty", "member")
EVERY_CASE = [
    {**dict(zip(FLAGS, truths, strict=True)), "days": Quantity(days, "days")}
    for truths in product((True, False), repeat=3)
    for days in (9, 10, 11, 19, 20, 21)
]
_CONDITIONS = [
    *FLAGS,
    "~member",
    "not faulty",
    "not lifted",
    "at least 1 of (sale, member)",
    *(f"days {sign} {limit} days" for sign in ("<", "<=", ">") for limit in (10, 20)),
]
rule_parts = st.tuples(
    st.sampled_from(["refund", "refund", "~refund"]),
    st.lists(st.sampled_from(_CONDITIONS), max_size=3, unique=True),
    st.sampled_from(["\n", "\n", EXCEPTION]),
)
rule_lists = st.lists(rule_parts, min_size=2, max_size=4)


def built(parts, ranked=False):
    rules = "".join(f"r{n}: {head} -< {', '.join(body)}.{end}" for n, (head, body, end) in enumerate(parts))
    rules += "lift: lifted -< faulty, member.\n" + "prefer r0 over r1.\n" * ranked
    return Policy.parse("\n".join([rules, *(WORDS[name] for name in ("refund", "days", "lifted", *FLAGS))]))


def refund_result(policy, facts):
    return result_of(decide(CaseProgram(policy, as_facts(facts), (as_claim(Literal("refund")),))).claims[0])
