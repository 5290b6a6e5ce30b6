"""Writing an ONNX graph whose weights go to disk as they are added."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

_RUNTIME_OPERATORS = {"BiasGelu", "FusedMatMul", "MatMulIntegerToFloat"}
_INLINE_BYTES = 1024
_ALIGNMENT = 4096


def declare(name: str, dtype: type, shape: Sequence[int | str | None]) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)


class Graph:
    """Nodes and constants. Values are known by their names."""

    def __init__(self, weights: BinaryIO, names: Iterator[str] | None = None) -> None:
        self._weights = weights
        self._names = names or (f"v{number}" for number in itertools.count())
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._small: dict[tuple[str, tuple[int, ...], bytes], str] = {}

    def body(self) -> Graph:
        """A graph to nest in this one, whose values it can read."""
        return Graph(self._weights, self._names)

    def name(self) -> str:
        return next(self._names)

    def op(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = self.name()
        domain = "com.microsoft" if operator in _RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def constant(self, array: NDArray[Any]) -> str:
        if array.nbytes > _INLINE_BYTES:
            return self._external(array)
        key = (array.dtype.str, array.shape, array.tobytes())
        if key not in self._small:
            self._small[key] = self.name()
            self._constants.append(numpy_helper.from_array(array, self._small[key]))
        return self._small[key]

    def _external(self, array: NDArray[Any]) -> str:
        self._weights.write(bytes(-self._weights.tell() % _ALIGNMENT))
        tensor = onnx.TensorProto(
            name=self.name(),
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=onnx.TensorProto.EXTERNAL,
        )
        place = {"location": Path(self._weights.name).name, "offset": self._weights.tell()}
        for key, value in {**place, "length": array.nbytes}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._weights.write(array.tobytes())
        self._constants.append(tensor)
        return tensor.name

    def finish(
        self, inputs: Sequence[onnx.ValueInfoProto], outputs: Sequence[onnx.ValueInfoProto]
    ) -> onnx.GraphProto:
        return helper.make_graph(self._nodes, self.name(), inputs, outputs, self._constants)


def save(graph: onnx.GraphProto, path: Path) -> None:
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    path.write_bytes(helper.make_model(graph, ir_version=8, opset_imports=opsets).SerializeToString())
