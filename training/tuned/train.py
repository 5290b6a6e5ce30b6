"""Train the adapter: `python -m training.tuned.train WORK MODEL.safetensors OUT.npz`.

A run saves its state every minute, and takes up from there when it is started again.
"""

from __future__ import annotations

import argparse
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F

from training.tuned.examples import Example, load
from training.tuned.network import Network

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_LINK_WEIGHT, _TEACHER_SHARE, _WARM_UP = 0.2, 0.6, 0.06
Heads = dict[str, slice]


class Batch:
    """Examples of about one length, with their targets gathered by head."""

    def __init__(self, examples: Sequence[Example], heads: Heads) -> None:
        self.tasks, self.heads = [each.task for each in examples], heads
        ids = np.zeros((len(examples), -(-max(len(each.ids) for each in examples) // 8) * 8), np.int64)
        targets, links = defaultdict(list), []
        for row, each in enumerate(examples):
            ids[row, : len(each.ids)] = each.ids
            for head, start, stop, label, weight in each.targets:
                targets[head].append((row, start, stop, label, 1000 * weight))
            links += [
                (row, start, stop, head + len(links) if head >= 0 else -1) for start, stop, head in each.links
            ]
        self.ids = torch.from_numpy(ids).to(DEVICE)
        self.targets = {head: torch.tensor(found).long().to(DEVICE) for head, found in targets.items()}
        if any(each[3] >= 0 for each in links):
            self.targets["link"] = torch.tensor([(*each, int(1000 * _LINK_WEIGHT)) for each in links]).to(
                DEVICE
            )
        self.taught: dict[str, Tensor] = {}  # a larger model's probabilities

    def logits(self, network: Network) -> dict[str, Tensor]:
        sums = F.pad(network(self.ids).cumsum(1), (0, 0, 1, 0))
        found = {}
        for head, targets in self.targets.items():
            row, start, stop = targets.T[:3]
            pooled = (sums[row, stop] - sums[row, start]) / (stop - start)[:, None]
            if head == "link":
                scores = pooled[:, self.heads["dependent"]] @ pooled[:, self.heads["governor"]].T
                found[head] = scores.masked_fill(row[:, None] != row[None, :], -1e4)
            else:
                found[head] = pooled[:, self.heads[head]]
        return found

    def loss(self, network: Network) -> Tensor:
        total = torch.zeros((), device=DEVICE)
        for head, logits in self.logits(network).items():
            labels, weights = self.targets[head].T[3:]
            losses = F.cross_entropy(logits, labels, ignore_index=-1, reduction="none")
            if head in self.taught:
                losses = losses.lerp(
                    F.cross_entropy(logits, self.taught[head], reduction="none"), _TEACHER_SHARE
                )
            total = total + (losses * weights).sum() / 1000
        return total / 64


def batches(examples: Sequence[Example], heads: Heads, tokens: int, seed: int) -> list[Batch]:
    """A batch of short examples is kept small too, so that they get their share of the steps."""
    chance, found, own = Random(seed), [], []
    for each in sorted(examples, key=lambda each: len(each.ids) + 12 * chance.random()):
        own.append(each)
        if len(own) * max(len(each.ids), 80) >= tokens:
            found.append(Batch(own, heads))
            own = []
    found += [Batch(own, heads)] if own else []
    chance.shuffle(found)
    return found


@torch.no_grad()
def predicted(network: Network, some: Sequence[Batch]) -> Iterator[tuple[Batch, dict[str, Tensor]]]:
    network.eval()
    for batch in some:
        yield batch, {head: logits.softmax(1) for head, logits in batch.logits(network).items()}


def report(network: Network, held: Sequence[Batch]) -> None:
    """Each head's accuracy on the sources that were kept out, beside always giving the commonest label."""
    seen = defaultdict(list)
    for batch, found in predicted(network, held):
        for head, chances in found.items():
            for (row, _, _, label, _), best in zip(
                batch.targets[head].tolist(), chances.argmax(1).tolist(), strict=True
            ):
                seen[batch.tasks[row], head] += [(label, best)] if label >= 0 else []
    for (task, head), pairs in sorted(seen.items()):
        right = sum(label == best for label, best in pairs) / max(1, len(pairs))
        usual = max(Counter(label for label, _ in pairs).values(), default=0) / max(1, len(pairs))
        print(f"  {task}, {head}: {right:.3f} of {len(pairs)} (commonest label {usual:.3f})", flush=True)


def built(model: Path, rank: int, heads: Heads, fixed: int = 0) -> Network:
    pretrained = load_file(model, device=str(DEVICE))
    return Network(pretrained, rank, max(each.stop for each in heads.values()), fixed).to(DEVICE)


def restored(model: Path, adapter: Path, heads: Heads) -> Network:
    with np.load(adapter) as stored, torch.no_grad():
        downs = [name for name in stored.files if name.endswith(".down")]
        network = built(model, len(stored[downs[0]]), heads, min(int(name.split(".")[3]) for name in downs))
        for name, weight in network.adapter().items():
            weight.copy_(torch.from_numpy(stored[name]))
    return network


def fit(network: Network, steps: Sequence[Batch], rate: float, state: Path) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), rate, (0.9, 0.98), weight_decay=0.01, fused=True)
    first, began, saved = 0, time.monotonic(), time.monotonic()
    if state.exists():
        first, weights, moments = torch.load(state, DEVICE)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    network.train()
    for step in range(first, len(steps)):
        done = (step + 1) / len(steps)
        optimiser.param_groups[0]["lr"] = rate * min(done / _WARM_UP, (1.01 - done) / (1 - _WARM_UP))
        steps[step].loss(network).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if time.monotonic() - saved > 60 or done == 1:
            torch.save(
                (step + 1, network.state_dict(), optimiser.state_dict()), draft := state.with_suffix(".draft")
            )
            draft.replace(state)
            saved = time.monotonic()
            print(f"step {step + 1} of {len(steps)}, after {saved - began:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("work", "model", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--epochs", type=float, default=3)
    parser.add_argument("--rank", type=int, default=64)
    parser.add_argument("--fixed", type=int, default=0, help="how many of the lowest layers stay as they are")
    parser.add_argument("--rate", type=float, default=6e-4)
    parser.add_argument("--tokens", type=int, default=16_000, help="in a batch")
    parser.add_argument(
        "--teacher", type=Path, nargs=2, metavar=("MODEL", "ADAPTER"), help="also learn from it"
    )
    parser.add_argument("--start", type=Path, help="an adapter to go on from, with its own rank and layers")
    parser.add_argument("--seed", type=int, default=0, help="for the order of the batches")
    options = parser.parse_args()
    torch.manual_seed(0)
    heads = {
        name: slice(*at)
        for name, at in json.loads((options.work / "prepared.json").read_text())["heads"].items()
    }
    passes = [load(path) for path in sorted(options.work.glob("examples-*"))[: -int(-options.epochs // 1)]]
    held = batches([each for each in passes[0] if each.held], heads, options.tokens, 0)
    epochs = [
        batches([e for e in own if not e.held], heads, options.tokens, options.seed + n)
        for n, own in enumerate(passes)
    ]
    if options.teacher:
        for batch, found in predicted(
            restored(*options.teacher, heads), [each for own in epochs for each in own]
        ):
            batch.taught = {head: chances for head, chances in found.items() if head != "link"}
    steps = [each for own in epochs * int(options.epochs + 1) for each in own][
        : int(options.epochs * len(epochs[0]))
    ]
    if options.start:
        network = restored(options.model, options.start, heads)
    else:
        network = built(options.model, options.rank, heads, options.fixed)
    fit(network, steps, options.rate, options.out.with_suffix(".state"))
    np.savez(
        options.out, **{name: each.detach().half().cpu().numpy() for name, each in network.adapter().items()}
    )
    report(network, held)


if __name__ == "__main__":
    main()
