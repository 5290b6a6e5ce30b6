"""From documents to a Policy."""

from __future__ import annotations

from collections.abc import Sequence

from rebut.documents.blocks import Kind as Block
from rebut.documents.document import Document
from rebut.documents.outline import Sentence, outline
from rebut.language.english import refusal
from rebut.policy.drafting import Provision, draft
from rebut.policy.formulas import Literal
from rebut.policy.policy import Policy
from rebut.policy.records import Origin, Unread
from rebut.readers.local import language
from rebut.readers.local.adjustments import as_norm, replaced, replacements
from rebut.readers.local.chains import chains
from rebut.readers.local.grouping import leaves_open, left_open, matters
from rebut.readers.local.judges import Judges
from rebut.readers.local.lookups import look_up_limits
from rebut.readers.local.norms import Norm, tests
from rebut.readers.local.parsing import parse
from rebut.readers.local.pricing.bills import bills
from rebut.readers.local.provisions import provisions
from rebut.readers.local.structure import Structure
from rebut.readers.local.vocabulary import Vocabulary

_FOREIGN_SHARE = 0.3


def _structure(document: Document, sentences: list[Sentence], judge: Judges) -> Structure:
    foreign = [sentence for sentence in sentences if language.is_foreign(sentence.text)]
    if sum(len(each.text) for each in foreign) > _FOREIGN_SHARE * sum(len(each.text) for each in sentences):
        raise refusal(f"the source {document.name}", foreign[0].text)
    structure = Structure.of(parse([each for each in sentences if each not in foreign], judge.nli))
    for sentence in foreign:
        structure.unplaced += [
            (sentence, norm) for norm in structure.norms if norm.sentence.section == sentence.section
        ]
    for adjustment in structure.adjustments:
        changes = replacements(adjustment, judge)
        nearby = [
            test for test in adjustment.earlier if test.sentence.paragraph == adjustment.sentence.paragraph
        ]
        affected = set(changes or nearby[-1:])
        if not changes:
            place = sum(
                each.sentence.passage.span <= adjustment.sentence.passage.span for each in structure.norms
            )
            structure.norms.insert(place, as_norm(adjustment))
        for norm in (
            each for each in structure.norms if affected & set(tests(each.conditions + each.requirements))
        ):
            norm.conditions, norm.requirements = (
                replaced(norm.conditions, changes),
                replaced(norm.requirements, changes),
            )
            norm.necessary = replaced(norm.necessary, changes)
            structure.unplaced += [] if changes else [(adjustment.sentence, norm)]
    look_up_limits(structure.norms, sentences)
    return structure


def compile_documents(documents: Sequence[Document], judge: Judges, origin: Origin) -> Policy:
    outlines = [outline(document) for document in documents]
    quotes = {
        sentence: document.quote(*sentence.passage.span)
        for document, sentences in zip(documents, outlines, strict=True)
        for sentence in sentences
    }
    structures = [_structure(*pair, judge) for pair in zip(documents, outlines, strict=True)]
    norms = [norm for structure in structures for norm in structure.norms]
    vocabulary = Vocabulary(quotes)
    found: list[Provision] = []
    decided: dict[Norm, Literal] = {}
    grouped = matters(norms, judge)
    unsettled = left_open(grouped, judge)
    billed = [bill for sentences in outlines for bill in bills(sentences, grouped, vocabulary)]
    found += [each for bill in billed for each in bill.provisions]
    for matter in grouped:
        if not all(leaves_open(norm) or not norm.mention for norm in matter.signs):
            name, more = provisions(matter, vocabulary, left_open=matter in unsettled)
            found += more
            wordings = (vocabulary.predicates[name].meaning, *vocabulary.predicates[name].also)
            main = next(
                sign for norm, sign in matter.signs.items() if norm.mention and norm.mention.text in wordings
            )
            decided |= {norm: Literal(name, sign != main) for norm, sign in matter.signs.items()}
    found += list(chains(decided, vocabulary, judge))
    found += vocabulary.provisions
    bears: dict[Sentence, list[str]] = {}
    for sentence, norm in (each for structure in structures for each in structure.unplaced):
        bears.setdefault(sentence, []).extend([decided[norm].predicate] if norm in decided else [])
    for bill in billed:
        unplaced = (
            each for structure in structures for each, norm in structure.unplaced if norm in bill.norms
        )
        for sentence in bill.unread(unplaced):
            bears.setdefault(sentence, []).append(bill.name)
    quoted = {quote for each in found if isinstance(each.quote, tuple) for quote in each.quote}
    unread = [
        Unread(quote, tuple(dict.fromkeys(bears.get(sentence, ()))))
        for sentence, quote in quotes.items()
        if bears.get(sentence)
        or (quote not in quoted and sentence.kind not in (Block.HEADING, Block.HEADER_ROW))
    ]
    policy = draft(vocabulary.predicates.values(), found, documents=documents, unread=unread, origin=origin)
    policy.validate()
    return policy
