"""Whisper's published weights as two ONNX graphs: the encoder, and the decoder's first step."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from onnx import TensorProto

from lingoscope.arrays import Floats
from lingoscope.features.log_mel import BANDS
from lingoscope.methods.neural.encoders import WHISPER_LANGUAGES, Encoder
from lingoscope.methods.neural.graph import Graph
from lingoscope.progress import Monitor

_START_TOKEN = 50258  # the language tokens follow it
_HEAD_WIDTH = 64
_FLOAT, _INDEX = TensorProto.FLOAT, TensorProto.INT64


@dataclass(frozen=True)
class Weights:
    """The tensors under one prefix of a checkpoint."""

    read: Callable[[str], Floats]
    prefix: str = "model"

    def __truediv__(self, name: str) -> "Weights":
        return Weights(self.read, f"{self.prefix}.{name}")

    @property
    def weight(self) -> Floats:
        return self.read(f"{self.prefix}.weight")

    @property
    def bias(self) -> Floats:
        return self.read(f"{self.prefix}.bias")


def encoder_graph(weights: Weights, encoder: Encoder, monitor: Monitor) -> bytes:
    """Encodes any choice of `frames` of the convolutions' output, placed at `positions`.

    `log_weights` is added to every attention score, so that one position can stand for many.
    """
    graph, weights = Graph(), weights / "encoder"
    signal = graph.node("Transpose", graph.reshape("mel", 1, -1, BANDS), perm=[0, 2, 1])
    for stride, layer in ((1, weights / "conv1"), (2, weights / "conv2")):
        convolved = graph.node("Conv", signal, layer.weight, layer.bias, pads=[1, 1], strides=[stride])
        signal = graph.node("Gelu", convolved)
    state = graph.node(
        "Add",
        graph.node("Gather", graph.node("Transpose", signal, perm=[0, 2, 1]), "frames", axis=1),
        graph.node("Gather", (weights / "embed_positions").weight, "positions"),
    )
    count = graph.node("Shape", "log_weights")
    square = graph.node("Concat", np.ones(2, np.int64), count, count, axis=0)
    attention_bias = graph.node("Expand", "log_weights", square)
    outputs = {}
    for number in range(encoder.layers):
        monitor.report(number / encoder.layers, "Preparing the encoder")
        outputs[f"layer{number}"] = state
        layer = weights / f"layers.{number}"
        attention, normal = layer / "self_attn", _normalised(graph, state, layer / "self_attn_layer_norm")
        attended = graph.node(
            "MultiHeadAttention",
            _linear(graph, normal, attention / "q_proj"),
            graph.linear(normal, (attention / "k_proj").weight, np.zeros(encoder.width)),
            _linear(graph, normal, attention / "v_proj"),
            "",
            "",
            attention_bias,
            num_heads=encoder.width // _HEAD_WIDTH,
        )
        state = graph.node("Add", state, _linear(graph, attended, attention / "out_proj"))
        state = _feed_forward(graph, state, layer)
    outputs["states"] = _normalised(graph, state, weights / "layer_norm")
    inputs = {
        "mel": (_FLOAT, ["mel_frames", BANDS]),
        "frames": (_INDEX, ["count"]),
        "positions": (_INDEX, ["count"]),
        "log_weights": (_FLOAT, ["count"]),
    }
    return graph.serialised(inputs, outputs)


def decoder_graph(weights: Weights, encoder: Encoder, monitor: Monitor) -> bytes:
    """The step after the start token, once for each row of `log_weights` (windows, 1, states).

    With a single token, self-attention is one matrix. Cross-attention's key and value matrices are
    applied to the query and the result, which spares projecting every one of the encoder's states.
    """
    graph, weights = Graph(), weights / "decoder"
    width, heads = encoder.width, encoder.width // _HEAD_WIDTH
    tokens = (
        (weights / "embed_tokens").weight[_START_TOKEN : _START_TOKEN + 1 + len(WHISPER_LANGUAGES)].copy()
    )
    windows = graph.node(
        "Concat", graph.node("Shape", "log_weights", end=1), np.array([width], np.int64), axis=0
    )
    state = graph.node("Expand", tokens[0] + (weights / "embed_positions").weight[0], windows)
    keys = graph.node("Transpose", "states")
    outputs = {}
    for number in range(encoder.layers):
        monitor.report(number / encoder.layers, "Preparing the encoder")
        layer = weights / f"layers.{number}"
        value, out = layer / "self_attn.v_proj", layer / "self_attn.out_proj"
        normal = _normalised(graph, state, layer / "self_attn_layer_norm")
        state = graph.node(
            "Add", state, graph.linear(normal, out.weight @ value.weight, out.weight @ value.bias + out.bias)
        )

        cross = layer / "encoder_attn"
        query = _linear(graph, _normalised(graph, state, layer / "encoder_attn_layer_norm"), cross / "q_proj")
        key_weight = (cross / "k_proj").weight.reshape(heads, _HEAD_WIDTH, width) / np.sqrt(_HEAD_WIDTH)
        value_weight = (cross / "v_proj").weight.reshape(heads, _HEAD_WIDTH, width).transpose(0, 2, 1)
        probes = _by_head(graph, graph.reshape(query, -1, heads, _HEAD_WIDTH), key_weight)
        scores = graph.node("Add", graph.node("MatMul", probes, keys), "log_weights")
        pooled = graph.node("MatMul", graph.node("Softmax", scores), "states")
        attended = graph.node(
            "Add", graph.reshape(_by_head(graph, pooled, value_weight), -1, width), (cross / "v_proj").bias
        )
        outputs[f"cross{number}"] = attended
        state = graph.node("Add", state, _linear(graph, attended, cross / "out_proj"))
        state = _feed_forward(graph, state, layer)
    state = _normalised(graph, state, weights / "layer_norm")
    inputs = {"states": (_FLOAT, ["count", width]), "log_weights": (_FLOAT, ["windows", 1, "count"])}
    return graph.serialised(
        inputs, outputs | {"summary": state, "logits": graph.node("MatMul", state, tokens[1:].T)}
    )


def _by_head(graph: Graph, value: str, weight: Floats) -> str:
    """(windows, heads, a) times (heads, a, b)."""
    product = graph.node("MatMul", graph.node("Transpose", value, perm=[1, 0, 2]), weight)
    return graph.node("Transpose", product, perm=[1, 0, 2])


def _linear(graph: Graph, value: str, layer: Weights) -> str:
    return graph.linear(value, layer.weight, layer.bias)


def _normalised(graph: Graph, value: str, layer: Weights) -> str:
    return graph.node("LayerNormalization", value, layer.weight, layer.bias)


def _feed_forward(graph: Graph, state: str, layer: Weights) -> str:
    hidden = _linear(graph, _normalised(graph, state, layer / "final_layer_norm"), layer / "fc1")
    return graph.node("Add", state, _linear(graph, graph.node("Gelu", hidden), layer / "fc2"))
