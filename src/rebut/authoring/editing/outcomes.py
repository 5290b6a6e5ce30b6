"""Outcomes: stating, rewording, joining and splitting them."""

from __future__ import annotations

from dataclasses import replace

from rebut.authoring.editing.conditions import Said, as_sentence, plain, understood
from rebut.authoring.editing.exceptions import exceptions_to
from rebut.authoring.editing.names import name_for, renamed
from rebut.authoring.editing.statements import with_changed, with_rule, with_term
from rebut.discourse.relations import Relation
from rebut.documents.document import Quote
from rebut.errors import InputError
from rebut.policy.formulas import Formula, Literal, names
from rebut.policy.policy import Policy
from rebut.policy.records import BLANK, Kind, Predicate, Rule, rivals
from rebut.policy.rewriting import mapped


def outcomes(policy: Policy) -> list[Predicate]:
    return [each for each in policy.vocabulary.values() if each.kind is Kind.OUTCOME]


def write_rule(policy: Policy, sentence: Quote, outcome: str, said: Said | None) -> Policy:
    """A rule for a sentence: `outcome` holds if `said` does, or by default. It comes last."""
    words = as_sentence(outcome.replace(BLANK, "…"))
    heads = {plain(each.meaning): Literal(each.name) for each in outcomes(policy)}
    heads |= {plain(each.opposite): Literal(each.name, True) for each in outcomes(policy) if each.opposite}
    if (head := heads.get(plain(words))) is None:
        head = Literal(name_for(words, policy))
        policy = with_term(policy, Predicate(head.predicate, words, Kind.OUTCOME))
    if said is None:
        return with_rule(policy, Rule(f"{head.predicate}_rule", head, (), (sentence,)))
    policy, condition = understood(policy, said)
    return with_rule(policy, Rule(f"{head.predicate}_rule", head, (condition,), (sentence,)))


def reword(policy: Policy, name: str, words: str) -> Policy:
    """Its opposite and its question are made anew if they only repeat the old words."""
    if name not in policy.vocabulary:
        raise InputError("the policy has no such term")
    term, meaning = policy.vocabulary[name], as_sentence(words)
    if BLANK in term.meaning and BLANK not in meaning:
        raise InputError(f"keep {BLANK} in the sentence, where the value goes")
    opposite, question = ("" if term.meaning in each else each for each in (term.opposite, term.question))
    return with_term(policy, replace(term, meaning=meaning, opposite=opposite, question=question))


def join(policy: Policy, name: str, into: str, *, opposite: bool = False) -> Policy:
    """Two outcomes become one, which answers to the wordings of both."""
    known = {each.name: each for each in outcomes(policy)}
    if name == into or not {name, into} <= known.keys():
        raise InputError("choose two different outcomes to join")
    gone, kept = known[name], known[into]
    if gone.of != kept.of or name in names(tool.claim for tool in policy.tools if tool.claim):
        raise InputError("these outcomes differ in their entities or tools, so join them in the code")
    sides = [(gone.meaning, *gone.also), (gone.opposite, *gone.also_opposite)]
    same, contrary = reversed(sides) if opposite else sides
    kept = replace(
        kept,
        also=tuple(filter(None, dict.fromkeys((*kept.also, *same)))),
        also_opposite=tuple(filter(None, dict.fromkeys((*kept.also_opposite, *contrary)))),
    )

    def turned(part: Formula) -> Formula | None:
        return ~part if opposite and isinstance(part, Literal) and part.predicate == name else None

    def moved(rule: Rule) -> Rule:
        body = tuple(renamed(mapped(each, turned), {name: into}) for each in rule.body)
        head = renamed(mapped(rule.head, turned), {name: into})
        return replace(rule, head=head, body=body, strict=rule.strict and head.predicate != into)

    def called(each: str) -> str:
        return into if each == name else each

    priorities = (replace(p, stronger=called(p.stronger), weaker=called(p.weaker)) for p in policy.priorities)
    return replace(
        policy,
        predicates=tuple(kept if e.name == into else e for e in policy.predicates if e.name != name),
        rules=tuple(map(moved, policy.rules)),
        priorities=tuple(each for each in priorities if each.stronger != each.weaker),
        unread=tuple(
            replace(u, outcomes=tuple(dict.fromkeys(map(called, u.outcomes)))) for u in policy.unread
        ),
    )


def split(policy: Policy, rule: Rule, words: str) -> Policy:
    """Give a rule an outcome of its own. The exceptions that beat it are copied, so they still do."""
    old, meaning = policy.vocabulary[rule.head.predicate], as_sentence(words)
    if old.kind is not Kind.OUTCOME or len(policy.rules_for(old.name)) < 2:
        raise InputError("this rule shares its outcome with no other")
    if plain(meaning) in {plain(each.meaning) for each in outcomes(policy)}:
        raise InputError("an outcome has these words already, so say how the new one differs")
    beating = [each for each in exceptions_to(policy, rule) if rivals(each.head, rule.head)]
    new = Predicate(name_for(meaning, policy), meaning, Kind.OUTCOME, modality=old.modality, of=old.of)
    others = (tuple(w for w in each if plain(w) != plain(meaning)) for each in (old.also, old.also_opposite))
    policy = with_term(with_term(policy, new), replace(old, also=next(others), also_opposite=next(others)))
    own = replace(rule, head=Literal(new.name))
    ranks = (each for each in policy.priorities if rule.label not in (each.stronger, each.weaker))
    policy = replace(with_changed(policy, {rule: own}), priorities=tuple(ranks))
    for each in beating:
        relations = tuple(dict.fromkeys((*each.relations, Relation.EXCEPTION)))
        copy = replace(each, label=f"{new.name}_exception", head=Literal(new.name, True), relations=relations)
        policy = with_rule(policy, copy, own)
    return policy
