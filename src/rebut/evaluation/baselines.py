"""What one would use instead of Rebut: an NLI model on the whole text, or an LLM as the judge."""

from __future__ import annotations

import json
from collections.abc import Iterator
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel

from rebut.checking.report import Verdict
from rebut.evaluation.rows import Row
from rebut.evaluation.systems import Prediction
from rebut.models.chat.client import Chat
from rebut.models.chat.replies import InvalidReply
from rebut.models.nli import CONTRADICTION, DEBERTA, NEUTRAL, NLI, WINDOW, load_nli
from rebut.storage import fingerprint

_BY_NLI_LABEL = (Verdict.CONFIRMED, Verdict.UNDECIDED, Verdict.DEFEATED)


class WholeTextNli:
    """Does the source, with the case, entail the answer? It runs the local reader's own model."""

    name = "nli"

    def __init__(self) -> None:
        self.versions = {"model": DEBERTA.revision, "code": fingerprint("evaluation/baselines.py")}

    def predict(self, row: Row) -> Prediction:
        model = load_nli()
        # A bare "Yes." entails nothing, so its question goes with it.
        premise = f"{row.source}\n\n{row.situation.removesuffix(row.question)}".strip()
        parts = _fitted(f"{row.question} {row.answer_text}".strip(), model)
        scores = model.judge([(premise, part) for part in parts])
        # On Rebut's scale, where a source that is silent gives 0.5.
        probability = (scores[:, CONTRADICTION] + scores[:, NEUTRAL] / 2).max()
        return Prediction(_BY_NLI_LABEL[scores.argmax(axis=1).max()], min(1.0, float(probability)))


def _fitted(answer: str, model: NLI) -> Iterator[str]:
    """The answer, halved near a sentence's end until each part leaves half the window to the source."""
    if model.count(answer) <= WINDOW // 2:
        yield answer
        return
    quarter, middle = len(answer) // 4, len(answer) // 2
    ends = (answer.rfind(mark, quarter, middle + quarter) + 1 for mark in (". ", "\n", " "))
    cut = next(filter(None, ends), middle)
    yield from _fitted(answer[:cut].strip(), model)
    yield from _fitted(answer[cut:].strip(), model)


class Judgement(BaseModel):
    reasoning: str
    verdict: Literal["confirmed", "defeated", "undecided"]
    defeat_probability: float


class LlmJudge:
    """The LLM is asked for the verdict outright, which Rebut never does."""

    name = "llm_judge"

    def __init__(self, chat: Chat, server: str) -> None:
        self._chat = chat
        self._instructions = files(__package__).joinpath("judge.txt").read_text("utf-8")
        code = fingerprint("evaluation/baselines.py", "evaluation/judge.txt")
        self.versions = {"model": chat.model, "server": server, "code": code}

    def predict(self, row: Row) -> Prediction:
        material = {"source": row.source, "case": row.situation, "answer": row.answer_text}
        text = json.dumps(material, ensure_ascii=False, indent=1)
        return self._chat.fill(self._instructions, text, Judgement, _accepted).value


def _accepted(judgement: Judgement) -> Prediction:
    if not 0 <= judgement.defeat_probability <= 1:
        raise InvalidReply("defeat_probability must lie between 0 and 1")
    return Prediction(Verdict(judgement.verdict), judgement.defeat_probability)
