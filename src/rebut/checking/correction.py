"""What to tell an LLM whose answer did not hold."""

from __future__ import annotations

from collections.abc import Iterator

from rebut.checking.report import ClaimReport, Node, Reason, Report, Verdict
from rebut.fallacies import Fallacy
from rebut.readers.llm.prompting import instructions, line, material

_MOST_STEPS = 40
_STANDINGS = {True: "holds", False: "fails", None: "unknown"}


def correction(report: Report) -> str | None:
    """The message that asks for a better answer, or None if rewriting this one could not help.

    It gives the argument that defeats each claim, the claims that the source does not support, the
    duties that were left out, and the faults in the reasoning.
    """
    if not material(faults := _faults(report)):
        return None
    asked = instructions("correction", *["reasoning"] * bool(report.fallacies))
    return f"{asked}\n\n{material(faults | _missing(report))}"


def findings(report: Report) -> str:
    """All that kept an answer from being confirmed, for an agent that can also fetch records and ask."""
    doubtful = [each for each in report.claims if each.reason in (Reason.UNCLEAR, Reason.CONFLICT)]
    unsettled = [line(claim=c.text, source=[q.text for q in c.quotes], ask=c.questions) for c in doubtful]
    return material(_faults(report) | _missing(report) | {"Not settled": unsettled})


def _faults(report: Report) -> dict[str, list[str]]:
    return {
        "Defeated": [_defeat(each) for each in report.claims if each.verdict is Verdict.DEFEATED],
        "Not supported": [line(claim=c.text) for c in report.claims if c.reason is Reason.NOT_COVERED],
        "Left out": [line(duty=o.text, source=[quote.text for quote in o.quotes]) for o in report.omitted],
        "Faulty reasoning": [_fault(each) for each in report.fallacies],
    }


def _missing(report: Report) -> dict[str, list[str]]:
    waiting = [each for each in report.claims if each.reason is Reason.MISSING_FACT]
    return {"Needs a fact": [line(claim=each.text, ask=each.questions) for each in waiting]}


def _fault(found: Fallacy) -> str:
    return line(
        words=found.text,
        fault=(found.form or found.kind).replace("_", " "),
        why=found.why,
        source=[quote.text for quote in found.quotes],
        counterexample=found.counterexample,
    )


def _defeat(claim: ClaimReport) -> str:
    steps = [step for node in (claim.tree.children if claim.tree else ()) for step in _steps(node, 0)]
    if len(steps) > _MOST_STEPS:
        steps[_MOST_STEPS:] = [f"and {len(steps) - _MOST_STEPS} more steps"]
    sentences = [quote.text for quote in claim.quotes]
    return line(claim=claim.text, argument=steps, source=sentences, warranted_instead=claim.instead)


def _steps(node: Node, depth: int) -> Iterator[str]:
    yield f"{'> ' * depth}{node.role or 'premise'}, {_STANDINGS[node.holds]}: {node.text}"
    for child in node.children:
        yield from _steps(child, depth + 1)
