"""`rebut compile` onto a policy that exists."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from rebut.authoring.editing.statements import pruned, unswitched, without
from rebut.authoring.ledger import Ledger, checksum, checksums, drafted_rules
from rebut.authoring.review import reviewed_rules
from rebut.authoring.sentences import Sentence, overlap, sentences_of, successor
from rebut.authoring.updating.changes import Changes, source_names
from rebut.authoring.updating.grafting import Graft
from rebut.authoring.updating.quotations import requoted
from rebut.authoring.updating.rereading import reread
from rebut.authoring.updating.triage import draft_rules, triage
from rebut.documents.document import Document, Quote
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Rule, Unread
from rebut.readers.reader import Reader, Reviser


@dataclass(frozen=True)
class Flag:
    """A rule that was kept for a person's sake, though the sentence that it quotes has changed."""

    rule: str
    was: Quote
    now: Quote | None  #: None if no sentence is like it any more
    outcomes: tuple[str, ...]  #: claims on these are unclear until someone has looked
    is_added: bool = False  #: the sentence still stands, and `now` is a new one that qualifies it


@dataclass(frozen=True)
class Update:
    policy: Policy
    read: int = 0  #: sentences that were read again
    added: tuple[str, ...] = ()  #: rules, by their labels
    removed: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()


def update(
    policy: Policy, documents: Sequence[Document], reader: Reader, *, earlier: Sequence[Document] = ()
) -> Update:
    """The policy for the documents as they now are. `earlier` is what they were, if that is at hand."""
    hashes = {(each.name, each.sha256) for each in policy.sources}
    if not source_names(policy) or all((each.name, each.sha256) in hashes for each in documents):
        return Update(policy)
    ledger = Ledger.of(policy)
    has_hashes = any(each.sha256 for each in policy.sources)
    before = (each for each in earlier if not has_hashes or (each.name, each.sha256) in hashes)
    known = ledger.sentences or {each.key for each in sentences_of(before)}
    changes = Changes(policy, documents, known)
    sorted_out, old = triage(policy, ledger, changes), changes.moved()
    moved = dict(zip(policy.rules, old.rules, strict=True))
    flags = tuple(_flags(policy, sorted_out.held, changes))
    owned = [quote for rule in sorted_out.owned for quote in moved[rule].quotes if changes.now(quote)]
    owned += [each.now for each in flags if each.now]
    dropped = {moved[each] for each in sorted_out.dropped}
    again = [quote for rule in sorted_out.dropped for quote in map(changes.now, rule.quotes) if quote]
    due = [each for each in changes.sentences if each in changes.new or _quoted(each.quote, again)]
    free = [each for each in due if not _quoted(each.quote, owned)]

    revises = isinstance(reader, Reviser)
    # A reviser is also shown the terms of the dropped rules, so that it uses their names again.
    fresh = reread(without(old, dropped), documents, free if revises else due, reader)
    seeded = {rule.label for rule in {*old.rules} - dropped - {*drafted_rules(old)} if revises}
    rules = _wanted(fresh, [each.quote for each in free], owned, seeded)
    flags += tuple(
        _qualified(old, fresh, [moved[each] for each in policy.rules if each in sorted_out.owned], free)
    )
    dropped |= _redrafted(old, fresh, rules)
    spared = [e.name for e in old.predicates if ledger.compiled and checksum(e, old) not in ledger.compiled]
    kept = pruned(unswitched(_less(old, dropped)), old)
    graft = Graft(old, kept, fresh, rules)
    new = _with_unread(graft.policy(seeded), fresh, free, flags)
    new = _spare(requoted(new, fresh.quotations, changes), old, spared)
    new.validate()

    keys = {each.key for each in changes.sentences}
    keys |= ledger.sentences if len(new.sources) > len(documents) else set()
    unknown = checksums(sorted_out.owned - reviewed_rules(policy), policy) - ledger.compiled
    book = Ledger(frozenset(keys), _compiled(new, old, ledger, graft.added), ledger.reviewed, unknown)
    gone = (rule.label for rule in old.rules if rule.label not in {each.label for each in kept.rules})
    return Update(book.written_into(new), len(due), tuple(r.label for r in graft.added), tuple(gone), flags)


def decided_by(policy: Policy, rule: Rule) -> tuple[str, ...]:
    """The outcomes and amounts that rest on a rule."""
    final = (each.name for each in policy.vocabulary.values() if each.kind in (Kind.OUTCOME, Kind.AMOUNT))
    return tuple(name for name in final if rule.head.predicate in policy.reach(name))


def _quoted(quote: Quote, quotes: Iterable[Quote]) -> bool:
    return any(overlap(quote, each) for each in quotes)


