"""The claims of an answer, in the vocabulary of a policy."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from rebut.discourse.weights import Weights
from rebut.documents.conversation import Conversation, Speaker
from rebut.documents.document import Quote
from rebut.errors import InputError
from rebut.models.chat.client import Chat, Reply
from rebut.policy.case import Claim
from rebut.policy.formula_parser import parse_condition
from rebut.policy.formulas import Comparison, Literal, names, split
from rebut.policy.measures import require_alike
from rebut.policy.policy import Policy
from rebut.policy.records import NO_SPAN, Kind, Modality, Predicate, Rule
from rebut.policy.terms import terms as known_terms
from rebut.policy.validation import condition_problem
from rebut.readers.llm.excerpt import excerpt, sentences_of
from rebut.readers.llm.facts import itemised_terms
from rebut.readers.llm.figures import compared, record_lines, records_of, unfounded_sums
from rebut.readers.llm.forms import AnswerForm, ClaimForm, FigureForm, ReadBackForm
from rebut.readers.llm.problems import Problems
from rebut.readers.llm.prompting import instance_lines, instructions, line, material
from rebut.readers.llm.quoting import Span, gaps, locate
from rebut.readers.llm.relevance import most_relevant
from rebut.readers.llm.suppositions import supposing
from rebut.readers.reader import Reading, Skipped
from rebut.readers.records import Record

_BUDGET = 5_600  # characters of terms and source sentences, for an answer of ordinary length
_BUDGET_PER_CHARACTER = 6  # of a longer answer, which makes more claims
_MOST_BUDGET = 16_000  # also for an agent with records, whose replies range over the whole policy
_RECORDS_BUDGET = 32_000
_RECENT_TURNS = 4
#: Words that may lie between claims. Anything else that is left over could be a claim that nobody checks.
_JOINTS = re.compile(r"\b(?:and|but|so|also|then|because|since|as|however|although|though|while)\b", re.I)
_AFFIRMING = {"must": Modality.REQUIRED, "should": Modality.RECOMMENDED, "may": Modality.PERMITTED}
_DENYING = {"must_not": Modality.FORBIDDEN, "should_not": Modality.RECOMMENDED, "need_not": Modality.REQUIRED}


def read_claims(
    chat: Chat, policy: Policy, case: Conversation, answer: str, sample: int = 0
) -> Reply[Reading]:
    """A Reading that has no facts yet."""
    turns = [turn for turn in case.turns if turn.speaker is not Speaker.SYSTEM][-_RECENT_TURNS:]
    records = records_of(case)
    listed = record_lines(records)
    recorded = most_relevant(listed, answer, _RECORDS_BUDGET)
    repeated = {record.source for record, text in zip(records, listed, strict=True) if text in recorded}
    turns = [turn for turn in turns if turn.speaker is not Speaker.TOOL or turn.source not in repeated]
    budget = _MOST_BUDGET if records else min(max(_BUDGET, _BUDGET_PER_CHARACTER * len(answer)), _MOST_BUDGET)
    part = excerpt(policy, " ".join(turn.text for turn in turns), answer, budget)
    shown = material(
        {
            "Outcomes": part.outcomes,
            "Duties": part.duties,
            "Other terms": part.conditions,
            "Source": part.source,
            "Known instances": instance_lines(policy, case),
            "Records": recorded,
            "Case": [line(speaker=turn.speaker, text=turn.text) for turn in turns],
            "Answer": [line(text=answer)],
        }
    )
    needs = {"instances": policy.entities, "items": itemised_terms(policy), "figures": recorded}
    return chat.fill(
        instructions("claims", *(name for name, needed in needs.items() if needed)),
        shown,
        ReadBackForm if recorded else AnswerForm,
        lambda form: _reading(form, policy, sentences_of(policy), case, answer),
        sample=sample,
        brief=True,
    )


def _reading(
    form: AnswerForm, policy: Policy, sentences: Sequence[Quote], case: Conversation, answer: str
) -> Reading:
    problems, records = Problems(), records_of(case)
    spans: list[Span] = []
    claims, skipped, terms, rules = [], list[Skipped](), {}, {}

    def placed(words: str) -> tuple[str, Span]:
        if not (span := locate(words, answer, spans)):
            raise InputError("these words are not in the answer; copy them exactly")
        spans.append(span)
        return answer[slice(*span)], span

    for each in form.claims:
        with problems.at(f"the claim {each.quote!r}"):
            claim = _claim(Claim(*placed(each.quote)), each, policy)
            if not claim.literal and (each.restates or each.misstates):
                term, rule = _remark(claim.text, each, sentences, policy)
                terms[term.name], rules[term.name] = term, rule
                claim = replace(claim, literal=Literal(term.name), provided=())
            claims.append(claim)
    for figure in form.figures if isinstance(form, ReadBackForm) else ():
        with problems.at(f"the figure {figure.quote!r}"):
            found, denial = _figure(Claim(*placed(figure.quote)), figure, records, policy)
            claims += [found] if isinstance(found, Claim) else []
            skipped += [found] if isinstance(found, Skipped) else []
            if denial:
                terms[denial[0].name], rules[denial[0].name] = denial
    for name in form.duties or ():
        if split(name)[0] not in policy.vocabulary:
            problems.add(f"duties: there is no term {name}")
    checked = list(spans)
    for words in filter(str.strip, form.skipped):
        with problems.at(f"the skipped {words!r}"):
            skipped.append(Skipped(*placed(words)))
    problems.raise_any()
    for gap in gaps(answer, spans):
        if re.search(r"[^\W_]", _JOINTS.sub("", re.sub(r"(?m)^\W*\d{1,2}[.)](?!\d)", "", gap))):
            problems.add(f"{gap!r} is neither in a claim nor skipped")
    problems.raise_any()
    for span in unfounded_sums(skipped, checked, case) if records else ():
        claims.append(Claim(answer[slice(*span)], span))
    skipped.sort(key=lambda each: each.span)
    extra = Policy(tuple(terms.values()), tuple(rules.values())) if terms else None
    claims.sort(key=lambda claim: claim.span)
    return Reading(
        claims=tuple(claims),
        skipped=tuple(skipped),
        abstained=form.abstains,
        extra=extra,
        aside=_aside(form, policy, sentences),
    )


def _aside(form: AnswerForm, policy: Policy, sentences: Sequence[Quote]) -> tuple[str, ...]:
    """The duties on other matters, and those whose sentences the answer gives as a remark."""
    bearing = policy.duties if form.duties is None else {split(name)[0] for name in form.duties}
    remarks = (each for each in form.claims if not each.states and not each.misstates)
    repeated = {sentences[number - 1] for each in remarks for number in each.restates}

    def is_repeated(name: str) -> bool:
        rules = [rule for rule in policy.rules_for(name) if not rule.denies]
        return all(rule.quotes and repeated.issuperset(rule.quotes) for rule in rules)

    return tuple(name for name in policy.duties if name not in bearing or is_repeated(name))


def _figure(
    claim: Claim, form: FigureForm, records: Sequence[Record], policy: Policy
) -> tuple[Claim | Skipped, tuple[Predicate, Rule] | None]:
    """A true read-back decides nothing, and a false one is denied by its record.

    A total that differs is only unclear, because its formula is the model's and may be what is wrong. So is
    a sum that differs only in its sign, since the model chose which way the record counts.
    """
    found = compared(form, records)
    if found.agrees:
        return Skipped(claim.text, claim.span), None
    if found.is_reversed:
        return replace(claim, unclear=True, quotes=found.quotes), None
    if form.formula:
        working = Quote("the records", NO_SPAN, f"{form.formula} = {found.recorded}")
        return replace(claim, unclear=True, quotes=(*found.quotes, working)), None
    name = _unused(f"as_recorded_{claim.span[0]}", policy)
    opposite = f"The record says {' '.join(found.recorded.split())}."
    term = Predicate(name, " ".join(claim.text.split()), Kind.OUTCOME, opposite=opposite)
    rule = Rule(f"{name}_rule", Literal(name, True), (), found.quotes)
    return replace(claim, literal=Literal(name)), (term, rule)


def _unused(name: str, policy: Policy) -> str:
    labels = {rule.label for rule in policy.rules}
    while name in policy.vocabulary or f"{name}_rule" in labels:
        name += "_x"
    return name


def _claim(claim: Claim, form: ClaimForm, policy: Policy) -> Claim:
    literal = statement(form.states, policy) if form.states else None
    provided = tuple(statement(each, policy) for each in form.provided) if literal else ()
    if literal in provided:
        raise InputError("a claim cannot be its own condition")
    modality = None
    if isinstance(literal, Literal):
        if form.force in _DENYING and not literal.negated:
            raise InputError(
                f"`{literal}` asserts the term and `{form.force}` denies it; if the answer denies the "
                f"term's meaning, write `~{literal}`, and otherwise the force is `plain`"
            )
        name = literal.predicate if literal.predicate in known_terms(policy) else split(literal.predicate)[0]
        term, rules = known_terms(policy)[name], policy.rules_for(name)
        # "You must pay a fee" and "you pay a fee" differ only where the source grades its advice.
        if term.modality or any(rule.modality and not rule.denies for rule in rules):
            modality = (_DENYING if literal.negated else _AFFIRMING).get(form.force)
    claim = replace(claim, literal=literal, modality=modality, unclear=form.unsure, provided=provided)
    return supposing(claim, [statement(each, policy) for each in form.supposing if literal], policy)


def statement(text: str, policy: Policy) -> Literal | Comparison:
    found = parse_condition(text)
    if not isinstance(found, Literal | Comparison) or not names([found]):
        raise InputError(f"{text!r} must be `name`, `~name`, or one comparison of a term")
    if policy.needs_grounding:
        if problem := condition_problem(found, policy):
            raise InputError(problem)
        return found
    for name in names([found]):
        term = policy.vocabulary.get(name)
        if term is None or term.kind is Kind.SWITCH:
            raise InputError(f"there is no term {name}")
        if term.kind.is_yes_no != isinstance(found, Literal):
            raise InputError(f"{name} {'has no value' if term.kind.is_yes_no else 'needs a comparison'}")
    if isinstance(found, Comparison):
        require_alike(found.left, found.right, policy.vocabulary)
    return found


def _remark(text: str, form: ClaimForm, sentences: Sequence[Quote], policy: Policy) -> tuple[Predicate, Rule]:
    """A remark on the rules themselves, and the presumption for or against it that the source gives."""
    numbers = sorted(set(form.misstates or form.restates))
    if unknown := [number for number in numbers if not 1 <= number <= len(sentences)]:
        raise InputError(f"there is no source sentence {unknown[0]}")
    name = _unused("_".join(["differs_from" if form.misstates else "same_as", *map(str, numbers)]), policy)
    quotes = tuple(sentences[number - 1] for number in numbers)
    rule = Rule(
        f"{name}_rule", Literal(name, bool(form.misstates)), (), quotes, weight=Weights.default().of(())
    )
    return Predicate(name, " ".join(text.split()), Kind.OUTCOME), rule
