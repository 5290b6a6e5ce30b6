"""What to tell an LLM whose answer did not hold."""

from __future__ import annotations

from collections.abc import Iterator

from rebut.checking.report import ClaimReport, Decision, Node, Reason, Verdict
from rebut.readers.llm.prompting import instructions, line, material

_MOST_STEPS = 40
_STANDINGS = {True: "holds", False: "fails", None: "unknown"}


def correction(report: Decision) -> str | None:
    """The message that asks for a better answer, or None if rewriting this one could not help.

    It gives the argument that defeats each claim, the claims that the source does not support, and the
    duties that were left out.
    """
    faults = material(
        {
            "Defeated": [_defeat(each) for each in report.claims if each.verdict is Verdict.DEFEATED],
            "Not supported": [line(claim=c.text) for c in report.claims if c.reason is Reason.NOT_COVERED],
            "Left out": [
                line(duty=o.text, source=[quote.text for quote in o.quotes]) for o in report.omitted
            ],
        }
    )
    if not faults:
        return None
    waiting = [each for each in report.claims if each.reason is Reason.MISSING_FACT]
    missing = material({"Needs a fact": [line(claim=each.text, ask=each.questions) for each in waiting]})
    return "\n\n".join(filter(None, (instructions("correction"), faults, missing)))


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
