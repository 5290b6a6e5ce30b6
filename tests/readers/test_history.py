from rebut.documents.conversation import Conversation
from rebut.policy.policy import Policy
from rebut.readers import history
from rebut.readers.records import Record, RecordReader
from tests.checking.bookings import POLICY, looked_up


def read(policy, *names):
    return history.read_history(policy, Conversation.of(looked_up(*names)))


def test_only_new_results_are_read_and_the_facts_are_those_of_a_fresh_reading(monkeypatch):
    policy, sources, original = Policy.load(POLICY), [], RecordReader.read
    fresh, case = read(Policy.load(POLICY), "K7", "M2")
    monkeypatch.setattr(
        RecordReader, "read", lambda self, each: sources.append(each.source) or original(self, each)
    )
    first = read(policy, "K7")[0]
    facts = first.facts
    first.read(Record({"booking_id": "Z9"}, "a caller's record"))
    grown, marked = read(policy, "K7", "M2")
    assert (grown.facts, marked, read(policy, "K7")[0].facts) == (fresh.facts, case, facts)
    assert sources == ["message 3", "a caller's record", "message 5"]


def test_only_the_latest_conversations_are_kept(monkeypatch):
    monkeypatch.setattr(history, "KEPT", 2)
    policy = Policy.load(POLICY)
    for count in range(1, 6):
        read(policy, *["K7"] * count)
    assert len(policy.memo["histories"]) == 2
