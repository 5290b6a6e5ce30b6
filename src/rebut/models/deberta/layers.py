"""DeBERTa's layers as ONNX nodes (He et al., 2021).

The sequences of a batch lie end to end in one [tokens, width] matrix, with no padding. Linear layers
take them all at once; attention loops over them.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from rebut.models.deberta import int8
from rebut.models.deberta.checkpoint import Checkpoint
from rebut.models.deberta.graph import Graph, declare
from rebut.models.runtime import Floats

STATE_BLOCK = 32
FEED_FORWARD_BLOCK = 64  # its inputs have the largest outliers


@dataclass(frozen=True)
class Shape:
    width: int
    heads: int
    window: int
    buckets: int
    epsilon: float

    @property
    def head_width(self) -> int:
        return self.width // self.heads


def position_table(shape: Shape) -> NDArray[np.int32]:
    """The row of the relative embeddings for each query and key: exact when near, logarithmic when far."""
    places = np.arange(shape.window)
    offset = places[:, None] - places[None, :]
    near = shape.buckets // 2
    distance = np.maximum(np.abs(offset), near)
    far = np.ceil(np.log(distance / near) / np.log((shape.window - 1) / near) * (near - 1)) + near
    bucket = np.where(np.abs(offset) <= near, offset, np.sign(offset) * far)
    return np.asarray(np.clip(bucket + shape.buckets, 0, 2 * shape.buckets - 1), np.int32)


class Layers:
    """Adds layers to a graph that has the inputs `starts` and `ends`: the rows of each sequence."""

    def __init__(self, graph: Graph, checkpoint: Checkpoint, shape: Shape) -> None:
        self._graph, self._checkpoint, self._shape = graph, checkpoint, shape
        self._table = graph.constant(position_table(shape))
        self._count = graph.op("Size", "starts")
        rows = checkpoint.stored("deberta.encoder.rel_embeddings.weight").astype(np.float64)
        gain, bias = checkpoint.affine("deberta.encoder.LayerNorm")
        spread = np.sqrt(rows.var(axis=1, keepdims=True) + shape.epsilon)
        self._relative = (rows - rows.mean(axis=1, keepdims=True)) / spread * gain + bias

    def embed(self, rows: str) -> str:
        gain, bias = map(self._graph.constant, self._checkpoint.affine("deberta.embeddings.LayerNorm"))
        return self._graph.op("LayerNormalization", rows, gain, bias, epsilon=self._shape.epsilon)

    def layer(self, index: int, states: str, *, first_tokens_only: bool) -> str:
        graph, name = self._graph, f"deberta.encoder.layer.{index}"
        attended = self._attention(f"{name}.attention.self", states)
        if first_tokens_only:
            attended, states = graph.op("Gather", attended, "starts"), graph.op("Gather", states, "starts")
        states = self._output(f"{name}.attention.output", attended, states, STATE_BLOCK)
        weight, bias = self._checkpoint.affine(f"{name}.intermediate.dense")
        inner = int8.product(graph, states, weight, block=STATE_BLOCK)
        inner = graph.op("BiasGelu", inner, graph.constant(bias))
        return self._output(f"{name}.output", inner, states, FEED_FORWARD_BLOCK)

    def _output(self, name: str, rows: str, residual: str, block: int) -> str:
        graph = self._graph
        weight, bias = self._checkpoint.affine(f"{name}.dense")
        rows = graph.op("Add", int8.product(graph, rows, weight, block=block), graph.constant(bias))
        gain, shift = map(graph.constant, self._checkpoint.affine(f"{name}.LayerNorm"))
        rows = graph.op("Add", rows, residual)
        return graph.op("LayerNormalization", rows, gain, shift, epsilon=self._shape.epsilon)

    def _attention(self, name: str, states: str) -> str:
        graph, shape = self._graph, self._shape
        query, key, value = (self._checkpoint.affine(f"{name}.{n}_proj") for n in ("query", "key", "value"))
        scale = np.float32((3 * shape.head_width) ** -0.5)  # all three terms of a score have one query
        query = (query[0] * scale, query[1] * scale)
        weight, bias = (np.concatenate(three) for three in zip(query, key, value, strict=True))
        projected = graph.op(
            "Add", int8.product(graph, states, weight, block=STATE_BLOCK), graph.constant(bias)
        )
        projected = graph.op("Reshape", projected, graph.integers(-1, 3 * shape.heads, shape.head_width))
        return self._each_sequence(projected, self._positions(*query), self._positions(*key))

    def _positions(self, weight: Floats, bias: Floats) -> str:
        """The projected relative embeddings, [heads, positions, head width]. No input changes them."""
        projected = (self._relative @ weight.T + bias).astype(np.float32)
        return self._graph.constant(
            projected.reshape(len(projected), self._shape.heads, -1).transpose(1, 0, 2)
        )

    def _each_sequence(self, projected: str, position_queries: str, position_keys: str) -> str:
        graph, body, width = self._graph, self._graph.body(), self._shape.width
        turn, going, done = body.name(), body.name(), body.name()
        index = body.op("Reshape", turn, body.integers(1))
        start, end = body.op("Gather", "starts", index), body.op("Gather", "ends", index)
        sequence = body.op("Slice", projected, start, end, body.integers(0))
        attended = self._attend(body, sequence, body.op("Sub", end, start), position_queries, position_keys)
        loop = body.finish(
            [declare(turn, np.int64, []), declare(going, bool, []), declare(done, np.float32, [None, width])],
            [
                declare(body.op("Identity", going), bool, []),
                declare(body.op("Concat", done, attended, axis=0), np.float32, [None, width]),
            ],
        )
        nothing = graph.constant(np.zeros((0, width), np.float32))
        return graph.op("Loop", self._count, graph.constant(np.array(True)), nothing, body=loop)

    def _attend(
        self, body: Graph, sequence: str, length: str, position_queries: str, position_keys: str
    ) -> str:
        """Disentangled attention: content to content, content to position and position to content."""
        op, integers, heads = body.op, body.integers, self._shape.heads
        by_head = op("Transpose", sequence, perm=[1, 0, 2])
        query, key, value = (
            op("Slice", by_head, integers(n * heads), integers((n + 1) * heads), integers(0))
            for n in range(3)
        )
        first, stop, picks = self._reach(body, length)
        position_queries = op("Slice", position_queries, first, stop, integers(1))
        position_keys = op("Slice", position_keys, first, stop, integers(1))
        to_position = op("GatherElements", op("FusedMatMul", query, position_keys, transB=1), picks, axis=2)
        to_content = op("GatherElements", op("FusedMatMul", position_queries, key, transB=1), picks, axis=1)
        scores = op("Add", op("Add", op("FusedMatMul", query, key, transB=1), to_position), to_content)
        mixed = op("MatMul", op("Softmax", scores, axis=2), value)
        return op("Reshape", op("Transpose", mixed, perm=[1, 0, 2]), integers(-1, self._shape.width))

    def _reach(self, body: Graph, length: str) -> tuple[str, str, str]:
        """The range of relative positions that `length` tokens use, and each query and key's place in it."""
        op, integers = body.op, body.integers
        table = op("Slice", self._table, integers(0, 0), op("Concat", length, length, axis=0), integers(0, 1))
        lowest, highest = op("ReduceMin", table), op("ReduceMax", table)
        first, last = (
            op("Cast", op("Reshape", end, integers(1)), to=TensorProto.INT64) for end in (lowest, highest)
        )
        picks = op("Expand", op("Sub", table, lowest), integers(self._shape.heads, 1, 1))
        return first, op("Add", last, integers(1)), picks
