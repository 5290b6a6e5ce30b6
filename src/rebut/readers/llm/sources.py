"""From a source to a Policy, part by part; or, with no source, from what the model knows."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from rebut.documents.document import Document, Quote
from rebut.models.chat.client import Chat, Reply, Usage, concurrently
from rebut.models.chat.replies import InvalidReply
from rebut.policy.drafting import Provision
from rebut.policy.fields import write_given
from rebut.policy.formulas import names, split
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Origin
from rebut.readers.llm.forms import KnowledgeForm, RepairForm, SourceForm
from rebut.readers.llm.parts import Numbered, in_parts, leads, numbered, quotations
from rebut.readers.llm.prompting import instructions, line, material, term_line
from rebut.readers.llm.relevance import most_relevant
from rebut.readers.llm.rulebook import Rulebook
from rebut.readers.llm.trials import Trial, write_trials

KNOWLEDGE = "the model's own knowledge"
_BUDGET = 16_000  # characters for each of: earlier outcomes, other terms, rules, and waiting sentences


@dataclass(frozen=True)
class Compiled:
    policy: Policy
    trials: tuple[Trial, ...]  #: some may still fail, since a case can be wrong too


def compile_documents(chat: Chat, documents: Sequence[Document], origin: Origin) -> Reply[Compiled]:
    """The rules are written, tried on cases from the source, and mended once where they fail."""
    sentences = numbered(documents)
    book = Rulebook({sentence.number: sentence.quote for sentence in sentences})
    read = _read(chat, book, sentences, sentences)
    book, parts = read.value, list(in_parts(sentences))
    written = concurrently(partial(write_trials, chat, book.policy(), sentences), parts)
    trials = tuple(dict.fromkeys(trial for reply in written for trial in reply.value))
    usage = sum((reply.usage for reply in written), read.usage)
    for reply in written:
        repair = _repaired(chat, book, sentences, reply.value, trials)
        book, usage = repair.value, usage + repair.usage
    return Reply(Compiled(_policy(book, sentences, documents, origin), trials), usage)


def _repaired(
    chat: Chat, book: Rulebook, sentences: Sequence[Numbered], due: Sequence[Trial], trials: Sequence[Trial]
) -> Reply[Rulebook]:
    """A repair is taken only if it mends a case and breaks none."""
    policy = book.policy()
    failures = {trial: found for trial in due if (found := trial.failure(policy))}
    if not failures:
        return Reply(book, Usage())
    reached = policy.reach(*(split(name)[0] for name in names(each.result for each in failures)))
    quotes = {quote for name in reached for rule in policy.rules_for(name) for quote in rule.quotes}
    quotes |= {each.quote for each in policy.unread if not set(reached).isdisjoint(each.outcomes)}
    # A missing exception is in a sentence that no rule cites, so the whole of each section is shown.
    sections = {each.section for each in sentences if each.quote in quotes}
    around = [each for each in sentences if each.section in sections]
    cases = [
        line(name=each.name, given=[*map(write_given, each.facts)], result=str(each.result), rules_give=found)
        for each, found in failures.items()
    ]
    near = set(most_relevant([each.shown for each in around], " ".join(cases), _BUDGET))
    part = [each for each in around if each.quote in quotes or each.shown in near]
    shown = f"{_material(book, part, sentences)}\n\n{material({'Failed cases': cases})}"
    reply = chat.fill(instructions("compile", "notation", "repair"), shown, RepairForm, book.repaired)
    before, after = ({t for t in trials if t.failure(each)} for each in (policy, reply.value.policy()))
    return Reply(reply.value if after < before else book, reply.usage)


def _policy(
    book: Rulebook, sentences: Sequence[Numbered], documents: Sequence[Document], origin: Origin | None = None
) -> Policy:
    return replace(book.policy(documents, origin), quotations=quotations(book.statements, sentences))


def revise_policy(
    chat: Chat, policy: Policy, documents: Sequence[Document], due: Sequence[Quote]
) -> Reply[Policy]:
    """The due sentences are read as a later part would be, with the policy standing for the earlier ones."""
    sentences = numbered(documents)

    def around(quote: Quote) -> Iterator[Quote]:
        own = (each.quote for each in sentences if each.quote.source == quote.source)
        return (each for each in own if each.span[0] < quote.span[1] and quote.span[0] < each.span[1])

    provisions = tuple(
        Provision(
            rule.head,
            rule.body,
            tuple(each for quote in rule.quotes for each in around(quote)) or None,
            rule.relations,
            label=rule.label,
            modality=rule.modality,
        )
        for rule in policy.rules
        if rule.label
    )
    book = Rulebook(
        {each.number: each.quote for each in sentences},
        policy.vocabulary,
        provisions,
        fixed=frozenset(policy.vocabulary),
    )
    reply = _read(chat, book, sentences, [each for each in sentences if each.quote in due])
    return Reply(_policy(reply.value, sentences, documents), reply.usage)


def _read(
    chat: Chat, book: Rulebook, sentences: Sequence[Numbered], wanted: Sequence[Numbered]
) -> Reply[Rulebook]:
    """Each part needs the vocabulary of those before it, so they are read in turn."""
    usage, parts = Usage(), list(in_parts(wanted))
    for place, part in enumerate(parts, 1):
        if len(parts) > 1 and sys.stderr and sys.stderr.isatty():
            print(f"Compiling part {place} of {len(parts)}", file=sys.stderr)
        stems = {number for sentence in part for number in sentence.above}
        due = [each.number for each in part if not each.is_title and each.number not in stems]
        accept = partial(_extended, book, range(1, part[-1].number + 1), due, place == len(parts))
        shown = _material(book, part, sentences)
        reply = chat.fill(instructions("compile", "notation"), shown, SourceForm, accept)
        book, usage = reply.value, usage + reply.usage
    return Reply(book, usage)


def _extended(book: Rulebook, shown: range, due: Sequence[int], is_last: bool, form: SourceForm) -> Rulebook:
    longer = book.extended(form, shown, due)
    return longer.finished() if is_last else longer


def _material(book: Rulebook, part: Sequence[Numbered], sentences: Sequence[Numbered]) -> str:
    text = " ".join(sentence.shown for sentence in part)
    terms: dict[bool, list[str]] = {True: [], False: []}
    for term in book.terms.values():
        shown = term_line(term)
        terms[term.kind in (Kind.OUTCOME, Kind.AMOUNT)].append(shown)
    clauses = {sentence.quote: sentence.clause for sentence in sentences}
    rules = [
        line(
            label=each.label,
            clause=clauses[each.quote[0]],
            text=each.quote[0].text,
            relations=each.relations,
            head=each.head and str(each.head),
            conditions=[str(condition) for condition in each.conditions],
            lifts=each.lifts,
        )
        for each in book.provisions
        if isinstance(each.quote, tuple)
    ]
    waiting = [number for number, each in book.leftovers.items() if each.reason == "refers_ahead"]
    rules += [
        line(
            label=each.label,
            decides=each.rules[0].head.predicate,
            rows=[f"{r.head} if {', '.join(map(str, r.body))}" for r in each.rules],
        )
        for each in book.tables
        if each.rules
    ]
    return material(
        {
            "Outcomes and amounts of earlier parts": most_relevant(terms[True], text, _BUDGET),
            "Other terms of earlier parts": most_relevant(terms[False], text, _BUDGET),
            "Rules of earlier parts": most_relevant(rules, text, _BUDGET),
            "Earlier sentences that refer ahead: write their rules now if this part lets you": most_relevant(
                [sentences[number - 1].shown for number in waiting], text, _BUDGET
            ),
            "What this part stands under": [each.shown for each in leads(part, sentences)],
            "Source": [sentence.shown for sentence in part],
        }
    )


def recall_knowledge(chat: Chat, case: Sequence[str], origin: Origin) -> Reply[Policy]:
    """The model's statements stand in for a source, and its rules quote them. `case` is prompt lines."""

    def accept(form: KnowledgeForm) -> Policy:
        if not form.rules and not form.tables:
            raise InvalidReply("there are no rules")
        document = Document(KNOWLEDGE, "\n".join(form.knowledge))
        starts = accumulate((len(statement) + 1 for statement in form.knowledge), initial=0)
        quotes = {
            number: document.quote(start, start + len(statement))
            for number, (statement, start) in enumerate(zip(form.knowledge, starts, strict=False), 1)
        }
        written = SourceForm(
            terms=form.terms, rules=form.rules, tables=form.tables, preferences=form.preferences
        )
        book = Rulebook(quotes).extended(written, quotes, ())
        return book.policy((), replace(origin, from_model=True))

    return chat.fill(instructions("recall", "notation"), material({"Case": case}), KnowledgeForm, accept)
