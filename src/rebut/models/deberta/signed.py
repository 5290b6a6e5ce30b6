"""A twin of a built graph with signed 8-bit weights, which x86 with VNNI multiplies nearly twice as fast.

It gives the same bits there, but wrong ones on older x86. So both are built, a cache can move between
machines, and a probe says which to load.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
import onnx

from rebut.models.deberta.graph import Graph, declare, save
from rebut.models.deberta.int8 import ZERO

_PROBE_WIDTH = 64


def write_twin(original: Path, twin: Path) -> None:
    """The twin shares all the original's constants but its 8-bit weights."""
    model = onnx.load(original, load_external_data=False).graph
    stored = {tensor.name: tensor for tensor in model.initializer}
    data = np.memmap(original.with_suffix(".weights"), np.uint8, "r")
    with twin.with_suffix(".weights").open("wb") as weights:
        graph = Graph(weights, (f"signed{number}" for number in range(len(stored))))
        for node in (each for each in model.node if each.op_type == "MatMulIntegerToFloat"):
            tensor = stored.pop(node.input[1])
            place = {entry.key: entry.value for entry in tensor.external_data}
            levels = data[int(place["offset"]) :][: int(place["length"])].reshape(tuple(tensor.dims))
            node.input[1] = graph.constant((levels ^ ZERO).view(np.int8))
            node.input[5] = graph.constant(np.array(0, np.int8))
    built = graph.finish(model.input, model.output)
    built.node.extend(model.node)
    built.initializer.extend(stored.values())
    save(built, twin)


def write_probe(path: Path) -> None:
    """A graph of the largest products there can be. It gives how far their sum is from the true one."""
    with path.with_suffix(".weights").open("wb") as weights:
        graph = Graph(weights)
        rows = graph.constant(np.full((4, _PROBE_WIDTH), 255, np.uint8))
        columns = graph.constant(np.full((_PROBE_WIDTH, 64), 127, np.int8))
        one = graph.constant(np.array(1, np.float32))
        sums = graph.op("MatMulIntegerToFloat", rows, columns, one, one)
        error = graph.op("Sub", sums, graph.constant(np.array(255 * 127 * _PROBE_WIDTH, np.float32)))
    save(graph.finish([], [declare(error, np.float32, [4, 64])]), path)
