"""Small policies, and a short way to put a case to them."""

from rebut.checking.known import known_facts
from rebut.checking.verdicts import decide
from rebut.policy.case import CaseProgram, Claim, Fact
from rebut.policy.formula_parser import parse_condition
from rebut.policy.policy import Policy
from rebut.readers.reader import Reading

LAPTOPS = """
outcome borrow: "You may borrow a laptop."
  @opposite "You may not borrow a laptop."
  @modality permitted
condition member: "You are a member."
condition staff: "You are staff."
  @opposite "You are not staff."
condition fine: "You owe a fine."
  @opposite "You owe no fine."
r1: borrow -< member.
  @quote "Members may borrow a laptop"
  @from "library.md" at 0..27
  @weight 0.78
r2: ~borrow -< fine.
  @quote "unless they owe a fine"
  @from "library.md" at 28..50
  @relation exception
  @weight 0.58
r3: borrow -< staff.
  @quote "Staff may borrow one even if they owe a fine."
  @from "library.md" at 52..97
  @weight 0.73
prefer r3 over r2.
"""

REFUNDS = """
outcome refund: "You get a refund."
  @opposite "You get no refund."
number days: "The item is returned ___ after delivery."
  @unit days
condition recent: "The item is returned within 30 days."
condition sale: "It is a sale item."
condition faulty: "The item is faulty."
switch r2_lifted: "Rule r2 is switched off."
limit: recent -< days <= 30 days.
r1: refund -< recent.
  @quote "Refunds are given only within 30 days."
  @weight 0.78
r2: ~refund -< sale, not r2_lifted.
  @quote "Sale items are not refunded"
  @relation exception
  @weight 0.58
r3: r2_lifted -< faulty.
  @quote "unless they are faulty"
  @relation exception
  @weight 0.58
"""

BAGS = """
amount total: "The bags cost ___ in all."
  @unit USD
amount surcharge: "A bag's surcharge is ___."
  @unit USD
number weight: "A bag weighs ___."
  @unit lb
heavy: surcharge = $100 -< weight > 50 lb.
  @quote "Over 50 lb: $100"
very_heavy: surcharge = $200 -< weight > 70 lb.
  @quote "Over 70 lb: $200"
all: total = $40 * count(weight) + sum(surcharge) -< .
  @quote "Each bag costs $40, plus any surcharge."
"""


def claim(text, **fields):
    return Claim(text, (0, len(text)), parse_condition(text), **fields)


def program(policy, claims, *facts, settings=None, **record):
    policy = Policy.parse(policy) if isinstance(policy, str) else policy
    claims = claims if isinstance(claims, list) else [claims]
    claims = tuple(claim(each) if isinstance(each, str) else each for each in claims)
    return CaseProgram(policy, (*facts, *known_facts(policy, record)), claims, **settings or {})


def judge(policy, asserted, *facts, settings=None, flips=False, **record):
    """The report on one claim."""
    return decide(program(policy, asserted, *facts, settings=settings, **record), flips=flips).claims[0]


def outcome(*arguments, **record):
    """The reason of an undecided claim, else its verdict."""
    found = judge(*arguments, **record)
    return found.reason or found.verdict


class FormalReader:
    """Reads `member; ~fine` as facts and claims, with no model."""

    name = "formal"

    def __init__(self, revision=None):
        self.revision, self.compiles = revision, 0

    def compile(self, documents):
        self.compiles += 1
        return Policy.parse("\n".join(each.text for each in documents))

    def read(self, policy, case, answer):
        said = [parse_condition(each) for turn in case.evidence for each in turn.text.split(";")]
        facts = [
            Fact(each.left, each.right) if hasattr(each, "left") else Fact(each.predicate, not each.negated)
            for each in said
        ]
        return Reading(tuple(facts), tuple(claim(each) for each in answer.split(";")))
