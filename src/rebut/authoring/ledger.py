"""What a policy file remembers of its own past: checksums of what was read, compiled and reviewed.

They tell a new sentence from one whose rule was deleted, and a reader's rule from a person's. No verdict
depends on them, so they stand in comments at the end of the file and stay out of reports.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace

from rebut.authoring.editing.names import renamed
from rebut.authoring.sentences import digest, sentences_of
from rebut.documents.document import Document
from rebut.errors import InputError
from rebut.policy.drafts import is_draft
from rebut.policy.formulas import Not, names
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Predicate, Priority, Rule
from rebut.policy.writer import write_statement

VERSION = 1
_NOTE = "% Rebut keeps the lines below to see what has changed since it read the source."
_LINE = re.compile(r"^% rebut-ledger (\d+) (\w+):([0-9a-f ]*)\r?$\n?", re.M)


@dataclass(frozen=True)
class Ledger:
    sentences: frozenset[str] = frozenset()  #: the keys of the sentences that were read
    compiled: frozenset[str] = frozenset()  #: statements that are as a reader wrote them
    reviewed: frozenset[str] = frozenset()  #: rules that a person has accepted
    unknown: frozenset[str] = frozenset()  #: rules from before the ledger, which a person may have edited

    @staticmethod
    def of(policy: Policy) -> Ledger:
        found: dict[str, set[str]] = {field.name: set() for field in fields(Ledger)}
        for version, name, checksums in _LINE.findall("".join(p.before + p.text for p in policy.layout)):
            if int(version) != VERSION or name not in found:
                raise InputError(f"this Rebut reads version {VERSION} of a policy's ledger; upgrade Rebut")
            found[name].update(checksums.split())
        return Ledger(**{name: frozenset(each) for name, each in found.items()})

    def written_into(self, policy: Policy) -> Policy:
        """The policy as its file would load, with this ledger in place of any other."""
        text = policy.to_text()
        newline = "\r\n" if "\r\n" in text else "\n"
        lines = [
            f"% rebut-ledger {VERSION} {name}: {line}"
            for name, checksums in vars(self).items()
            for line in textwrap.wrap(" ".join(sorted(checksums)), 80)
        ]
        rest = re.sub(rf"^{re.escape(_NOTE)}\r?\n", "", _LINE.sub("", text), flags=re.M).rstrip()
        return Policy.parse(newline.join([rest, *(["", _NOTE, *lines] if lines else ()), ""]))


def stamped(policy: Policy, documents: Sequence[Document]) -> Policy:
    """A policy that a reader has just compiled, with the ledger that lets it be updated."""
    keys = frozenset(each.key for each in sentences_of(documents))
    drafted = drafted_rules(policy)
    rules = checksums((rule for rule in policy.rules if rule not in drafted), policy)
    return Ledger(keys, rules | checksums((*policy.predicates, *policy.priorities), policy)).written_into(
        policy
    )


def drafted_rules(policy: Policy) -> dict[Rule, str]:
    """The rules behind each outcome that is still a draft, with that outcome's name."""
    drafts = [each.name for each in policy.predicates if is_draft(policy, each)]
    return {rule: name for name in drafts for each in policy.reach(name) for rule in policy.rules_for(each)}


def checksums(statements: Iterable[Predicate | Rule | Priority], policy: Policy) -> frozenset[str]:
    return frozenset(checksum(each, policy) for each in statements)


def checksum(statement: Predicate | Rule | Priority, policy: Policy) -> str:
    """Of what a statement says. Names, labels, quotes and a rule's switches are left out."""
    if isinstance(statement, Predicate):
        return digest(write_statement(replace(statement, name="", draft="")))
    if isinstance(statement, Priority):
        rules = {rule.label: rule for rule in policy.rules}
        pair = [rules.get(name) or policy.vocabulary[name] for name in (statement.stronger, statement.weaker)]
        return digest([*(checksum(each, policy) for each in pair), *map(str, statement.body)])
    return digest(list(_content(statement, policy)))


def _content(rule: Rule, policy: Policy) -> Iterator[object]:
    terms = (policy.vocabulary[name] for name in (rule.head.predicate, *names((rule.head, *rule.body))))
    meanings = {each.name: "" if each.kind is Kind.SWITCH else each.meaning for each in terms}
    body = (each for each in rule.body if not isinstance(each, Not) or meanings[each.literal.predicate])
    yield from (str(renamed(each, meanings)) for each in (rule.head, *body))
    yield rule.strict, rule.weight, [*map(str, rule.relations)], str(rule.modality)
