"""One small policy, and the forms that a scripted model fills in about it."""

import json
import re

from rebut.policy.policy import Policy

SOURCE = (
    "# Laptops\n\nMembers may borrow a laptop unless they owe a fine. "
    "Staff may borrow one even if they owe a fine. Welcome!"
)
MAY = "You may borrow a laptop."
POLICY = Policy.parse("""format rebut-policy 1
outcome borrow: "You may borrow a laptop."
  @modality permitted
outcome pay_first: "You must pay your fine at the desk."
  @modality required
amount fee: "The loan costs ___."
  @unit GBP
amount postage: "Postage costs ___."
  @unit GBP
condition member: "You are a member."
condition fine: "You owe a fine."
number age: "You are ___ old."
  @unit years
number days: "You keep the laptop for ___."
  @unit days
number parcel: "A parcel weighs ___."
  @unit kg
r1: borrow -< member, age >= 18 years.
  @quote "Adult members may borrow a laptop."
r2: ~borrow -< fine.
  @quote "Nobody who owes a fine may borrow one."
  @relation exception
r3: fee = 2 GBP/day * days -< borrow.
  @quote "A loan costs £2 a day."
r4: postage = 1 GBP/kg * sum(parcel) -< .
  @quote "Postage is £1 a kilo."
r5: pay_first -< fine.
  @quote "Fines must be paid at the desk."
""")


def term(name, kind="condition", **more):
    return {"name": name, "kind": kind, "meaning": f"You are {name}.", **more}


def rule(label, sentence, head, *conditions, **more):
    return {"label": label, "sentences": [sentence], "head": head, "conditions": conditions, **more}


def fact(name, quote, value=True, turn=1, **more):
    said = {"holds": value} if isinstance(value, bool) else {"values": value.split("; ")}
    return {"term": name, "turn": turn, "quote": quote, **said, **more}


def claim(quote, states, **more):
    return {"quote": quote, "states": states, **more}


COMPILED = {
    "terms": [term("borrow", "outcome", meaning=MAY), term("member"), term("fine"), term("staff")],
    "rules": [
        rule("members", 2, "borrow", "member", relations=["condition"]),
        rule("fines", 2, "~borrow", "fine", relations=["exception"], role="satellite"),
        rule("staff_anyway", 3, "borrow", "staff", relations=["exception"], overrides=["fines"]),
    ],
    "leftovers": [{"sentence": 4, "reason": "no_rule"}],
}


def form_of(request):
    name = request.get("response_format", {}).get("json_schema", {}).get("name", "prose")
    return name.replace("ReadBackForm", "AnswerForm")


def section(request, title):
    """The JSON lines under one title of a request's material."""
    found = re.search(rf"^# {title}.*\n((?:[{{\[].*\n?)+)", request["messages"][1]["content"], re.M)
    return [json.loads(line) for line in found[1].splitlines()] if found else []


def model(**replies):
    """Answers each kind of form with its own reply, or with what a function makes of the request."""

    def step(request):
        reply = ({"TrialsForm": {"cases": []}} | replies)[form_of(request)]
        return reply(request) if callable(reply) else reply

    return step


def reads(facts=(), claims=(), **more):
    return model(CaseForm={"facts": facts}, AnswerForm={"claims": claims, **more})


def sent(server, form):
    return [request for request in server.requests if form_of(request) == form]
