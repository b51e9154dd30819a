"""Whisper's published weights as two ONNX graphs: the encoder, and the decoder's first step."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.features.log_mel import BANDS
from lingoscope.methods.neural.encoders import WHISPER_LANGUAGES, Encoder
from lingoscope.methods.neural.graph import Graph
from lingoscope.progress import Monitor

_START_TOKEN = 50258  # the language tokens follow it
_HEAD_WIDTH = 64
_LOG_PAIR = np.log(2)  # an averaged position stands for two, so the padding weighs half as much beside it

Padding = Mapping[str, Floats]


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


def encoder_graph(weights: Weights, encoder: Encoder, padding: Padding, monitor: Monitor) -> bytes:
    """From `mel` (a multiple of four frames) to `frames`: the pooled layers, then any final states.

    Whisper's padding to 30 s is replaced by the fixed keys and values in `padding`. After the first
    layers, neighbouring positions are averaged in pairs, which halves the cost of the rest.
    """
    graph, weights = Graph(), weights / "encoder"
    state = _convolved(graph, weights, encoder.width)
    count = graph.node("Shape", state, end=1)
    positions = graph.node("Slice", (weights / "embed_positions").weight, np.zeros(1, np.int64), count)
    state, outputs = graph.node("Add", state, positions), []
    for number in range(encoder.layers):
        monitor.report(number / encoder.layers, "Preparing the encoder")
        if number == encoder.full_rate_layers:
            state = graph.node("ReduceMean", graph.reshape(state, -1, 2, encoder.width), axes=[1], keepdims=0)
        if number in encoder.pooled_layers:
            outputs.append(graph.node("LayerNormalization", state, np.ones(encoder.width)))
        layer = weights / f"layers.{number}"
        keys, values, log_weights = (padding[f"{name}{number}"] for name in ("keys", "values", "log_weights"))
        log_weights = log_weights - _LOG_PAIR * (number >= encoder.full_rate_layers)
        state = _feed_forward(graph, _self_attention(graph, state, layer, keys, values, log_weights), layer)
    if encoder.layers in encoder.pooled_layers:
        outputs.append(graph.node("LayerNormalization", state, np.ones(encoder.width)))
    if encoder.decoder:
        outputs.append(_normalised(graph, state, weights / "layer_norm"))
    frames = graph.node("Concat", *outputs, axis=1)
    return graph.serialised({"mel": ["mel_frames", BANDS]}, {"frames": frames})


def _convolved(graph: Graph, weights: Weights, width: int) -> str:
    """(frames / 2, width). The second convolution is a matrix product, which is quicker in 8 bits."""
    first, second = weights / "conv1", weights / "conv2"
    signal = graph.node("Transpose", graph.reshape("mel", 1, -1, BANDS), perm=[0, 2, 1])
    signal = graph.node("Gelu", graph.node("Conv", signal, first.weight, first.bias, pads=[1, 1]))
    pairs = graph.reshape(graph.node("Transpose", signal, perm=[0, 2, 1]), -1, 2 * width)
    odd = graph.slice(graph.slice(pairs, width, 2 * width, axis=1), 0, -1, axis=0)
    before = graph.node("Concat", np.zeros((1, width)), odd, axis=0)
    kernel = second.weight.transpose(0, 2, 1).reshape(width, -1)
    return graph.node("Gelu", graph.linear(graph.node("Concat", before, pairs, axis=1), kernel, second.bias))


def _self_attention(
    graph: Graph, state: str, layer: Weights, keys: Floats, values: Floats, log_weights: Floats
) -> str:
    """Attention over the speech and the padding's `keys` and `values` (heads, count, head width)."""
    heads, attention = len(keys), layer / "self_attn"
    query, key, value = (attention / name for name in ("q_proj", "k_proj", "v_proj"))
    scale = _HEAD_WIDTH**-0.5
    projected = graph.linear(
        _normalised(graph, state, layer / "self_attn_layer_norm"),
        np.vstack([query.weight * scale, key.weight, value.weight]),
        np.r_[query.bias * scale, 0 * value.bias, value.bias],
    )
    by_head = graph.node("Transpose", graph.reshape(projected, -1, 3 * heads, _HEAD_WIDTH), perm=[1, 0, 2])
    queries, own_keys, own_values = (
        graph.slice(by_head, n * heads, (n + 1) * heads, axis=0) for n in range(3)
    )
    all_keys = graph.node("Transpose", graph.node("Concat", keys, own_keys, axis=1), perm=[0, 2, 1])
    pads = graph.node("Concat", np.zeros(5, np.int64), graph.node("Shape", state, end=1), axis=0)
    scores = graph.node(
        "Add", graph.node("MatMul", queries, all_keys), graph.node("Pad", log_weights[:, None], pads)
    )
    mixed = graph.node(
        "MatMul", graph.node("Softmax", scores), graph.node("Concat", values, own_values, axis=1)
    )
    joined = graph.reshape(graph.node("Transpose", mixed, perm=[1, 0, 2]), -1, heads * _HEAD_WIDTH)
    return graph.node("Add", state, _linear(graph, joined, attention / "out_proj"))


