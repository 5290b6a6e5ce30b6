"""Readers of a little English, which give policies of both shapes with no model."""

import re
from dataclasses import replace

from rebut.authoring.editing.conditions import plain
from rebut.authoring.editing.names import unused
from rebut.discourse.relations import Relation
from rebut.documents.blocks import Kind as Block
from rebut.documents.outline import outline
from rebut.policy import drafts
from rebut.policy.case import Claim, Fact
from rebut.policy.drafting import Provision, draft
from rebut.policy.formulas import Comparison, Literal
from rebut.policy.quantity import Quantity
from rebut.policy.records import Form, Kind, Origin, Predicate, Quotation, Unread
from rebut.readers.reader import Reading

SHOP = """# Returns

You get a refund if you return the item within 30 days.
You do not get a refund if the item was in a sale.
Our shop is in Leeds.

# Postage

Postage is free if you are a member.
"""
HOME = (
    "Staff may work from home if their manager agrees. "
    "New starters spend their first three months in the office."
)
_LIMIT = re.compile(r"within (\d+) days")


class EnglishReader:
    """Compiles "OUTCOME if CONDITION.", and a list below it as more conditions. It reads a term's words.

    With `drafting`, it quotes every sentence and gives each rule a draft outcome of its own. Without, "do
    not" makes an exception to a shared outcome, and the other sentences are unread.
    """

    name, revision = "english", None

    def __init__(self, drafting=True):
        self.drafting, self.compiled = drafting, []

    def compile(self, documents):
        self._terms, provisions, quotations, unread = {}, [], [], []
        for document in documents:
            for sentence in outline(document):
                self.compiled.append(sentence.text)
                quote, is_heading = document.quote(*sentence.passage.span), sentence.kind is Block.HEADING
                under = next((e.label for e in reversed(quotations) if e.form is Form.HEADING), "")
                form, under = (Form.HEADING, "") if is_heading else (Form.SENTENCE, under)
                quotations.append(Quotation(f"s{len(quotations) + 1}", quote, form=form, under=under))
                outcome, _, condition = sentence.text.rstrip(".").partition(" if ")
                last = provisions[-1].quote if provisions else None
                if (
                    sentence.stem
                    and last
                    and last[0].span == sentence.stem.passage.span
                    and not sentence.cells
                ):
                    tests = (
                        *provisions[-1].conditions,
                        self._term(sentence.text.rstrip("."), Kind.CONDITION),
                    )
                    provisions[-1] = replace(provisions[-1], conditions=tests, quote=(*last, quote))
                elif condition:
                    provisions += self._provisions(outcome, condition, quote)
                elif not is_heading:
                    unread.append(Unread(quote))
        policy = draft(self._terms.values(), provisions, documents=documents, origin=Origin(self.name))
        if self.drafting:
            return drafts.marked(replace(policy, quotations=tuple(quotations)))
        return replace(policy, unread=tuple(unread))

    def _provisions(self, outcome, condition, quote):
        denies = " do not " in outcome and not self.drafting
        head = self._term(outcome.replace(" do not ", " ") if denies else outcome, Kind.OUTCOME)
        test = self._term(condition, Kind.CONDITION)
        relations = (Relation.EXCEPTION if denies else Relation.CONDITION,)
        label = f"{head.predicate}_{'denied' if denies else 'rule'}"
        yield Provision(~head if denies else head, (test,), (quote,), relations, label=label)
        if limit := _LIMIT.search(condition):
            days = self._term("you have waited ___", Kind.NUMBER, unit="days").predicate
            yield Provision(
                test, (Comparison(days, "<=", Quantity(limit[1], "days")),), label=f"{days}_limit"
            )

    def _term(self, words, kind, **fields):
        meaning = f"{words[0].upper()}{words[1:]}."
        name = next((each.name for each in self._terms.values() if each.meaning == meaning), None)
        if name is None or self.drafting:
            name = unused(re.findall("[a-z]+", f"x {words.lower()}")[-1], {*self._terms, "not"})
            self._terms[name] = Predicate(name, meaning, kind, **fields)
        return Literal(name)

    def read(self, policy, case, answer):
        terms = policy.vocabulary.values()
        facts = []
        for said in filter(None, map(plain, re.split(r"\.\s*", case.text))):
            words = said.removeprefix("not so: ")
            facts += [Fact(each.name, words == said) for each in terms if plain(each.meaning) == words]
            for each in (each for each in terms if each.kind is Kind.NUMBER):
                if found := re.fullmatch(re.escape(plain(each.meaning)).replace("___", "(.+)"), said):
                    facts.append(Fact(each.name, Quantity.parse(found[1])))
        meant = (each for each in terms if plain(answer) in map(plain, (each.meaning, *each.also)))
        claim = Claim(answer, (0, len(answer)), next((Literal(each.name) for each in meant), None))
        return Reading(tuple(facts), (claim,))
