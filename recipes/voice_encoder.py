"""Remake the shipped voice encoder from `pretrained.pt` in the Resemblyzer 0.1.4 wheel. It needs PyTorch.

    python recipes/voice_encoder.py pretrained.pt

The upper two of its three LSTM layers get integer weights, which makes it 1.6 times as fast. The first
takes mel power, whose range is too wide for that. Run `recipes.speaker_clustering` afterwards.
"""

import sys

import numpy as np
import onnx
import soundfile
import torch
from onnx import numpy_helper, parser

from lingoscope.diarization.embeddings import BANDS, CELL_STEPS, ENCODER_FILE, WINDOW_CELLS, encoder
from lingoscope.features.log_mel import mel_power
from lingoscope_resources import RESOURCES

WIDTH, STEPS = 256, WINDOW_CELLS * CELL_STEPS
LARGEST_WEIGHT = 63  # seven bits, because processors without VNNI overflow on eight
GRAPH = f"""
<ir_version: 8, opset_import: ["": 16, "com.microsoft": 1]>
voices (float[{STEPS}, n, {BANDS}] mel)
    => (float[c, n, d] cells, float[c, n, s] states, float[n, d] windows) {{
    y0 = LSTM<hidden_size = {WIDTH}>(mel, w0, r0, b0)
    x1 = Squeeze(y0, one)
    y1 = com.microsoft.DynamicQuantizeLSTM<hidden_size = {WIDTH}>(
        x1, w1, r1, b1, , , , , ws1, zero, rs1, zero)
    x2 = Squeeze(y1, one)
    y2 = com.microsoft.DynamicQuantizeLSTM<hidden_size = {WIDTH}>(
        x2, w2, r2, b2, , , , , ws2, zero, rs2, zero)
    by_cell0 = Reshape(y0, cell_shape)
    by_cell1 = Reshape(y1, cell_shape)
    by_cell2 = Reshape(y2, cell_shape)
    mean0 = ReduceMean<axes = [1], keepdims = 0>(by_cell0)
    mean1 = ReduceMean<axes = [1], keepdims = 0>(by_cell1)
    cells_state = ReduceMean<axes = [1], keepdims = 0>(by_cell2)
    states = Concat<axis = 2>(mean0, mean1)
    x3 = Squeeze(y2, one)
    windows_state = Gather(x3, last)
    HEADS
}}
"""
HEAD = """
    {0}_product = MatMul({0}_state, linear)
    {0}_sum = Add({0}_product, bias)
    {0}_active = Relu({0}_sum)
    {0} = LpNormalization({0}_active)
"""


def gates(weights: torch.Tensor) -> np.ndarray:
    """From PyTorch's order of gates to ONNX's."""
    entry, forget, cell, output = np.split(weights.numpy(), 4)
    return np.concatenate([entry, output, forget, cell])


def main() -> None:
    old = torch.load(sys.argv[1], map_location="cpu", weights_only=True)["model_state"]
    new = {
        "linear": old["linear.weight"].numpy().T,
        "bias": old["linear.bias"].numpy(),
        "one": np.array([1]),
        "last": np.array(STEPS - 1),
        "cell_shape": np.array([WINDOW_CELLS, CELL_STEPS, -1, WIDTH]),
        "zero": np.zeros((1, 4 * WIDTH), np.int8),
    }
    for layer in range(3):
        new[f"b{layer}"] = np.hstack([gates(old[f"lstm.bias_{part}_l{layer}"]) for part in ("ih", "hh")])[
            None
        ]
        for name, part in (("w", "ih"), ("r", "hh")):
            weights = gates(old[f"lstm.weight_{part}_l{layer}"])
            if layer:
                scales = new[f"{name}s{layer}"] = np.abs(weights).max(axis=1)[None] / LARGEST_WEIGHT
                weights = np.round(weights.T / scales).astype(np.int8)
            new[f"{name}{layer}"] = weights[None]
    model = parser.parse_model(GRAPH.replace("HEADS", HEAD.format("cells") + HEAD.format("windows")))
    model.graph.initializer.extend(numpy_helper.from_array(v.copy(), k) for k, v in new.items())
    onnx.save(model, ENCODER_FILE)
    print(f"Lowest cosine to PyTorch's embeddings: {agreement(old):.4f}")


def agreement(weights: dict[str, torch.Tensor]) -> float:
    mel = mel_power(soundfile.read(RESOURCES / "samples" / "french.flac")[0] / 2, BANDS)
    windows = np.stack([mel[first : first + STEPS] for first in range(0, len(mel) - STEPS, 40)], axis=1)
    network = torch.nn.ModuleDict(
        {"lstm": torch.nn.LSTM(BANDS, WIDTH, 3), "linear": torch.nn.Linear(WIDTH, WIDTH)}
    )
    network.load_state_dict(weights, strict=False)
    theirs = network["linear"](network["lstm"](torch.from_numpy(windows))[0][-1]).relu()
    ours = torch.from_numpy(encoder().run(["windows"], {"mel": windows})[0])
    return torch.cosine_similarity(ours, theirs).min().item()


if __name__ == "__main__":
    main()
