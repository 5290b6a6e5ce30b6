"""A linear layer in 8 bits that keeps the answers of the 32-bit one.

- Each token has its own scale, so its result does not depend on the rest of the batch.
- A few of DeBERTa's activations are far larger than the rest, and would use up the 8 bits. Rotating
  activations and weights by one orthogonal matrix spreads them out and leaves the product unchanged
  (Ashkboos et al., 2024, "QuaRot").
- Both sides are unsigned: x86 without VNNI sums unsigned-by-signed products in 16 bits, which saturate.
"""

from __future__ import annotations

import numpy as np

from rebut.models.deberta.graph import Graph
from rebut.models.runtime import Floats

ZERO = 128
TINY = np.float32(1e-12)  # keeps the scale of an all-zero row above zero


def hadamard(size: int) -> Floats:
    """An orthogonal matrix whose entries are all of one magnitude. `size` is a power of two."""
    matrix = np.ones((1, 1))
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    # Without mixed signs, the mean of the inputs would pile up in the first output.
    signs = np.where(np.sin(np.arange(1, size + 1) ** 2) > 0, 1, -1)
    return np.asarray(signs[:, None] * matrix / np.sqrt(size), np.float32)


def product(graph: Graph, rows: str, weight: Floats, *, block: int) -> str:
    """`rows @ weight.T`, rotating each `block` of inputs."""
    rotation = hadamard(block)
    blocks = graph.op("Reshape", rows, graph.integers(-1, block))
    rotated = graph.op("MatMul", blocks, graph.constant(rotation))
    rows = graph.op("Reshape", rotated, graph.integers(-1, weight.shape[1]))
    # In 64 bits, so that the CPU's order of summing cannot tip the rounding of a weight.
    turned = (weight.astype(np.float64).reshape(-1, block) @ rotation).reshape(weight.shape)
    scales = np.abs(turned).max(axis=1, keepdims=True) / 127 + TINY
    levels = (np.rint(turned / scales) + ZERO).astype(np.uint8)
    row_levels, row_scales = _quantize(graph, rows)
    zero = graph.constant(np.array(ZERO, np.uint8))
    columns, column_scales = graph.constant(levels.T), graph.constant(scales.ravel().astype(np.float32))
    return graph.op("MatMulIntegerToFloat", row_levels, columns, row_scales, column_scales, zero, zero)


def _quantize(graph: Graph, rows: str) -> tuple[str, str]:
    peaks = graph.op("ReduceMax", graph.op("Abs", rows), axes=[1])
    scales = graph.op("Div", peaks, graph.constant(np.array(127, np.float32)))
    scales = graph.op("Add", scales, graph.constant(np.array(TINY)))
    one, zero = graph.constant(np.array(1, np.float32)), graph.constant(np.array(ZERO, np.uint8))
    return graph.op("QuantizeLinear", graph.op("Div", rows, scales), one, zero), scales
