"""Lint for a policy's paths, on sample records and conversations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rebut.authoring.findings import Fault, Finding
from rebut.documents.chat_shapes import messages_in
from rebut.documents.conversation import Conversation
from rebut.errors import InputError
from rebut.policy.formulas import split
from rebut.policy.policy import Policy
from rebut.readers.calls import read_call
from rebut.readers.records import Miss, Record, RecordReader, given_records


def findings(policy: Policy, samples: Sequence[object]) -> Iterator[Finding]:
    """Each path that matched nothing in any sample, and each distinct value of the wrong type."""
    reader, problems = RecordReader(policy), dict[str, None]()
    lacking: dict[str, Miss] = {}
    passed: set[str] = set()
    for record in _records(samples):
        try:
            reader.read(record)
            if record.call:
                claim, missing = read_call(policy, record.call, 0)
                lacking |= {split(name)[0]: miss for name, miss in missing.items()}
                passed |= {split(each.predicate)[0] for each in getattr(claim, "given", ())}
        except InputError as error:
            problems[str(error)] = None
    yield from (Finding(Fault.ERROR, each) for each in list(problems)[:20])
    for name, miss in (reader.never_matched | {n: e for n, e in lacking.items() if n not in passed}).items():
        yield Finding(Fault.UNMATCHED, str(miss), policy.lines.get(policy.vocabulary[name]))


def _records(samples: Sequence[object]) -> Iterator[Record]:
    for record in given_records(list(samples)):
        if (messages := messages_in(record.value)) is None:
            yield record
        else:
            yield from filter(None, map(Record.of, Conversation.of(messages).turns))