def _less(policy: Policy, rules: Collection[Rule]) -> Policy:
    """Without the rules and their ranks. The reader ranks whatever takes their place."""
    labels = {rule.label for rule in rules}
    ranks = tuple(each for each in policy.priorities if labels.isdisjoint((each.stronger, each.weaker)))
    return without(replace(policy, priorities=ranks), rules)


def _flags(policy: Policy, held: Iterable[Rule], changes: Changes) -> Iterable[Flag]:
    waiting = [changes.now(each.quote) for each in policy.unread if each.outcomes]  # from an earlier update
    candidates = [each for each in changes.sentences if each in changes.new or each.quote in waiting]
    for rule in held:
        for quote in (each for each in rule.quotes if not changes.now(each)):
            found = successor(quote, candidates)
            was = replace(quote, source=changes.documents[quote.source].name)
            yield Flag(
                rule.label or str(rule.head), was, found.quote if found else None, decided_by(policy, rule)
            )


def _qualified(old: Policy, fresh: Policy, owned: Sequence[Rule], new: Sequence[Sentence]) -> Iterable[Flag]:
    """A person's rules whose sentence has gained a part, such as another item in its list of conditions."""
    drafted = drafted_rules(fresh)
    for outcome in dict.fromkeys(drafted.values()):
        quotes = [quote for rule, name in drafted.items() if name == outcome for quote in rule.quotes]
        parts = [each.quote for each in new if _quoted(each.quote, quotes)]
        for rule in owned:
            if was := next((each for each in rule.quotes if _quoted(each, quotes)), None):
                name, outcomes = rule.label or str(rule.head), decided_by(old, rule)
                yield from (Flag(name, was, part, outcomes, is_added=True) for part in parts)


def _wanted(
    fresh: Policy, due: Sequence[Quote], owned: Sequence[Quote], seeded: Collection[str]
) -> list[Rule]:
    """The rules for the due sentences, and the limits behind them. A draft is taken whole or not at all."""
    drafted = drafted_rules(fresh)
    rules = [rule for rule in fresh.rules if rule.label not in seeded]
    hit = [rule for rule in rules if any(_quoted(each, due) for each in rule.quotes)]
    barred = {drafted[r] for r in drafted if any(_quoted(each, owned) for each in r.quotes)}
    outcomes = {drafted[rule] for rule in hit if rule in drafted} - barred
    wanted = {rule for rule in hit if rule not in drafted} | {r for r in drafted if drafted[r] in outcomes}
    behind = fresh.reach(*(name for rule in wanted for name in rule.reads))
    return [rule for rule in rules if rule in wanted or (not rule.quotes and rule.head.predicate in behind)]


def _redrafted(old: Policy, fresh: Policy, rules: Sequence[Rule]) -> set[Rule]:
    """The drafts that fresh ones replace, as when a sentence has gained an exception."""
    new = drafted_rules(fresh)
    leads = [quote for rule in rules if new.get(rule) == rule.head.predicate for quote in rule.quotes[:1]]
    drafted = drafted_rules(old)
    names = {name for r, name in drafted.items() if r.head.predicate == name and set(r.quotes[:1]) & {*leads}}
    return set(draft_rules(old, names))


def _with_unread(policy: Policy, fresh: Policy, read: Sequence[Sentence], flags: Sequence[Flag]) -> Policy:
    quotes = [each.quote for each in read]
    found = {
        each.quote: each.outcomes
        for each in policy.unread
        if not _quoted(each.quote, quotes) or each.outcomes
    }
    found |= {each.quote: each.outcomes for each in fresh.unread if _quoted(each.quote, quotes)}
    for flag in flags:
        quote = flag.now or flag.was
        found[quote] = tuple(dict.fromkeys((*found.get(quote, ()), *flag.outcomes)))
    unread = (
        Unread(quote, tuple(n for n in names if n in policy.vocabulary)) for quote, names in found.items()
    )
    return replace(policy, unread=tuple(unread))


def _spare(policy: Policy, old: Policy, edited: Collection[str]) -> Policy:
    """A declaration that a person edited stays, even if no rule uses it now."""
    idle = (
        replace(e, draft="") for e in old.predicates if e.name in edited and e.name not in policy.vocabulary
    )
    return replace(policy, predicates=(*policy.predicates, *idle))


def _compiled(new: Policy, old: Policy, ledger: Ledger, added: Sequence[Rule]) -> frozenset[str]:
    """The checksums of all that is still a reader's own."""
    labels = {r.label for r in added} | {
        r.label for r in old.rules if r.label and checksum(r, old) in ledger.compiled
    }
    drafted = drafted_rules(new)
    rules = (rule for rule in new.rules if rule.label in labels and rule not in drafted)
    theirs = checksums((*old.predicates, *old.priorities), old) - ledger.compiled
    return checksums(rules, new) | (checksums((*new.predicates, *new.priorities), new) - theirs)
