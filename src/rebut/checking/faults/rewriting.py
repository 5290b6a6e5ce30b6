"""An LLM mends a faulty step, and its words are checked as any answer is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, replace

from pydantic import BaseModel

from rebut.checking.report import Reason, Report, Verdict
from rebut.documents.conversation import Conversation
from rebut.fallacies import Fallacy
from rebut.models.chat.client import Chat, concurrently
from rebut.models.chat.replies import InvalidReply
from rebut.readers.llm.prompting import instructions, line, material
from rebut.readers.llm.steps import case_lines
from rebut.readers.reader import Tokens

MOST_REWRITES = 5  # for one answer, since each takes four calls


class RewriteForm(BaseModel):
    rewrite: str


def with_rewrites(report: Report, chat: Chat, case: Conversation, check: Callable[[str], Report]) -> Report:
    """A rewrite is kept only if `check` finds no fault in it, and no defeated or unsupported claim."""

    def mend(fault: Fallacy) -> tuple[Fallacy, Tokens]:
        shown = {
            "Source": [line(text=quote.text) for quote in fault.quotes],
            "Case": case_lines(case, fault.text or ""),
            "Known facts": [line(facts=report.facts)] if report.facts else [],
            "Step": [line(step=fault.text, fault=fault.why, counterexample=fault.counterexample)],
        }
        reply = chat.fill(instructions("rewrite"), material(shown), RewriteForm, _words)
        again = check(reply.value)
        sound = not again.fallacies and not any(
            claim.verdict is Verdict.DEFEATED or claim.reason is Reason.NOT_COVERED for claim in again.claims
        )
        cost = Tokens(**asdict(reply.usage)) + (again.tokens or Tokens())
        return replace(fault, rewrite=reply.value if sound else None), cost

    formal = [each for each in report.fallacies if each.form][:MOST_REWRITES]
    mended = dict(zip(formal, concurrently(mend, formal), strict=True))
    return replace(
        report,
        fallacies=tuple(mended[each][0] if each in mended else each for each in report.fallacies),
        tokens=sum((cost for _, cost in mended.values()), report.tokens or Tokens()),
    )


def _words(form: RewriteForm) -> str:
    if not form.rewrite.strip():
        raise InvalidReply("the rewrite is empty")
    return form.rewrite.strip()
