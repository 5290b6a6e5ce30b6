"""Rebut's NLI runtime beside transformers in fp32: the same model, pairs and number of threads.

    python benchmarks/nli.py --data PATH/TO/esnli

It needs torch and transformers. Each backend has its own process, so that its memory is its own. They take
turns on chunks of the pairs, so that other load on the machine falls on both.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import random
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rebut.models.nli import DEBERTA, load_nli
from rebut.models.runtime import thread_count
from rebut.models.store import provide

Pairs = list[tuple[str, str]]
BATCH = 32
SMALL_CALL = 4  # about what one step of a check asks for

_judge: Callable[[Pairs], np.ndarray]  # the backend of this worker process


@dataclass(frozen=True)
class Timing:
    scores: np.ndarray
    wall: float
    cpu: float


def load_transformers() -> Callable[[Pairs], np.ndarray]:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(thread_count())
    tokenizer = AutoTokenizer.from_pretrained(DEBERTA.repository, revision=DEBERTA.commit)
    model = AutoModelForSequenceClassification.from_pretrained(
        DEBERTA.repository, revision=DEBERTA.commit, dtype=torch.float32
    ).eval()

    def judge(pairs: Pairs) -> np.ndarray:
        inputs = tokenizer([p for p, _ in pairs], [h for _, h in pairs], padding=True, return_tensors="pt")
        with torch.inference_mode():
            return model(**inputs).logits.softmax(dim=1).numpy()

    return judge


def start(backend: str) -> float:
    global _judge
    began = time.perf_counter()
    _judge = load_nli().judge if backend == "rebut" else load_transformers()
    seconds = time.perf_counter() - began
    _judge([("A dog runs across the field.", "An animal is outside.")] * SMALL_CALL)  # warm up
    return seconds


def timed(pairs: Pairs) -> Timing:
    wall, cpu = time.perf_counter(), time.process_time()
    scores = _judge(pairs)
    return Timing(scores, time.perf_counter() - wall, time.process_time() - cpu)


def peak_megabytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return round(peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6)


def read_pairs(folder: Path, count: int, seed: int) -> Pairs:
    columns = [(folder / name).read_text(encoding="utf-8").splitlines() for name in ("s1.dev", "s2.dev")]
    pairs = [(premise.strip(), hypothesis.strip()) for premise, hypothesis in zip(*columns, strict=True)]
    return random.Random(seed).sample(pairs, count)


def pair_lengths(pairs: Pairs) -> list[int]:
    nli = load_nli()
    return [nli.count(premise) + nli.count(hypothesis) + 3 for premise, hypothesis in pairs]


def race(workers: dict[str, ProcessPoolExecutor], pairs: Pairs, size: int) -> dict[str, Timing]:
    """Every backend's scores and total time, calling it with `size` pairs at a time."""
    turns: dict[str, list[Timing]] = {name: [] for name in workers}
    for first in range(0, len(pairs), size):
        print(f"{first}/{len(pairs)} pairs, {size} a call", file=sys.stderr)
        for name, worker in workers.items():
            turns[name].append(worker.submit(timed, pairs[first : first + size]).result())
    return {
        name: Timing(
            np.concatenate([t.scores for t in own]), sum(t.wall for t in own), sum(t.cpu for t in own)
        )
        for name, own in turns.items()
    }


def compare(timings: dict[str, Timing]) -> dict[str, object]:
    ours, theirs = timings["rebut"], timings["transformers"]
    gaps = np.abs(ours.scores - theirs.scores).max(axis=1)
    return {
        "pairs": len(gaps),
        "pairs_a_second": {name: round(len(gaps) / t.wall, 2) for name, t in timings.items()},
        "wall_seconds": {name: round(t.wall, 1) for name, t in timings.items()},
        "cpu_seconds": {name: round(t.cpu, 1) for name, t in timings.items()},
        "speedup": {"wall": round(theirs.wall / ours.wall, 2), "cpu": round(theirs.cpu / ours.cpu, 2)},
        "same_label": float(np.mean(ours.scores.argmax(axis=1) == theirs.scores.argmax(axis=1))),
        "probability_gap": {"mean": round(float(gaps.mean()), 4), "max": round(float(gaps.max()), 4)},
    }


def measure(workers: dict[str, ProcessPoolExecutor], pairs: Pairs, small: int) -> dict[str, object]:
    starts = {name: round(worker.submit(start, name).result(), 1) for name, worker in workers.items()}
    lengths = workers["rebut"].submit(pair_lengths, pairs).result()
    # Sorting by length is the best case for transformers: its batches then have almost no padding.
    order = np.argsort(lengths, kind="stable")
    bulk = race(workers, [pairs[index] for index in order], BATCH)
    calls = race(workers, pairs[:small], SMALL_CALL)
    rows = np.argsort(order)[:small]
    return {
        "threads": thread_count(),
        "mean_tokens": round(float(np.mean(lengths)), 1),
        "start_seconds": starts,
        "sorted_batches": compare(bulk),
        "small_calls": compare(calls),
        "same_bits_in_both_batchings": {
            name: float((bulk[name].scores[rows] == calls[name].scores).all(axis=1).mean())
            for name in workers
        },
        "peak_megabytes": {name: worker.submit(peak_megabytes).result() for name, worker in workers.items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="an e-SNLI folder, with s1.dev and s2.dev")
    parser.add_argument("--pairs", type=int, default=1000)
    parser.add_argument("--small", type=int, default=60, help="how many to run again, in small calls")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    pairs = read_pairs(options.data, options.pairs, options.seed)
    provide(DEBERTA)
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as ours, ProcessPoolExecutor(1, spawn) as theirs:
        print(json.dumps(measure({"rebut": ours, "transformers": theirs}, pairs, options.small), indent=2))


if __name__ == "__main__":
    main()
