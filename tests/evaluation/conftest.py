import json

import numpy as np
import pytest

from rebut.discourse.relations import Relation
from rebut.errors import ModelError
from rebut.evaluation import baselines, job
from rebut.policy.case import Claim, Fact
from rebut.policy.drafting import Provision, draft
from rebut.policy.formulas import Literal
from rebut.policy.records import Kind, Predicate
from rebut.readers.reader import Reading
from tests.models.chat.scripted import server  # noqa: F401

BORROW = Literal("borrow")


class KeywordReader:
    """Members may borrow, unless they owe a fine. A guest's two rules conflict. The case names the facts."""

    name, revision = "keywords", None

    def __init__(self):
        self.cases, self.stop_after = [], None

    def compile(self, documents):
        quote = documents[0].quote(0, len(documents[0].text))
        fine = Provision(~BORROW, (Literal("fine"),), quote)
        return draft(
            [Predicate("borrow", "You may borrow.", Kind.OUTCOME)]
            + [Predicate(name, f"There is a {name}.") for name in ("member", "fine", "guest", "rush")],
            [
                Provision(BORROW, (Literal("member"),), quote, (Relation.CONDITION,), (fine,)),
                Provision(BORROW, (Literal("guest"),), quote, (Relation.BACKGROUND,), nucleus=False),
                Provision(~BORROW, (Literal("rush"),), quote, (Relation.CAUSE,)),
            ],
        )

    def read(self, policy, case, answer):
        if len(self.cases) == self.stop_after:
            raise KeyboardInterrupt
        self.cases.append(case.text)
        if "garbled" in case.text:
            raise ModelError("the reply is garbled")
        facts = tuple(Fact(name, True) for name in ("member", "fine", "guest", "rush") if name in case.text)
        return Reading(facts, (Claim(answer, (0, len(answer)), BORROW),), models=(("keywords", "1"),))


class AgreeableNli:
    def __init__(self):
        self.pairs = []

    def count(self, text):
        return len(text.split())

    def judge(self, pairs):
        self.pairs += pairs
        return np.array([[0.1, 0.2, 0.7] if "never" in claim else [0.7, 0.2, 0.1] for _, claim in pairs])


@pytest.fixture
def nli(monkeypatch):
    model = AgreeableNli()
    for module in (job, baselines):
        monkeypatch.setattr(module, "load_nli", lambda: model)
    return model


@pytest.fixture
def reader(monkeypatch, tmp_path, nli):
    monkeypatch.setenv("REBUT_CACHE_DIR", str(tmp_path / "cache"))
    fake = KeywordReader()
    monkeypatch.setattr(job, "LocalReader", lambda: fake)
    return fake


@pytest.fixture
def rows_file(tmp_path):
    """Writes the same (case, expected) rows for each of several policies."""

    def write(*cases, policies=2):
        rows = [
            {
                "id": f"p{p}-{n}",
                "policy_id": f"p{p}",
                "source": f"Rules {p}.",
                "case": case,
                "answer": "You may borrow.",
                "expected": expected,
            }
            for p in range(policies)
            for n, (case, expected) in enumerate(cases)
        ]
        (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return tmp_path / "rows.jsonl"

    return write
