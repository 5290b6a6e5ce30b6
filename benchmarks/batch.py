"""Rows a second beside whole-text NLI, memory as a batch grows, and time as a PDF grows.

    python -m benchmarks.batch [--only rate memory pdf]

`rate` needs torch and transformers, and `pdf` the docs extra and reportlab. With the defaults the three
take under four minutes on two idle cores. `--compile-pages 5 50` compiles a long PDF, which takes longer.
"""

from __future__ import annotations

import argparse
import csv
import json
import math
import multiprocessing
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, groupby, islice
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import numpy as np

import rebut
from benchmarks import nli
from rebut.documents.document import Document
from rebut.documents.sources import read_document
from rebut.models.runtime import thread_count
from rebut.policy.case import Claim, Fact
from rebut.policy.formulas import Literal
from rebut.readers.reader import Reading
from training.reader import corpus

CASES = Path(__file__).with_name("cases") / "development.jsonl"
VERDICTS = ("confirmed", "undecided", "defeated")  # in the order of the NLI model's labels
WARM_UP = {"case": "I have had the ladder for a week.", "answer": "You must bring it back."}
PARAGRAPHS_A_PAGE = 24

Rows = list[dict[str, Any]]


def process() -> ProcessPoolExecutor:
    """A fresh process, whose memory and caches are its own."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def clock() -> np.ndarray:
    """Seconds of wall time, and of CPU time in this process and its children."""
    return np.array([time.perf_counter(), sum(os.times()[:4])])


def timed(work: Callable[[], Any]) -> tuple[Any, np.ndarray]:
    began = clock()
    return work(), clock() - began


def both(values: np.ndarray) -> dict[str, float]:
    return dict(zip(("wall", "cpu"), values.round(2).tolist(), strict=True))


def uncached(text: str, folder: Path) -> Document:
    """Under a name that is new, so that no compiled policy comes from the cache on disk."""
    return Document(folder.name, text)


def warm_up(folder: Path) -> None:
    rebut.check(uncached("Tools must be brought back within 3 days.", folder), **WARM_UP)


def rebut_turn(rows: Rows, folder: Path) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The verdicts, and the seconds to check the rows and to compile their policy."""
    policy, compiling = timed(lambda: rebut.compile(uncached(rows[0]["source"], folder)))
    output = folder / f"{rows[0]['policy_id']}.jsonl"
    _, checking = timed(lambda: rebut.check_many(rows, source=policy, output=output))
    lines = map(json.loads, output.read_text().splitlines())
    return [line["report"]["verdict"] if "report" in line else "error" for line in lines], checking, compiling


def transformers_turn(rows: Rows) -> tuple[list[str], np.ndarray]:
    timing = nli.timed([(f"{row['source']}\n\n{row['case']}", row["answer"]) for row in rows])
    return [VERDICTS[label] for label in timing.scores.argmax(axis=1)], np.array([timing.wall, timing.cpu])


def rate(options: argparse.Namespace, folder: Path) -> dict[str, Any]:
    """Each policy's rows are one batch. The two take turns, so that other load falls on both."""
    cases = map(json.loads, CASES.read_text("utf-8").splitlines())
    batches = [
        list(rows) for _, rows in islice(groupby(cases, lambda row: row["policy_id"]), options.policies)
    ]
    batches = [rows[: options.rows] for rows in batches]
    right = {"rebut": 0, "transformers": 0}
    seconds = {name: np.zeros(2) for name in (*right, "compiling")}
    with process() as ours, process() as theirs:
        for started in (ours.submit(warm_up, folder), theirs.submit(nli.start, "transformers")):
            started.result()
        for rows in batches:
            print(f"rate: {rows[0]['policy_id']}", file=sys.stderr)
            *own, compiling = ours.submit(rebut_turn, rows, folder).result()
            seconds["compiling"] += compiling
            for name, (verdicts, spent) in (
                ("rebut", own),
                ("transformers", theirs.submit(transformers_turn, rows).result()),
            ):
                seconds[name] += spent
                right[name] += sum(
                    verdict == row["expected"] for verdict, row in zip(verdicts, rows, strict=True)
                )
        peak = ours.submit(nli.peak_megabytes).result()
    count = sum(map(len, batches))
    return {
        "rows": count,
        "threads": thread_count(),
        "rows_a_second": {name: both(count / seconds[name]) for name in right},
        "speedup": both(seconds["transformers"] / seconds["rebut"]),
        "right": right,
        "seconds_to_compile_a_policy": both(seconds["compiling"] / len(batches)),
        "peak_megabytes": peak,
        "cores_for_a_million_a_day": math.ceil(1_000_000 / 86_400 * seconds["rebut"][1] / count),
    }


