"""A report for a person at a terminal: the verdict first, then each claim with its tree."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from rebut.checking.report import ClaimReport, Contest, Decision, Node, Reason, Report, Verdict, Written
from rebut.documents.document import Quote
from rebut.fallacies import Fallacy
from rebut.rendering.reasons import REASONS

_COLOURS = {Verdict.CONFIRMED: "green", Verdict.DEFEATED: "red", Verdict.UNDECIDED: "yellow"}
_MARKS = {True: ("✓", "+", "green"), False: ("✗", "x", "red"), None: ("?", "?", "yellow")}
_ROLES = {"supports": "For: ", "attacks": "Against: "}
_NESTED_ROLES = {"supports": "Since: ", "attacks": "But: "}
_NOTES = {"closing": "closing rule: no route is left", "assumption": "assumed", "missing": "not known"}
# A user's text must not move the cursor or reorder the line.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
#: What would settle an unclear verdict, with another reader and with the local one.
_REVIEW = "Write the rule for this in a policy file (`rebut compile`), or give the facts with --facts."
_HELP = (
    [_REVIEW],
    ["Read the passages above, or check again with --llm MODEL.", _REVIEW],
)


def show(report: Report, console: Console | None = None) -> None:
    """Print a report, by default to stdout."""
    console = console or Console()
    _print(_View(console.options.ascii_only).report(report), console)


def show_fallacies(found: Iterable[Fallacy], text: str) -> None:
    """Print the findings in a text to stdout."""
    console = Console()
    _print(islice(_View(console.options.ascii_only).fallacies(found, text), 1, None), console)


def _print(parts: Iterable[RenderableType], console: Console) -> None:
    with console.capture() as page:
        for part in parts:
            console.print(part)
    console.file.write(re.sub(r" +\n", "\n", page.get()))


def as_text(report: Report, *, width: int = 100) -> str:
    """What `show` prints, without colour."""
    page = io.StringIO()
    show(report, Console(file=page, width=width, color_system=None))
    return page.getvalue()


class _View:
    def __init__(self, ascii_only: bool) -> None:
        self._ascii = ascii_only
        self._quoted: set[Quote] = set()

    def report(self, report: Report) -> Iterator[RenderableType]:
        if report.contests:
            last = report.contests[-1]
            yield from (self._notes([("Before", [self._headline(last)]), ("Changed", last.changes)]), "")
        for number, attempt in enumerate(report.attempts, 1):
            said: list[Text | str] = [self._marks(attempt.answer)]
            said += [self._headline(attempt)] if number < len(report.attempts) else []
            yield from (self._notes([(f"Answer {number}", said)]), "")
        yield self._headline(report)
        if report.attempts and report.verdict is Verdict.DEFEATED and not report.contests:
            yield Text("The LLM has used all its attempts, and its answer stays defeated.")
        if report.question and not report.contests:
            yield self._notes([("Question", [report.question])])
        for claim in report.claims:
            self._quoted.clear()
            yield from ("", *self._claim(claim))
        yield from self.fallacies(report.fallacies, report.answer)
        unread = len(report.unread)
        notes = self._notes(
            [
                ("Left out", [self._with_quotes(_plain(each.text), each.quotes) for each in report.omitted]),
                (
                    "Overruled",
                    [
                        f"{each.predicate} is {_value(each.known)}; the case says {_value(each.stated)}"
                        for each in report.disagreements
                    ],
                ),
                ("No claim", [self._marks(each.text) for each in report.skipped]),
                ("Unmatched", report.unmatched),
                ("Next", _HELP[report.reader == "local"] if report.reason is Reason.UNCLEAR else []),
                ("Unread", [f"{unread} of the source's sentences gave no rule"] if unread else []),
                ("Note", ["There was no source: the rules are the model's own."] * report.rules_from_model),
            ],
        )
        if notes.row_count:
            yield from ("", notes)

    def fallacies(self, found: Iterable[Fallacy], text: str) -> Iterator[RenderableType]:
        for fallacy in found:
            self._quoted.clear()
            yield from ("", *self._fallacy(fallacy, text))

    def _headline(self, decision: Decision | Contest) -> Text:
        line = Text.assemble((decision.verdict.upper(), f"bold {_COLOURS[decision.verdict]}"))
        if decision.reason:
            line.append(f": {REASONS[decision.reason]}")
        if decision.reason in (None, Reason.CONFLICT):
            line.append(f"  (defeat probability {decision.defeat_probability:.2f})", "dim")
        return line

    def _claim(self, claim: ClaimReport) -> Iterator[RenderableType]:
        line = Text.assemble(
            (self._marks(claim.text), "bold"), " is ", (claim.verdict, _COLOURS[claim.verdict])
        )
        tree = Tree(line + Text(f": {REASONS[claim.reason]}" if claim.reason else ""), guide_style="dim")
        self._branch(tree, claim.tree.children if claim.tree else (), _ROLES)
        yield tree
        unsure = [
            each for each in claim.quotes if each not in self._quoted and claim.reason is Reason.UNCLEAR
        ]
        flipped = f"{claim.flips[0].verdict.capitalize()} if" if claim.flips else ""
        notes = self._notes(
            [
                ("Instead", [claim.instead] if claim.instead else []),
                ("See", [self._quote(each) for each in unsure]),
                ("Ask", claim.questions),
                ("Assumed", claim.assumed),
                (flipped, [f"{'or: ' * bool(at)}{each.text}" for at, each in enumerate(claim.flips[:3])]),
            ],
        )
        if notes.row_count:
            yield notes

    def _fallacy(self, found: Fallacy, answer: str) -> Iterator[RenderableType]:
        yield Text.assemble(
            (f"Faulty reasoning: {_plain(found.form or found.kind).replace('_', ' ')}", "bold yellow"),
            (f"  (confidence {found.confidence:.2f})", "dim"),
        )
        rules = [Text(f"[{_plain(found.rule)}]", "dim")] if found.rule else []
        notes: list[tuple[str, Iterable[Text | str | None]]] = [
            ("Step", [self._marks(answer[slice(*found.span)])]),
            ("Premise", [found.premise and self._marks(found.premise)]),
            ("Conclusion", [found.conclusion and self._marks(found.conclusion)]),
            ("Why", [found.why]),
            ("Rule", [*rules, *map(self._quote, found.quotes)]),
            ("Counterexample", [found.counterexample]),
            ("Rewrite", [found.rewrite and self._marks(found.rewrite)]),
        ]
        yield self._notes((title, filter(None, lines)) for title, lines in notes)

    def _branch(self, tree: Tree, nodes: Iterable[Node], roles: dict[str, str]) -> None:
        for node in nodes:
            self._branch(tree.add(self._step(node, roles)), node.children, _NESTED_ROLES)

    def _step(self, node: Node, roles: dict[str, str]) -> RenderableType:
        mark, plain_mark, colour = _MARKS[node.holds]
        line = Text.assemble((roles.get(node.role or "", ""), "bold"), _plain(node.text))
        note = _NOTES.get(node.kind) or node.rule
        if node.kind == "assumption" and not node.holds:
            note = "assumed not so"
        line.append(f"  [{_plain(note)}]" if note else "", "dim")
        if node.sentence and node.children and not node.quotes:  # with no quote, this is all a reader has
            line.append(f"\n{_plain(node.sentence)}", "cyan")
        row = Table.grid(padding=(0, 1))
        row.add_column(no_wrap=True)
        row.add_column(overflow="fold")
        row.add_row(Text(plain_mark if self._ascii else mark, colour), self._with_quotes(line, node.quotes))
        return row

    def _with_quotes(self, line: Text | str, quotes: Iterable[Quote]) -> Text:
        """Each sentence is quoted once, where it first matters."""
        fresh = [each for each in quotes if each not in self._quoted]
        self._quoted.update(fresh)
        return Text("\n").join([Text(line) if isinstance(line, str) else line, *map(self._quote, fresh)])

    def _quote(self, quote: Quote) -> Text:
        place = [quote.source, f"page {quote.page}" if quote.page else quote.heading]
        where = _plain(", ".join(filter(None, place)))
        return Text.assemble((self._marks(quote.text), "cyan"), (f"  ({where})" if where else "", "dim"))

    def _marks(self, text: str) -> str:
        return f'"{_plain(text)}"' if self._ascii else f"“{_plain(text)}”"

    def _notes(self, notes: Iterable[tuple[str, Iterable[Text | str]]]) -> Table:
        table = Table.grid(padding=(0, 1))
        table.add_column(style="bold", no_wrap=True)
        table.add_column(overflow="fold")
        for title, lines in notes:
            for at, line in enumerate(lines):
                table.add_row(
                    "" if at else f"{title}:", Text(_plain(line)) if isinstance(line, str) else line
                )
        return table


def _plain(text: str) -> str:
    return _CONTROL.sub("\ufffd", " ".join(text.split()))


def _value(value: Written) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return ", ".join(value) if isinstance(value, tuple) else str(value)
