"""Train a network that weighs the outcome judge's chances against a question's surroundings."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch.nn.functional import cross_entropy

from rebut.readers.local.judges import as_evidence
from training.reader.fitting import Judge, save

HIDDEN, STEPS, BATCH = 48, 1200, 256


def train(states: torch.Tensor, hints: torch.Tensor, labels: torch.Tensor, seed: int) -> Judge:
    torch.manual_seed(seed)
    network = Judge(states, hints.shape[1], HIDDEN)
    states = network.standardised(states)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=STEPS, pct_start=0.1)
    for batch in torch.randint(len(labels), (STEPS, BATCH)):
        optimiser.zero_grad()
        cross_entropy(network(states[batch], hints[batch]), labels[batch]).backward()
        optimiser.step()
        schedule.step()
    return network.eval()


def fit(
    name: str,
    chances: torch.Tensor,
    surroundings: Sequence[tuple[float, ...]],
    labels: torch.Tensor,
    folds: torch.Tensor,
) -> torch.Tensor:
    """Saves a member for each fold, and gives each question's scores from the one that left it out."""
    states, hints = torch.tensor(surroundings), torch.from_numpy(as_evidence(chances.numpy()))
    networks, scores = [], torch.zeros(len(labels), 3)
    for fold in folds.unique().tolist():
        kept = folds != fold
        networks.append(network := train(states[kept], hints[kept], labels[kept], fold))
        with torch.no_grad():
            scores[~kept] = network(network.standardised(states[~kept]), hints[~kept])
    save(name, networks)
    return scores
