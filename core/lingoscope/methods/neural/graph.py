"""A small builder of ONNX graphs whose weight matrices are 8-bit."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from lingoscope.arrays import Array, Floats

_RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "Gelu"}


def quantised(matrix: Floats) -> tuple[Array, Floats]:
    """An (inputs, outputs) matrix as int8, and the scale of each column.

    Processors without VNNI add neighbouring products in 16 bits, which saturates silently unless each
    pair of weights sums to at most 128. Keeping to that gives every processor the same integers.
    """
    pairs = np.abs(matrix[0::2] + matrix[1::2]).max(axis=0)
    scale = np.maximum(np.maximum(np.abs(matrix).max(axis=0), pairs), 1e-12) / 127
    return np.round(matrix / scale).astype(np.int8), scale.astype(np.float32)


class Graph:
    """Each method adds nodes and returns the name of their result.

    With `rows_apart`, each row of activations is rounded on its own scale, so hardly affects the others.
    """

    def __init__(self, *, rows_apart: bool = False) -> None:
        self._rows_apart = rows_apart
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        result = f"n{len(self._nodes)}"
        domain = "com.microsoft" if operator in _RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, names, [result], domain=domain, **attributes))
        return result

    def reshape(self, value: str, *shape: int) -> str:
        return self.node("Reshape", value, np.array(shape, np.int64))

    def slice(self, value: str, start: int, end: int, axis: int) -> str:
        return self.node("Slice", value, *np.array([[start], [end], [axis]], np.int64))

    def linear(self, value: str, weight: Floats, bias: Floats) -> str:
        """`value @ weight.T + bias`."""
        integers, scale = quantised(weight.T)
        if not self._rows_apart:
            return self.node("DynamicQuantizeMatMul", value, integers, scale, "", bias)
        peak = self.node("ReduceMax", self.node("Abs", value), axes=[-1])
        product = self.node("DynamicQuantizeMatMul", self.node("Div", value, peak), integers, scale)
        return self.node("Add", self.node("Mul", product, peak), bias)

    def serialised(self, inputs: Mapping[str, Sequence[str | int]], outputs: Mapping[str, str]) -> bytes:
        """The model's file, given each input's shape and each output's node."""
        named = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        model = helper.make_model(
            helper.make_graph(
                self._nodes + named,
                "lingoscope",
                [
                    helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
                    for name, shape in inputs.items()
                ],
                [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
                self._constants,
            ),
            ir_version=8,
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        )
        content: bytes = model.SerializeToString()
        return content

    def _constant(self, array: Array) -> str:
        stored = array.astype(np.float32) if array.dtype.kind == "f" else array
        self._constants.append(numpy_helper.from_array(stored, f"c{len(self._constants)}"))
        return self._constants[-1].name
