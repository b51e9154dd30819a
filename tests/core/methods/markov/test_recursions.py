import numpy as np
import pytest

from lingoscope.methods.markov import recursions


@pytest.mark.parametrize("frames", [1, 200])
def test_numpy_gives_what_hmmlearn_gives(frames):
    compiled, random = pytest.importorskip("hmmlearn._hmmc"), np.random.default_rng(0)
    model = random.dirichlet(np.ones(5)), random.dirichlet(np.ones(5), 5)
    densities = random.random((frames, 5)) ** 8
    scales = compiled.forward_scaling(*model, densities)[2]
    for name, data in (
        ("forward_scaling", [densities]),
        ("backward_scaling", [densities, scales]),
        ("viterbi", [np.log(densities)]),
    ):
        ours, theirs = (getattr(module, name)(*model, *data) for module in (recursions, compiled))
        for part, expected in zip(ours, theirs, strict=True):
            np.testing.assert_allclose(part, expected)