class WordReader:
    """Stands in for the models, whose gigabyte would hide any growth and which would take hours."""

    name, revision = "words", None

    def read(self, policy: rebut.Policy, case: Any, answer: str) -> Reading:
        claim = Claim(answer, (0, len(answer)), Literal("borrow"))
        return Reading((Fact("member", "member" in case.text),), (claim,))


def peak_for(count: int, folder: Path) -> int:
    rows = folder / f"{count}.csv"
    with rows.open("w", newline="") as file:
        csv.writer(file).writerow(["case", "answer"])
        cases = (
            f"I am a {kind}, card {number}." for number, kind in zip(range(count), cycle(["member", "guest"]))
        )
        csv.writer(file).writerows([case, "You may borrow a laptop."] for case in cases)
    policy = rebut.Policy.parse("borrow -< member.")
    batch = rebut.check_many(rows, source=policy, reader=WordReader(), output=rows.with_suffix(".jsonl"))
    if batch.errors or batch.reused:
        raise SystemExit(f"not every row was checked: {batch}")
    return nli.peak_megabytes()


def memory(options: argparse.Namespace, folder: Path) -> dict[str, Any]:
    peaks = {}
    for count in (1000, 10_000):
        print(f"memory: {count} rows", file=sys.stderr)
        with process() as fresh:
            peaks[count] = fresh.submit(peak_for, count, folder).result()
    return {"peak_megabytes_by_rows": peaks}


def write_pdf(path: Path, paragraphs: Sequence[str], pages: int) -> None:
    from reportlab import platypus
    from reportlab.lib.styles import ParagraphStyle

    def footer(canvas: Any, document: Any) -> None:
        canvas.drawString(280, 40, f"Page {document.page} of {pages}")

    style, texts = ParagraphStyle("body", fontSize=9, leading=11, spaceAfter=5), cycle(paragraphs)
    story = []
    for _ in range(pages):
        story += [platypus.Paragraph(escape(text), style) for text in islice(texts, PARAGRAPHS_A_PAGE)]
        story.append(platypus.PageBreak())
    platypus.SimpleDocTemplate(str(path)).build(story, footer, footer)


def compile_seconds(document: Document, folder: Path) -> np.ndarray:
    warm_up(folder)
    return timed(lambda: rebut.compile(document))[1]


def pdf(options: argparse.Namespace, folder: Path) -> dict[str, Any]:
    """The text is the training corpus's. It repeats after 50 pages, and compiling would cache the repeats."""
    sources = (example.source.text for part in corpus.split() for example in part)
    lines = (line for source in sources for line in source.split("\n"))
    paragraphs = [line for line in lines if re.fullmatch(r"[A-Z][^|]{40,260}\.", line)]
    found: dict[str, dict[int, Any]] = {"extracting": {}, "compiling": {}}
    for step, sizes in (("extracting", (10, 100)), ("compiling", options.compile_pages)):
        for pages in sizes:
            print(f"pdf: {step} {pages} pages", file=sys.stderr)
            write_pdf(path := folder / f"{pages}.pdf", paragraphs, pages)
            document, seconds = timed(lambda path=path: read_document(path))
            if step == "compiling":
                with process() as fresh:
                    seconds = fresh.submit(compile_seconds, document, folder).result()
            words = len(document.text.split())
            found[step][pages] = {
                "words": words,
                "seconds": both(seconds),
                "ms_a_word": both(1000 * seconds / words),
            }
    return found


def main() -> None:
    parts = {"rate": rate, "memory": memory, "pdf": pdf}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--policies", type=int, default=2, help="how many policies, up to 20")
    parser.add_argument("--rows", type=int, default=10, help="how many rows of each, up to 10")
    parser.add_argument("--compile-pages", type=int, nargs="*", default=[1, 3])
    options = parser.parse_args()
    os.environ.pop("REBUT_LLM", None)
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only:
            print(json.dumps({name: parts[name](options, Path(folder))}, indent=2), flush=True)


if __name__ == "__main__":
    main()
