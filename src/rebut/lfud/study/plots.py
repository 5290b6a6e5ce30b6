"""A summary as pictures: one for each experiment, with a panel for each model and data set."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rebut.lfud.study.plan import LFUD, ORIGIN
from rebut.lfud.study.summary import Table
from rebut.lfud.study.tables import HEADINGS, title_of

_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "rebut", "text.parse_math": False, "font.size": 9}


def plot(tables: Sequence[Table]) -> str:
    """The tables of one experiment, as SVG. The same tables give the same text."""
    models = list(dict.fromkeys(table.model for table in tables))
    datasets = list(dict.fromkeys(table.dataset for table in tables))
    height = 1.6 + 0.3 * max(len(table.rows) for table in tables)
    with rc_context(_STYLE):
        figure = Figure(figsize=(5.5 * len(datasets), height * len(models)), layout="constrained")
        figure.suptitle(HEADINGS[tables[0].experiment])
        for table in tables:
            place = models.index(table.model) * len(datasets) + datasets.index(table.dataset) + 1
            axes = figure.add_subplot(len(models), len(datasets), place)
            axes.set_title(f"{table.model.rpartition('/')[2]} on {title_of(table)}")
            (_curve if table.experiment == "scale" else _dots)(axes, table)
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
        text = io.StringIO()
        figure.savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()


def _percents(table: Table) -> tuple[list[float], list[float], list[float]]:
    """The accuracies, and the low and high ends of their intervals."""
    values = [100 * row.accuracy.value for row in table.rows]
    ends = [row.accuracy.interval or (row.accuracy.value,) * 2 for row in table.rows]
    return values, [100 * each[0] for each in ends], [100 * each[1] for each in ends]


def _dots(axes: Axes, table: Table) -> None:
    (values, lows, highs), places = _percents(table), range(len(table.rows))
    axes.hlines(places, lows, highs)
    axes.plot(values, places, "o", label="mean, 95% interval")
    seeds = [(100 * each, place) for place, row in enumerate(table.rows) for each in row.by_seed]
    axes.plot(*zip(*seeds, strict=True), "|", color="black", label="each seed")
    if table.majority:
        axes.axvline(100 * table.majority, color="grey", linestyle=":", label="always one letter")
    axes.set_yticks(places, [row.arm for row in table.rows])
    axes.set(xlabel="Accuracy (%)", ylim=(len(places) - 0.5, -0.5))


def _curve(axes: Axes, table: Table) -> None:
    values, lows, highs = _percents(table)
    shares = [int({ORIGIN: "0", LFUD: "100"}.get(row.arm, row.arm.partition("%")[0])) for row in table.rows]
    axes.plot(shares, values, "o-", label="mean")
    axes.fill_between(shares, lows, highs, alpha=0.2, label="95% interval")
    if table.majority:
        axes.axhline(100 * table.majority, color="grey", linestyle=":", label="always one letter")
    axes.set(xlabel="Share of the LFUD examples (%)", ylabel="Accuracy (%)", xticks=shares)
