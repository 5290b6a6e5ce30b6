"""The reader that needs no key: an NLI model and three small networks, on the CPU."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from rebut.documents.conversation import Conversation
from rebut.documents.document import Document
from rebut.documents.json_text import is_record
from rebut.language.english import refusal
from rebut.models.embedding import MINILM, load_embedder
from rebut.models.nli import DEBERTA, load_nli
from rebut.policy.case import Claim
from rebut.policy.policy import Policy
from rebut.policy.records import Origin
from rebut.readers.local import language
from rebut.readers.local.assertions import split
from rebut.readers.local.catalogue import Catalogue
from rebut.readers.local.claims import Claims
from rebut.readers.local.compiling import compile_documents
from rebut.readers.local.conduct import only_refers
from rebut.readers.local.duties import also_said, read_for_duties
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.instructions import separate
from rebut.readers.local.judges import Judges
from rebut.readers.local.network import FOLDER
from rebut.readers.local.restating import restated
from rebut.readers.local.steps import with_steps
from rebut.readers.memory import Memory
from rebut.readers.reader import Reading, Skipped
from rebut.readers.reasons import moves

_POLICIES_KEPT = 32


class LocalReader:
    name = "local"

    def __init__(self) -> None:
        # Keyed by identity, since hashing a long policy is slow. A catalogue keeps its policy alive.
        self._catalogues: Memory[int, Catalogue] = Memory(_POLICIES_KEPT)

    @cached_property
    def revision(self) -> str:
        """A digest of the code, the word lists and the weights, any of which can change a reading."""
        digest = hashlib.sha256(f"{DEBERTA.revision} {MINILM.revision}".encode())
        package = FOLDER.parents[2]
        for folder in (
            FOLDER.parent,
            FOLDER,
            FOLDER.parent / "numbers",
            FOLDER.parent / "pricing",
            package / "documents",
            package / "discourse",
            package / "policy",
        ):
            for path in sorted(each for each in folder.iterdir() if each.is_file()):
                digest.update(path.read_bytes())
        return digest.hexdigest()[:16]

    @cached_property
    def _judge(self) -> Judges:
        return Judges(load_nli(), load_embedder())

    @property
    def _models(self) -> tuple[tuple[str, str], ...]:
        return (
            (DEBERTA.repository, DEBERTA.commit),
            (MINILM.repository, MINILM.commit),
            ("local reader", self.revision),
        )

    def forget(self) -> None:
        """Drop what was remembered of earlier cases and answers."""
        self._judge.forget()

    def compile(self, documents: Sequence[Document]) -> Policy:
        return compile_documents(documents, self._judge, Origin(self.name, self._models))

    def read_with_steps(self, policy: Policy, case: Conversation, answer: str) -> Reading:
        reading = self.read(policy, case, answer)
        if not (found := moves(answer)):
            return reading
        [catalogue] = self._catalogues.recall([id(policy)], lambda _: [Catalogue(policy, self._judge)])
        return with_steps(reading, answer, found, catalogue, Evidence(case, self._judge), self._judge)

    def read(self, policy: Policy, case: Conversation, answer: str) -> Reading:
        # A record is full of names, which look foreign.
        spoken = (turn.text for turn in case.evidence if not is_record(turn.text))
        for what, text in (("the answer", answer), *(("the case", text) for text in spoken)):
            if language.is_foreign(text):
                raise refusal(what, text)
        judge = self._judge
        # A record's facts about one instance, such as `tier[A1]`, have no wording to read against.
        case = replace(case, known=tuple(each for each in case.known if each[0] in policy.vocabulary))
        [catalogue] = self._catalogues.recall([id(policy)], lambda _: [Catalogue(policy, judge)])
        evidence = Evidence(case, judge)
        parts = split(answer, evidence.question, judge)
        reader = Claims(answer, catalogue, evidence, judge)
        claims: dict[object, Claim] = {}
        for assertion in (each for whole in parts.assertions for each in separate(whole, catalogue)):
            read = (
                restated(each, assertion.outcome, catalogue, evidence, judge)
                for each in reader.read(assertion)
            )
            claims |= {(claim.span, claim.literal): claim for claim in read}
        for claim in list(also_said(claims.values(), catalogue, judge)):
            reader.facts.read(policy.inputs_for(str(claim.literal)))
            claims[claim.span, claim.literal] = claim
        if parts.abstained:  # "I don't know. Please ask at the desk."
            claims = {key: each for key, each in claims.items() if not only_refers(each, policy)}
        read_for_duties(catalogue, evidence, reader.facts, judge)
        repeats = {each.span for each in parts.assertions} - {claim.span for claim in claims.values()}
        skipped = parts.skipped + [Skipped(answer[slice(*span)], span) for span in repeats]
        claimed = {getattr(claim.literal, "predicate", None) for claim in claims.values()} - set(
            evidence.known
        )
        facts = [fact for name, fact in reader.facts.found.items() if fact and name not in claimed]
        return Reading(
            facts=(*facts, *reader.added_facts),
            claims=tuple(claims.values()),
            skipped=tuple(sorted(skipped, key=lambda each: each.span)),
            abstained=parts.abstained,
            extra=reader.additions.policy,
            models=self._models,
        )
