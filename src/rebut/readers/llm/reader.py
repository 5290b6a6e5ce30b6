"""The Reader on a chat model. The model reads and writes rules; it is never asked for a verdict."""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any, TypeVar

from rebut.documents.conversation import Case, Conversation
from rebut.documents.document import Document, Quote
from rebut.errors import InputError, ModelError
from rebut.models.chat.client import Chat, Reply, Usage, concurrently, wasted
from rebut.policy.formulas import names, split
from rebut.policy.policy import Policy
from rebut.policy.records import Kind, Origin, Predicate
from rebut.policy.terms import pointer, ranges, summary
from rebut.policy.terms import terms as known_terms
from rebut.readers.llm.agreement import agreed
from rebut.readers.llm.claims import read_claims
from rebut.readers.llm.facts import Stated, read_facts, term_lines, turn_line
from rebut.readers.llm.prompting import instructions
from rebut.readers.llm.ranges import settled
from rebut.readers.llm.sources import Compiled, compile_documents, recall_knowledge, revise_policy
from rebut.readers.llm.steps import read_steps
from rebut.readers.llm.suppositions import without_stale_facts
from rebut.readers.reader import Reading, Tokens

_Value = TypeVar("_Value")

MAX_SAMPLES = 20
#: Characters of terms. Up to the first, all are read, while the claims are. Past it, the claims come first
#: and choose the terms. A conversation has the second limit, since its facts then serve every later turn.
_WHOLE_VOCABULARY, _WHOLE_IN_CONVERSATION = 1_000, 24_000
_PROMPTS = (
    *("compile", "notation", "cases", "repair", "recall", "claims", "instances", "items", "figures"),
    *("facts", "facts_instances", "facts_items", "facts_turns"),
)