def decoder_graph(weights: Weights, encoder: Encoder, padding: Padding, monitor: Monitor) -> bytes:
    """The step after the start token, once for each row of `log_weights` (windows, states).

    With a single token, self-attention is one matrix. Cross-attention's key and value matrices are
    applied to the query and the result, which spares projecting every one of the encoder's states.
    """
    graph, weights = Graph(rows_apart=True), weights / "decoder"
    width, heads = encoder.width, encoder.width // _HEAD_WIDTH
    tokens = (
        (weights / "embed_tokens").weight[_START_TOKEN : _START_TOKEN + 1 + len(WHISPER_LANGUAGES)].copy()
    )
    windows = graph.node(
        "Concat", graph.node("Shape", "log_weights", end=1), np.array([width], np.int64), axis=0
    )
    state = graph.node("Expand", tokens[0] + (weights / "embed_positions").weight[0], windows)
    states = graph.node("Concat", padding["states"], "states", axis=0)
    pads = graph.node("Concat", np.zeros(1, np.int64), graph.node("Shape", "states", end=1), axis=0)
    before = np.array([0, len(padding["states"]), 0, 0], np.int64)
    log_weights = graph.node(
        "Add",
        graph.node("Pad", "log_weights", before),
        graph.node("Pad", padding["log_weights"] - _LOG_PAIR, pads),
    )
    keys = graph.node("Transpose", states)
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
        by_head = graph.node("Transpose", graph.reshape(query, -1, heads, _HEAD_WIDTH), perm=[1, 0, 2])
        probes = graph.node("MatMul", by_head, key_weight)
        scores = graph.node("Add", graph.node("MatMul", probes, keys), log_weights)
        pooled = graph.node("MatMul", graph.node("Softmax", scores), states)
        mixed = graph.node("Transpose", graph.node("MatMul", pooled, value_weight), perm=[1, 0, 2])
        attended = graph.node("Add", graph.reshape(mixed, -1, width), (cross / "v_proj").bias)
        state = graph.node("Add", state, _linear(graph, attended, cross / "out_proj"))
        state = _feed_forward(graph, state, layer)
    state = _normalised(graph, state, weights / "layer_norm")
    inputs: dict[str, list[str | int]] = {"states": ["count", width], "log_weights": ["windows", "count"]}
    return graph.serialised(inputs, {"summary": state, "logits": graph.node("MatMul", state, tokens[1:].T)})


def _linear(graph: Graph, value: str, layer: Weights) -> str:
    return graph.linear(value, layer.weight, layer.bias)


def _normalised(graph: Graph, value: str, layer: Weights) -> str:
    return graph.node("LayerNormalization", value, layer.weight, layer.bias)


def _feed_forward(graph: Graph, state: str, layer: Weights) -> str:
    hidden = _linear(graph, _normalised(graph, state, layer / "final_layer_norm"), layer / "fc1")
    return graph.node("Add", state, _linear(graph, graph.node("Gelu", hidden), layer / "fc2"))
