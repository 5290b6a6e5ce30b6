"""Train the judges: python -m training.reader.judges [facts] [outcomes]"""

from __future__ import annotations

import argparse
import zlib

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from rebut.models.embedding import load_embedder
from rebut.readers.local.judges import Judges
from training.reader import corpus, weighers
from training.reader.features import RememberingNLI
from training.reader.fitting import Judge, save
from training.reader.questions import Labelled, fact_questions, near_miss_questions, outcome_questions

MEMBERS, EPOCHS, HIDDEN, BATCH = 5, 8, 96, 128
Table = tuple[torch.Tensor, torch.Tensor, torch.Tensor]


def train(table: Table, seed: int) -> Judge:
    torch.manual_seed(seed)
    states, hints, labels = table
    network = Judge(states, hints.shape[1], HIDDEN)
    states = network.standardised(states)
    # Drawing a fresh dropout mask for every state would take most of the time.
    masks = network.drop(torch.ones(8 * BATCH, states.shape[1]))
    # The few hints learn fast; the thousands of states learn slowly, or they would be memorised.
    groups = [
        {"params": part.parameters()} for part in (network.read, network.out, network.hint, network.direct)
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [3e-4, 3e-3, 1e-2, 1e-2], total_steps=EPOCHS * -(-len(labels) // BATCH), pct_start=0.1
    )
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(labels)).split(BATCH):
            optimiser.zero_grad()
            mask = masks[int(torch.randint(7 * BATCH, ())) :][: len(batch)]
            cross_entropy(network(states[batch] * mask, hints[batch]), labels[batch]).backward()
            optimiser.step()
            schedule.step()
    return network.eval()


def table_of(judges: Judges, questions: list[Labelled]) -> Table:
    states, hints = judges.inputs([each.question for each in questions])
    labels = torch.tensor([each.label for each in questions])
    return torch.from_numpy(states).float(), torch.from_numpy(hints).float(), labels


def fit(name: str, judges: Judges, questions: list[Labelled]) -> None:
    """Each member leaves out a fifth of the sources, so each question is scored by one that is new to it."""
    states, hints, labels = table = table_of(judges, questions)
    folds = torch.tensor([zlib.crc32((q.source or q.question.premise).encode()) % MEMBERS for q in questions])
    networks, scores = [], torch.zeros(len(labels), 3)
    for fold in range(MEMBERS):
        left_out = folds == fold
        networks.append(network := train(tuple(part[~left_out] for part in table), fold))
        with torch.no_grad():
            scores[left_out] = network(network.standardised(states[left_out]), hints[left_out])
    temperature = min(np.arange(0.5, 3, 0.05), key=lambda t: cross_entropy(scores / t, labels))
    for network in networks:
        network.temperature.fill_(temperature)
    save(name, networks)
    for kind in dict.fromkeys(each.kind for each in questions):
        rows = torch.tensor([each.kind == kind for each in questions])
        given = {"NLI alone": hints[rows, :3], "trained": scores[rows]}
        if surroundings := [
            each.surroundings for each in questions if each.kind == kind and each.surroundings
        ]:
            chances = (scores[rows] / temperature).softmax(1)
            given["weighed"] = weighers.fit(f"{kind}s", chances, surroundings, labels[rows], folds[rows])
        guesses = {
            label: each.argmax(1).clamp(max=1 if kind == "value" else 2) for label, each in given.items()
        }
        figures = [f"{label} {(each == labels[rows]).float().mean():.3f}" for label, each in guesses.items()]
        print(f"{kind}: {', '.join(figures)} on {int(rows.sum())} pairs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["facts", "outcomes"])
    options = parser.parse_args()
    judges = Judges(RememberingNLI(), load_embedder())
    examples = [example for part in corpus.split() for example in part]
    if "facts" in options.names:
        found = [each for example in examples for each in fact_questions(example)]
        fit("facts", judges, [*found, *near_miss_questions()])
    if "outcomes" in options.names:
        fit("outcomes", judges, [each for example in examples for each in outcome_questions(example, judges)])


if __name__ == "__main__":
    main()