class LlmReader:
    """Reads with `model` on any OpenAI-compatible server. It may be shared between threads."""

    name = "llm"
    reads_entities = True

    def __init__(self, model: str, *, url: str | None = None, samples: int = 1, cache: bool = True) -> None:
        if not 1 <= samples <= MAX_SAMPLES:
            raise InputError(f"samples must be from 1 to {MAX_SAMPLES}, not {samples}")
        self.chat = Chat(model, url=url, cache=cache)
        self._samples = samples
        self._unreported, self._lock = Usage(), threading.Lock()
        # A server does not say which weights it runs, so the revision is that of our side of the exchange.
        digest = hashlib.sha256(instructions(*_PROMPTS).encode()).hexdigest()
        self._origin = Origin(self.name, ((model, f"prompts-{digest[:12]}"),))

    @property
    def revision(self) -> None:
        """The replies are cached already, and making rules of them again takes no time."""

    @property
    def spent(self) -> Tokens:
        """All that this reader has cost so far, compiling included."""
        return Tokens(**asdict(self.chat.spent))

    def compile(self, documents: Sequence[Document]) -> Policy:
        return self.compile_with_trials(documents).policy

    def compile_with_trials(self, documents: Sequence[Document]) -> Compiled:
        """The policy, and the cases that it was tried on."""
        return self._noted(compile_documents(self.chat, documents, self._origin))

    def revise(self, policy: Policy, documents: Sequence[Document], due: Sequence[Quote]) -> Policy:
        return self._noted(revise_policy(self.chat, policy, documents, due))

    def recall(self, case: Case | Conversation) -> Policy:
        """With no source: the model's knowledge of what the case asks about, as rules."""
        turns = Conversation.of(case).evidence
        if not turns:
            raise InputError(
                "with no source, a case is needed: it tells the LLM what knowledge to write down"
            )
        lines = [turn_line(number, turn) for number, turn in enumerate(turns, 1)]
        return self._noted(recall_knowledge(self.chat, lines, self._origin))

    def read(self, policy: Policy, case: Conversation, answer: str) -> Reading:
        """Two calls for each sample: one for the facts and one for the claims."""
        replies = concurrently(partial(self._read_once, policy, case, answer), range(self._samples))
        reading = agreed([reply.value for reply in replies], policy)
        with self._lock:
            usage, self._unreported = sum((reply.usage for reply in replies), self._unreported), Usage()
        return replace(reading, models=self._origin.models, tokens=Tokens(**asdict(usage)))

    def read_with_steps(self, policy: Policy, case: Conversation, answer: str) -> Reading:
        """One more call, made beside the others, if the answer seems to give reasons. It may fail alone."""

        def follow() -> Reading:
            try:
                steps = read_steps(self.chat, policy, case, answer)
            except ModelError as error:
                return Reading(steps_failure=str(error), tokens=Tokens(**asdict(wasted(error))))
            return Reading(steps=steps.value, tokens=Tokens(**asdict(steps.usage)))

        calls: list[Callable[[], Reading]] = [partial(self.read, policy, case, answer), follow]
        reading, more = concurrently(lambda call: call(), calls)
        tokens = (reading.tokens or Tokens()) + (more.tokens or Tokens())
        return replace(reading, steps=more.steps, steps_failure=more.steps_failure, tokens=tokens)

    def _noted(self, reply: Reply[_Value]) -> _Value:
        """The next reading carries the cost of the rules, so that reports add up to all that was spent."""
        with self._lock:
            self._unreported += reply.usage
        return reply.value

    def _read_once(self, policy: Policy, case: Conversation, answer: str, sample: int) -> Reply[Reading]:
        terms = _inputs(policy, list(policy.vocabulary), case)
        limit = _WHOLE_IN_CONVERSATION if len(case.turns) > 1 else _WHOLE_VOCABULARY
        get_claims = partial(read_claims, self.chat, policy, case, answer, sample)
        get_facts = partial(read_facts, self.chat, policy, case=case, sample=sample)
        claims: Reply[Reading]
        facts: Reply[list[Stated]]
        if not answer.strip():
            claims, facts = Reply(Reading(), Usage()), get_facts(terms)
        elif sum(map(len, term_lines(policy, terms))) <= limit:
            calls: list[Callable[[], Reply[Any]]] = [get_claims, partial(get_facts, terms)]
            claims, facts = concurrently(lambda call: call(), calls)
        else:
            claims = get_claims()
            duties = [name for name in policy.duties if name not in claims.value.aside]
            facts = get_facts(_inputs(policy, [*_claimed(claims.value), *duties], case))
        # That the customer says they are owed something must not confirm an answer that agrees.
        decided = {name for name in _claimed(claims.value) if _is_outcome(policy, name)}
        stated = [each for each in facts.value if split(each.fact.predicate)[0] not in decided]
        kept = tuple(settled(stated, policy, claims.value.claims, claims.value.aside))
        made = tuple(without_stale_facts(each, kept, policy) for each in claims.value.claims)
        return Reply(replace(claims.value, facts=kept, claims=made), claims.usage + facts.usage)


def _claimed(reading: Reading) -> tuple[str, ...]:
    said = names(each for claim in reading.claims for each in (claim.literal, *claim.provided) if each)
    return tuple(split(name)[0] for name in said)


def _is_outcome(policy: Policy, name: str) -> bool:
    return name in policy.vocabulary and policy.vocabulary[name].kind is Kind.OUTCOME


def _inputs(policy: Policy, predicates: Sequence[str], case: Conversation) -> list[Predicate]:
    """What a case could say that bears on the predicates, in the policy's order."""
    found = {term.name for name in predicates for term in policy.inputs_for(name)}
    entities = {each for name in (*found, *predicates) for each in policy.lineage(name)}
    stated = (
        each for each in ranges(policy) if each.entity in found and getattr(each, "value", None) is None
    )
    found |= {*entities, *map(pointer, entities), *(summary(each, policy).name for each in stated)}
    known = {**policy.vocabulary, **known_terms(policy)}
    found -= {"today"} if case.as_of else set()
    return [term for term in known.values() if term.name in found]
