"""Remake the shipped speech detector from `silero_vad_16k_sequence.onnx` in the silero-vad 6.3 wheel.

    python recipes/speech_detector.py silero_vad_16k_sequence.onnx

The weights and outputs stay the same. The original convolves each frame's four time steps separately;
written as one matrix product per layer over all frames, the network runs about twice as fast.
"""

import sys

import numpy as np
import onnx
from onnx import numpy_helper, parser

from lingoscope_resources import RESOURCES

GRAPH = """
<ir_version: 8, opset_import: ["": 16]>
detector (float[frames, 4, 256] windows) => (float[frames] speech) {
    real = MatMul(windows, cosines)
    imaginary = MatMul(windows, sines)
    real2 = Mul(real, real)
    imaginary2 = Mul(imaginary, imaginary)
    power = Add(real2, imaginary2)
    magnitude = Sqrt(power)
    x0 = Flatten(magnitude)
    LAYERS
    one = Constant<value = int64[1] {1}>()
    sequence = Unsqueeze(x4, one)
    states = LSTM<hidden_size = 128>(sequence, lstm_input, lstm_state, lstm_bias)
    flat = Flatten(states)
    active = Relu(flat)
    logit = Gemm<transB = 1>(active, output_weight, output_bias)
    probability = Sigmoid(logit)
    speech = Squeeze(probability, one)
}
"""


def dense(kernel: np.ndarray, steps: int, stride: int) -> np.ndarray:
    """A convolution (out, in, 3) with padding 1 over `steps` steps, as a matrix on (step, channel)."""
    centres = range(0, steps, stride)
    matrix = np.zeros((steps, kernel.shape[1], len(centres), kernel.shape[0]), np.float32)
    for out, centre in enumerate(centres):
        for step in range(max(centre - 1, 0), min(centre + 2, steps)):
            matrix[step, :, out] = kernel[:, :, step - centre + 1].T
    return matrix.reshape(steps * kernel.shape[1], -1)


def main() -> None:
    old = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(sys.argv[1]).graph.initializer}
    cosines, sines = np.split(old["stft.forward_basis_buffer"][:, 0].T, 2, axis=1)
    new = {
        "cosines": cosines,
        "sines": sines,
        "lstm_input": old["onnx::LSTM_209"],
        "lstm_state": old["onnx::LSTM_210"],
        "lstm_bias": old["onnx::LSTM_211"],
        "output_weight": old["output.weight"][:, :, 0],
        "output_bias": old["output.bias"],
    }
    layers = []
    for n, (steps, stride) in enumerate([(4, 1), (4, 2), (2, 2), (1, 1)]):
        new[f"w{n}"] = dense(old[f"encoder.{n}.weight"], steps, stride)
        new[f"b{n}"] = np.tile(old[f"encoder.{n}.bias"], len(range(0, steps, stride)))
        layers.append(f"y{n} = Gemm(x{n}, w{n}, b{n})\nx{n + 1} = Relu(y{n})")
    model = parser.parse_model(GRAPH.replace("LAYERS", "\n".join(layers)))
    model.graph.initializer.extend(
        numpy_helper.from_array(np.ascontiguousarray(v), k) for k, v in new.items()
    )
    onnx.save(model, RESOURCES / "speech_detector" / "silero.onnx")


if __name__ == "__main__":
    main()
