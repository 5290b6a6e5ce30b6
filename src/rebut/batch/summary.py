"""A batch's summary, as text and as a page."""

from __future__ import annotations

from rebut.batch.results import Batch, place
from rebut.rendering.html.pages import page, render


def summary_text(batch: Batch) -> str:
    reasons = ", ".join(f"{count} {reason}" for reason, count in batch.reasons.items())
    lines = [f"Rows: {batch.rows}" + (f" ({batch.reused} already checked)" if batch.reused else "")]
    for name, count in {**batch.verdicts, "errors": batch.errors}.items():
        detail = f"  {reasons}" if name == "undecided" and reasons else ""
        lines.append(f"  {name:<9} {count:>{len(str(batch.rows))}} {count / batch.rows:>5.0%}{detail}")
    if batch.sentences:
        lines += ["", "Sentences that defeat most answers"]
        lines += [f'  {each.answers}  "{each.quote.text}" ({place(each.quote)})' for each in batch.sentences]
    if batch.first_errors:
        lines += ["", "Errors" if batch.errors == len(batch.first_errors) else "First errors"]
        lines += [f"  id {identity}, {error}" for identity, error in batch.first_errors]
    # The user's text must not move the cursor or colour the terminal.
    return "\n".join("".join(each if each.isprintable() else " " for each in line) for line in lines)


def summary_page(batch: Batch, title: str) -> str:
    return page(f"Rebut: {title}", render(__package__, "summary.html", batch=batch, title=title, place=place))
