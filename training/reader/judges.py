"""Train the judges of facts and of outcomes: python -m training.reader.judges [facts] [outcomes]"""

from __future__ import annotations

import sys
import zlib
from collections.abc import Iterator

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy

from rebut.models.embedding import load_embedder
from rebut.readers.local.judges import Judges
from training.reader import corpus
from training.reader.features import RememberingNLI
from training.reader.fitting import save
from training.reader.questions import Labelled, fact_questions, near_miss_questions, outcome_questions

MEMBERS, EPOCHS, HIDDEN = 4, 8, 96
# The percentage of each kind of question that is used, which keeps a rebuild within an hour on two cores.
SHARES = {"fact": 60, "value": 60, "link": 50, "claim": 50}
Table = tuple[torch.Tensor, torch.Tensor, torch.Tensor]


class Network(nn.Module):
    def __init__(self, states: torch.Tensor, hints: int) -> None:
        super().__init__()
        self.register_buffer("centre", states.mean(0))
        self.register_buffer("spread", states.std(0) + 0.05)
        self.register_buffer("temperature", torch.ones(1))
        self.read = nn.Linear(states.shape[1], HIDDEN)
        self.hint = nn.Linear(hints, HIDDEN, bias=False)
        self.direct = nn.Linear(hints, 3, bias=False)
        self.out = nn.Linear(HIDDEN, 3)
        self.drop = nn.Dropout(0.4)

    def forward(self, states: torch.Tensor, hints: torch.Tensor) -> torch.Tensor:
        hidden = self.read(self.drop((states - self.centre) / self.spread)) + self.hint(hints)
        return (self.out(self.drop(hidden.relu())) + self.direct(hints)) / self.temperature


def train(table: Table, seed: int) -> Network:
    torch.manual_seed(seed)
    states, hints, labels = table
    network = Network(states, hints.shape[1])
    # The few hints learn fast; the thousands of states learn slowly, or they would be memorised.
    groups = [
        {"params": part.parameters()} for part in (network.read, network.out, network.hint, network.direct)
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    steps = EPOCHS * -(-len(labels) // 64)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [2e-4, 2e-3, 1e-2, 1e-2], total_steps=steps, pct_start=0.1
    )
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(labels)).split(64):
            optimiser.zero_grad()
            cross_entropy(network(states[batch], hints[batch]), labels[batch]).backward()
            optimiser.step()
            schedule.step()
    return network.eval()


def _table(judges: Judges, questions: list[Labelled]) -> Table:
    states, hints = judges.inputs([each.question for each in questions])
    labels = torch.tensor([each.label for each in questions])
    return torch.from_numpy(states).float(), torch.from_numpy(hints).float(), labels


def fit(name: str, judges: Judges, training: list[Labelled], validation: list[Labelled]) -> None:
    table = _table(judges, training)
    networks = [train(table, seed) for seed in range(MEMBERS)]
    states, hints, labels = _table(judges, validation)
    with torch.no_grad():
        scores = sum(network(states, hints) for network in networks) / MEMBERS
    temperature = min(np.arange(0.5, 3, 0.05), key=lambda t: cross_entropy(scores / t, labels))
    for network in networks:
        network.temperature.fill_(temperature)
    save(name, networks)
    for kind in dict.fromkeys(each.kind for each in validation):
        rows = torch.tensor([each.kind == kind for each in validation])
        given = {"trained": scores.argmax(1), "NLI alone": hints[:, :3].argmax(1)}
        if kind == "value":
            given = {label: guess.clamp(max=1) for label, guess in given.items()}
        figures = [f"{label} {(guess == labels)[rows].float().mean():.3f}" for label, guess in given.items()]
        print(
            f"{kind}: {', '.join(figures)} on {int(rows.sum())} pairs; trained on",
            sum(q.kind == kind for q in training),
        )


def sample(name: str, examples: list[corpus.Example]) -> list[Labelled]:
    def questions(example: corpus.Example) -> Iterator[Labelled]:
        return fact_questions(example) if name == "facts" else outcome_questions(example, load_embedder())

    found = [each for example in examples for each in questions(example)]
    return [
        each
        for each in found
        if zlib.crc32(repr(each.question.hypothesis + each.question.premise).encode()) % 100
        < SHARES[each.kind]
    ]


def main() -> None:
    judges = Judges(RememberingNLI(), load_embedder())
    for name in sys.argv[1:] or ("facts", "outcomes"):
        training, validation = (sample(name, part) for part in corpus.split())
        fit(name, judges, training + list(near_miss_questions() if name == "facts" else ()) * 2, validation)


if __name__ == "__main__":
    main()
