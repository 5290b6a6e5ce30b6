"""The tuned reader: compiling a source, and reading a case and an answer against a policy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from rebut.discourse.parser import Genre, parse
from rebut.discourse.tree import Act
from rebut.documents.conversation import Conversation
from rebut.documents.document import Document
from rebut.errors import InputError
from rebut.language import english
from rebut.models.embedding import MINILM, load_embedder
from rebut.models.tuned import Model, load_tuned, recipe
from rebut.policy.formulas import names
from rebut.policy.policy import Policy
from rebut.policy.records import Origin
from rebut.readers.memory import Memory
from rebut.readers.reader import Reading
from rebut.readers.tuned.answer.claims import Claims
from rebut.readers.tuned.answer.parts import Part, parts_of, sentences_of
from rebut.readers.tuned.answer.steps import with_steps
from rebut.readers.tuned.case.duties import read_for_duties
from rebut.readers.tuned.case.evidence import Evidence
from rebut.readers.tuned.models import Models
from rebut.readers.tuned.source.catalogue import Catalogue
from rebut.readers.tuned.source.compiling import compile_documents
from rebut.storage import fingerprint

#: What two cores read within a minute.
MAX_ANSWER_CHARACTERS, MAX_PARTS, MAX_CASE_CHARACTERS, MAX_LINES = 12_000, 100, 200_000, 5_000
_POLICIES_KEPT = 32


class TunedReader:
    name = "local"

    def __init__(self, load: Callable[[], Model] = load_tuned) -> None:
        self._load = load
        # Keyed by identity, since hashing a long policy is slow. A catalogue keeps its policy alive.
        self._catalogues: Memory[int, Catalogue] = Memory(_POLICIES_KEPT)

    @property
    def revision(self) -> str:
        return fingerprint("readers/tuned", "policy", "discourse", "language", "documents", "models")

    @cached_property
    def models(self) -> Models:
        """Fetched and loaded on first use."""
        return Models(self._load(), load_embedder())

    def load(self) -> None:
        """Fetch and load the models now, so that no check waits for them."""
        self.models.embed([])

    def forget(self) -> None:
        """Drop what was remembered of earlier cases and answers."""
        self.models.forget()

    def compile(self, documents: Sequence[Document]) -> Policy:
        return compile_documents(documents, self.models.tuned, Origin(self.name, self._revisions))

    def read(self, policy: Policy, case: Conversation, answer: str) -> Reading:
        return self._reading(*self._claims(policy, case, answer))

    def read_with_steps(self, policy: Policy, case: Conversation, answer: str) -> Reading:
        claims, parts = self._claims(policy, case, answer)
        return with_steps(self._reading(claims, parts), claims)

    def _claims(self, policy: Policy, case: Conversation, answer: str) -> tuple[Claims, list[Part]]:
        _require_within("answer", len(answer), MAX_ANSWER_CHARACTERS, "characters")
        _require_within("case", len(case.text), MAX_CASE_CHARACTERS, "characters")
        models = self.models
        evidence = Evidence(case, models.tokenizer, models.embed)
        _require_within("case", len(evidence.lines), MAX_LINES, "sentences and fields")
        for what, text in (("the answer", answer), ("the case", evidence.question)):
            if english.is_foreign(text):
                raise english.refusal(what, text)
        sentences = sentences_of(answer, models.tokenizer)
        _require_within("answer", len(sentences), MAX_PARTS, "sentences")
        parts = parts_of(parse(sentences, Genre.ANSWER, models, evidence.question), models.tokenizer)
        [catalogue] = self._catalogues.recall([id(policy)], lambda _: [Catalogue(policy, models)])
        claims = Claims(answer, catalogue, evidence, models)
        claims.read(parts)
        read_for_duties(catalogue, evidence, claims.facts)
        return claims, parts

    def _reading(self, claims: Claims, parts: Sequence[Part]) -> Reading:
        claimed = names(each.literal for each in claims.found if each.literal)
        return Reading(
            facts=tuple(fact for name, fact in claims.facts.found.items() if fact and name not in claimed),
            claims=tuple(claims.found),
            skipped=tuple(claims.skipped),
            abstained=any(each.act is Act.ABSTENTION for each in parts),
            extra=claims.arguments.extra,
            models=self._revisions,
        )

    @property
    def _revisions(self) -> tuple[tuple[str, str], ...]:
        return (
            (recipe().repository, recipe().commit),
            (MINILM.repository, MINILM.commit),
            ("local reader", self.revision),
        )


def _require_within(what: str, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(
            f"the {what} has {size:,} {unit}, over the local reader's limit of {limit:,}. "
            "Check it in parts, or read it with --llm MODEL"
        )
