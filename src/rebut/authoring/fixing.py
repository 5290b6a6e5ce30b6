"""A change to a policy that is asked for in English, and written by an LLM."""

from __future__ import annotations

import difflib
from dataclasses import dataclass
from importlib.resources import files

from pydantic import BaseModel

from rebut.authoring.editing.statements import with_text
from rebut.authoring.ledger import Ledger
from rebut.authoring.review import edited
from rebut.errors import InputError
from rebut.models.chat.client import Chat
from rebut.models.chat.replies import InvalidReply
from rebut.policy.policy import Policy
from rebut.policy.records import Predicate, Priority, Quotation, Rule, Table, Tool, Unread
from rebut.readers.llm.prompting import line, material
from rebut.readers.llm.relevance import most_relevant

_BUDGET = 30_000  # characters for each of: terms, rules and sentences
_SECTIONS: dict[str, tuple[type, ...]] = {
    "Terms": (Predicate,),
    "Rules": (Rule, Priority, Table, Tool),
    "Sentences of the source": (Quotation, Unread),
}


class StatementForm(BaseModel):
    n: int
    text: str


class FixForm(BaseModel):
    changes: list[StatementForm]
    refusal: str


@dataclass(frozen=True)
class Fix:
    policy: Policy
    diff: str  #: of the two files, in the unified format


def fix(policy: Policy, request: str, chat: Chat) -> Fix:
    """The policy with the change made. Nothing is saved, so that a person can look at it first."""
    if not request.strip():
        raise InputError("say what to change, such as “Refunds now last 14 days”")
    policy = policy if policy.layout else Policy.parse(policy.to_text())
    shown = {
        title: most_relevant(
            [
                line(n=n, text=p.text)
                for n, p in enumerate(policy.layout, 1)
                if isinstance(p.statement, kinds)
            ],
            request,
            _BUDGET,
        )
        for title, kinds in _SECTIONS.items()
    }
    prompt = files(__package__).joinpath("fixing.md").read_text("utf-8")
    sent = material({**shown, "Request": [line(text=request)]})
    result = chat.fill(prompt, sent, FixForm, lambda form: _applied(policy, form)).value
    if isinstance(result, str):
        raise InputError(f"the LLM made no change: {result}")
    return Fix(result, _diff(policy, result))


def _applied(policy: Policy, form: FixForm) -> Policy | str:
    if not form.changes and form.refusal.strip():
        return form.refusal.strip()
    editable = tuple(kind for kinds in _SECTIONS.values() for kind in kinds)
    texts = {each.n - 1: each.text.strip() for each in form.changes if each.n}
    for at in texts:
        if not 0 <= at < len(policy.layout) or not isinstance(policy.layout[at].statement, editable):
            raise InvalidReply(f"you were shown no statement {at + 1}")
    try:
        new = with_text(policy, texts, "\n\n".join(each.text.strip() for each in form.changes if not each.n))
    except InputError as error:
        raise InvalidReply(f"the policy is then invalid: {getattr(error, 'problem', error)}") from None
    if new == policy:
        raise InvalidReply("this changes nothing; make the change, or give a refusal")
    if (new.sources, new.origin) != (policy.sources, policy.origin):
        raise InvalidReply("leave the `source` and `reader` statements as they are")
    said = [" ".join(each.text.split()) for each in policy.quotes]
    for quote in new.quotes:
        if not any(" ".join(quote.text.split()) in each for each in said):
            raise InvalidReply(f"the source does not say {quote.text!r}; a rule needs no @quote")
    return edited(policy, new)


def _diff(old: Policy, new: Policy) -> str:
    """Without the ledger, which says nothing to a person."""
    before, after = (Ledger().written_into(each).to_text().splitlines() for each in (old, new))
    return "\n".join(difflib.unified_diff(before, after, "before", "after", n=2, lineterm=""))
