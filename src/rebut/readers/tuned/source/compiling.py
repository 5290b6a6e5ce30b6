"""From documents to a Policy: every sentence as a quotation, and a draft rule for each that has conditions.

No two sentences share an outcome. Which of them bear on one claim is asked when that claim is checked.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rebut.discourse.parser import Genre, bounded, parse
from rebut.discourse.relations import Relation
from rebut.discourse.tree import Role, Tree
from rebut.documents.blocks import Kind
from rebut.documents.document import Document, Quote
from rebut.documents.outline import Sentence, outline
from rebut.language import english
from rebut.models.tuned import Model
from rebut.policy import drafts
from rebut.policy.drafting import Provision, draft
from rebut.policy.formulas import AtLeast, Condition, Literal, Not
from rebut.policy.policy import Policy
from rebut.policy.records import Origin, Quotation
from rebut.readers.tuned.source.quotations import quoted
from rebut.readers.tuned.source.vocabulary import Vocabulary

_FOREIGN_SHARE = 0.3
_DEEPEST = 6  # exceptions to exceptions


def compile_documents(documents: Sequence[Document], model: Model, origin: Origin) -> Policy:
    vocabulary = Vocabulary()
    quotations: list[Quotation] = []
    provisions: list[Provision] = []
    for document in documents:
        sentences = bounded(outline(document), model.tokenizer)
        _require_english(document, sentences)
        own = dict(zip(sentences, quoted(document, sentences, len(quotations) + 1), strict=True))
        tree = parse(sentences, Genre.RULES, model)
        quotations += _linked(own, tree)
        provisions += Drafter(tree, own, vocabulary).provisions()
    policy = draft(
        vocabulary.predicates, [*provisions, *vocabulary.limits], documents=documents, origin=origin
    )
    return drafts.marked(replace(policy, quotations=tuple(quotations)))


def _require_english(document: Document, sentences: Sequence[Sentence]) -> None:
    foreign = [each.text for each in sentences if not each.cells and english.is_foreign(each.text)]
    if sum(map(len, foreign)) > _FOREIGN_SHARE * sum(len(each.text) for each in sentences):
        raise english.refusal(f"the source {document.name}", foreign[0])


def _linked(quotations: dict[Sentence, Quotation], tree: Tree) -> list[Quotation]:
    """Each quotation with the sentence that it depends on."""
    linked = dict(quotations)
    for unit in reversed(tree):
        if unit.head is not None and (above := tree[unit.head].sentence) is not unit.sentence:
            linked[unit.sentence] = replace(
                linked[unit.sentence], relation=unit.relation, head=linked[above].label
            )
    return list(linked.values())


class Drafter:
    """One document's tree as provisions. Units are named by their places in the tree."""

    def __init__(self, tree: Tree, quotations: dict[Sentence, Quotation], vocabulary: Vocabulary) -> None:
        self._tree, self._quotations, self._vocabulary = tree, quotations, vocabulary
        self._own: defaultdict[Sentence, list[int]] = defaultdict(list)
        for at, unit in enumerate(tree):
            self._own[unit.sentence].append(at)
        self._tests: defaultdict[int, list[int]] = defaultdict(
            list
        )  # a unit's conditions in its own sentence
        self._below: defaultdict[int, list[int]] = defaultdict(list)  # the other sentences that depend on it
        self._mains = [at for own in self._own.values() for at in self._sort(own)]

    def _sort(self, own: Sequence[int]) -> list[int]:
        """Give a sentence's conditions to its outcomes, and return those. With none, its first unit leads."""
        mains = [at for at in own if self._tree[at].role is Role.OUTCOME] or [own[0]]
        for at in own:
            unit = self._tree[at]
            if unit.role is not Role.OUTCOME:
                nearest = min(mains, key=lambda main: abs(main - at))
                self._tests[unit.head if unit.head is not None and unit.head in mains else nearest].append(at)
            if at in mains and unit.head is not None and unit.head not in own:
                self._below[unit.head].append(at)
        return mains

    def provisions(self) -> Iterator[Provision]:
        for at in self._mains:
            unit = self._tree[at]
            used = unit.relation in (Relation.CONDITION, Relation.ALTERNATIVE, Relation.EXCEPTION)
            if unit.sentence.kind is Kind.HEADING or (unit.role is not Role.OUTCOME and used):
                continue
            if not (self._tests[at] or self._parts(at) or self._parts(at, Relation.EXCEPTION)):
                continue
            words = unit.text if unit.role is Role.OUTCOME else unit.sentence.text
            head = self._vocabulary.outcome(words)
            conditions, quotes = self._conditions(at)
            above = self._own[unit.sentence.heading] if unit.sentence.heading else []
            scope = self._joined([each for each in above if self._tree[each].role is not Role.OUTCOME])
            yield Provision(
                head,
                (*conditions, *scope),
                quotes,
                relations=(Relation.CONDITION,) if conditions else (),
                exceptions=tuple(self._exceptions(at, ~head, 0)),
                label=f"{head.predicate}_rule",
                nucleus=unit.is_nucleus,
            )

    def _parts(self, at: int, *relations: Relation) -> list[int]:
        """The sentences that hang from a unit by these relations; by default, its conditions."""
        return [
            each
            for each in self._below[at]
            if self._tree[each].relation in (relations or (Relation.CONDITION,))
            or (
                not relations
                and self._tree[each].relation is Relation.ALTERNATIVE
                and self._tree[each].role is not Role.OUTCOME
            )
        ]

    def _conditions(self, at: int) -> tuple[list[Condition], tuple[Quote, ...]]:
        """A unit's own conditions and those of its list, with the sentences that state them."""
        groups: list[list[Condition]] = []
        for part in self._parts(at):
            tests = self._as_tests(part)
            if self._tree[part].relation is not Relation.ALTERNATIVE or not groups:
                groups.append([])
            groups[-1].append(tests[0] if len(tests) == 1 else AtLeast(len(tests), tuple(tests)))
        quotes = (self._quotations[self._tree[each].sentence].quote for each in (at, *self._parts(at)))
        return [*self._joined(self._tests[at]), *map(_any_of, groups)], tuple(quotes)

    def _exceptions(self, at: int, head: Literal | None, depth: int) -> Iterator[Provision]:
        """An exception to a rule denies its outcome. One to an exception only switches that off."""
        for each in self._parts(at, Relation.EXCEPTION) if depth < _DEEPEST else ():
            conditions, quotes = self._conditions(each)
            stated = self._tree[each].role is Role.OUTCOME and conditions
            deeper = tuple(self._exceptions(each, None, depth + 1))
            yield Provision(
                head,
                tuple(conditions if stated else self._as_tests(each)),
                quotes,
                exceptions=deeper,
                nucleus=False,
            )

    def _as_tests(self, at: int) -> list[Condition]:
        """A sentence that serves as a condition: its tests, or else all its words."""
        if self._tree[at].role is Role.OUTCOME:
            return [self._vocabulary.condition(self._tree[at].sentence.text, self._tree[at].sentence)]
        return self._joined(self._tests[at], excepting=False)

    def _joined(self, units: Sequence[int], *, excepting: bool = True) -> list[Condition]:
        groups: list[list[Condition]] = []
        exceptions: list[Condition] = []
        for unit in (self._tree[at] for at in units):
            literal = self._vocabulary.condition(unit.text, unit.sentence)
            if unit.role is Role.EXCEPTION and excepting:
                exceptions.append(Not(literal))
            elif groups and unit.role is not Role.CONDITION:
                groups[-1].append(literal)
            else:
                groups.append([literal])
        return [*map(_any_of, groups), *exceptions]


def _any_of(conditions: Sequence[Condition]) -> Condition:
    distinct = tuple(dict.fromkeys(conditions))
    return distinct[0] if len(distinct) == 1 else AtLeast(1, distinct)
