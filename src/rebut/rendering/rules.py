"""A policy in English, each rule beside its quote."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from rebut.logic.scanner import printable
from rebut.policy import english
from rebut.policy.english import Entry
from rebut.policy.policy import Policy
from rebut.policy.records import BLANK, Closing, Kind, Predicate, Tool
from rebut.policy.wording import clause, listed, plural


def show_policy(policy: Policy, console: Console | None = None) -> None:
    (console or Console(highlight=False)).print(Group(*_sections(policy)))


def decided(policy: Policy) -> list[Predicate]:
    """The predicates that have rules, outcomes and amounts first. A switch is shown as an exception."""
    found = [
        each
        for each in policy.vocabulary.values()
        if policy.rules_for(each.name) and each.kind is not Kind.SWITCH
    ]
    return sorted(found, key=lambda each: each.kind not in (Kind.OUTCOME, Kind.AMOUNT))


def _sections(policy: Policy) -> Iterator[RenderableType]:
    for term in decided(policy):
        each = f" For each {policy.vocabulary[term.of].meaning}." if term.of else ""
        yield Text.assemble(
            (printable(_worded(term)), "bold"),
            printable(each),
            (f"  [{printable(term.name)}]", "dim"),
        )
        rows = [row for entry in english.entries(term.name, policy) for row in _rows(entry, 0)]
        yield _beside(
            [*rows, *((Padding(Text(line), (0, 0, 0, 2)), Text()) for line in _notes(term, policy))]
        )
    terms = [
        e for e in policy.vocabulary.values() if not policy.rules_for(e.name) and e.kind is not Kind.SWITCH
    ]
    for title, lines in (
        ("What a case or a record says", [_described(each, policy) for each in terms]),
        ("Tools", [_tool(each, policy) for each in policy.tools]),
        ("Sentences that gave no rule", [each.quote.text for each in policy.unread]),
    ):
        if lines:
            yield Text(title, "bold")
            yield Padding(Text("\n".join(map(printable, lines))), (0, 0, 1, 2), expand=False)


def _rows(entry: Entry, depth: int) -> Iterator[tuple[RenderableType, Text]]:
    text = Text.assemble(
        "But: " if depth else "",
        printable(entry.text),
        (f"  [{printable(entry.label)}]" if entry.label else "", "dim"),
    )
    quotes = Text("\n".join(f"“{printable(' '.join(each.text.split()))}”" for each in entry.quotes), "cyan")
    yield Padding(text, (0, 0, 0, 2 + 2 * depth)), quotes
    for each in entry.exceptions:
        yield from _rows(each, depth + 1)


def _beside(rows: list[tuple[RenderableType, Text]]) -> RenderableType:
    """The rows of a table share one quote, which is shown once."""
    table, last = Table.grid(padding=(0, 2), expand=True), ""
    table.add_column(ratio=3, overflow="fold")
    if quoted := any(quotes.plain for _, quotes in rows):
        table.add_column(ratio=2, overflow="fold")
    for text, quotes in rows:
        table.add_row(
            text,
            *([Text("(the same)", "dim") if last and quotes.plain == last else quotes] if quoted else ()),
        )
        last = quotes.plain
    return Padding(table, (0, 0, 1, 0))


def _notes(term: Predicate, policy: Policy) -> Iterator[str]:
    for each in policy.priorities:
        if each.weaker == term.name and each.stronger in policy.vocabulary:
            when = listed([english.condition(c, policy.vocabulary) for c in each.body])
            rival = clause(policy.vocabulary[each.stronger].meaning)
            yield printable(
                f"This cannot hold together with “{rival}”, which comes first{when and f' if {when}'}."
            )
    rules = policy.rules_for(term.name)
    if term.kind.is_yes_no and all(rule.body for rule in rules) and not all(rule.denies for rule in rules):
        yield (
            "Otherwise, the policy does not say."
            if term.closing is Closing.OPEN
            else "Otherwise, it is not so."
        )


def _described(term: Predicate, policy: Policy) -> str:
    name = term.name.replace("_", " ")
    if term.kind is Kind.ENTITY:
        text = f"{name}: there may be several {plural(term.meaning)}."
    else:
        text = f"{name}: {_worded(term)}"
    values = [
        each.wording + (f" (a kind of {term.option[each.parent].wording})" if each.parent else "")
        for each in term.options
    ]
    text += f" One of {listed(values, 'or')}." if values else ""
    text += f" For each {policy.vocabulary[term.of].meaning}." if term.of else ""
    return text + (f" Read from {term.path}." if term.path else "")


def _tool(tool: Tool, policy: Policy) -> str:
    if tool.claim is None:
        return f"{tool.name} needs no check."
    return f"{tool.name} may be called only if {english.condition(tool.claim, policy.vocabulary)}."


def _worded(term: Predicate) -> str:
    return term.meaning.replace(f"{BLANK}.", BLANK).replace(BLANK, "…")
