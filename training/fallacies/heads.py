"""Linear heads over states and words, with one score for each kind."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_matrix

from rebut.fallacies.finding import Kind

KINDS = len(Kind)
SOUND = -1


@dataclass(frozen=True)
class Inputs:
    states: np.ndarray
    words: csr_matrix

    def __getitem__(self, rows: np.ndarray) -> Inputs:
        return Inputs(self.states[rows], self.words[rows])


@dataclass(frozen=True)
class Head:
    states: np.ndarray
    words: np.ndarray
    bias: np.ndarray

    def __call__(self, inputs: Inputs) -> np.ndarray:
        return inputs.states @ self.states + inputs.words @ self.words + self.bias


def logistic(inputs: Inputs, labels: np.ndarray, trust: np.ndarray, decay: float) -> Head:
    """Each kind's log odds against a sound text. `trust` weighs a row's evidence on *whether* it is faulty.

    A score shared by all kinds lets what is learnt of one kind count for the others.
    """
    blocks = (inputs.states, inputs.words)
    weights = [torch.zeros(block.shape[1], KINDS + 1, requires_grad=True) for block in blocks]
    bias = torch.zeros(KINDS, requires_grad=True)
    faulty, kinds = torch.tensor(labels != SOUND).float(), torch.tensor(labels).clamp(min=0)
    optimiser = torch.optim.LBFGS(
        [*weights, bias], max_iter=45, history_size=6, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        products = sum(block @ each.detach().numpy() for block, each in zip(blocks, weights, strict=True))
        scores = torch.tensor(products, requires_grad=True)
        logits = scores[:, :KINDS] + scores[:, KINDS:] + bias
        whether = torch.nn.functional.binary_cross_entropy_with_logits(
            logits.logsumexp(1), faulty, torch.tensor(trust).float(), reduction="sum"
        )
        which = faulty @ torch.nn.functional.cross_entropy(logits, kinds, reduction="none")
        total = whether + which + decay * sum(each.square().sum() for each in weights)
        total.backward()
        for block, each in zip(blocks, weights, strict=True):  # by hand, as SciPy's sparse product is faster
            each.grad += torch.tensor(block.T @ scores.grad.numpy())
        return total

    optimiser.step(loss)
    states, words = ((each[:, :KINDS] + each[:, KINDS:]).detach().numpy() for each in weights)
    return Head(states, words, bias.detach().numpy())


def ridge(inputs: Inputs, labels: np.ndarray, decay: float) -> Head:
    """Which kind a fallacy is. Rare kinds are raised, since every kind counts alike."""
    inputs, targets = inputs[labels != SOUND], np.eye(KINDS, dtype=np.float32)[labels[labels != SOUND]]
    targets /= np.sqrt(targets.mean(0))
    kernel = inputs.states @ inputs.states.T + (inputs.words @ inputs.words.T).toarray()
    kernel[np.diag_indices_from(kernel)] += decay
    dual = torch.linalg.solve(torch.tensor(kernel), torch.tensor(targets - targets.mean(0))).numpy()
    return Head(inputs.states.T @ dual, inputs.words.T @ dual, targets.mean(0))
