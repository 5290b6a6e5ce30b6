"""The shortlist of outcomes, with word counts in the place of the embedder."""

import zlib

import numpy as np

from rebut.documents.conversation import Conversation
from rebut.models.embedding import WIDTH
from rebut.readers.local import wording
from rebut.readers.local.evidence import Evidence
from rebut.readers.local.judges import Judges
from rebut.readers.local.topics import Topic, Topics


class WordCounts:
    def embed(self, texts):
        found = np.full((len(texts), WIDTH), 1e-4, np.float32)
        for row, text in zip(found, texts, strict=True):
            row[[zlib.crc32(stem.encode()) % WIDTH for stem in wording.stems(text)]] = 1
        return found / np.linalg.norm(found, axis=1, keepdims=True)


def shortlist(topics, text, case):
    judge = Judges(None, WordCounts())
    found = Topics(topics, judge).shortlist(text, text, Evidence(Conversation.of(case), judge))
    return [each.place for each in found]


def test_the_case_says_which_of_two_like_outcomes_is_meant():
    topics = [Topic(("It travels free.",), (f"{kind} travel free.",)) for kind in ("Bicycles", "Prams")]
    assert shortlist(topics, "It travels free.", "We brought two prams.")[0] == 1
    assert shortlist(topics, "It travels free.", "We brought two bicycles.")[0] == 0


def test_one_outcome_with_many_wordings_does_not_crowd_out_the_rest():
    many = Topic(tuple(f"Refunds are paid {each}." for each in "abcdefghij"), ())
    assert 10 in shortlist([many, Topic(("Vouchers are given.",), ())], "Refunds are paid.", "I cancelled.")


def test_a_policy_with_no_outcomes_has_no_candidates():
    assert shortlist([], "Refunds are paid.", "I cancelled.") == []
