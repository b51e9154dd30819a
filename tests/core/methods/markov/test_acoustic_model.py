import numpy as np
import pytest

from benchmarks.stock_hmm import source_of, stock_hmm, stock_mixture
from lingoscope.audio.source import resample
from lingoscope.features import dynamics
from lingoscope.features.mel_cepstra import mel_cepstra
from lingoscope.methods.markov import fitting
from lingoscope.methods.markov.acoustic_model import BLOCK_FRAMES, AcousticModelBank, Topology
from lingoscope.methods.markov.gaussians import VARIANCE_FLOOR
from lingoscope.progress import Monitor
from tests import sounds

SHAPES = [Topology(4, full, hmm) for full in (True, False) for hmm in (True, False)]


def frames_of(*names):
    samples = resample(np.concatenate([sounds.speech(name) for name in names]), sounds.RATE, 8000)
    frames = dynamics.filtered(mel_cepstra(samples)[:, 1:], dynamics.regression())
    return (frames - frames.mean(axis=0)) / frames.std(axis=0)


@pytest.fixture(scope="module")
def frames():
    return frames_of("english", "spanish")


def trained(frames, shape, iterations=3, seed=0, on_iteration=None):
    start = fitting.initial_model([frames], shape, seed)
    return fitting.baum_welch(start, [frames], iterations, Monitor(), on_iteration)


@pytest.mark.parametrize("full", [True, False])
def test_log_likelihoods_and_paths_are_hmmlearns(frames, full):
    pytest.importorskip("hmmlearn")
    acoustic_models = [trained(frames, Topology(10, full, True), seed=seed) for seed in (0, 1)]
    scored = frames_of("french", "russian")
    assert len(scored) > BLOCK_FRAMES
    ours = AcousticModelBank(acoustic_models).log_likelihoods(scored).sum(axis=0)
    np.testing.assert_allclose(
        ours, [stock_hmm(acoustic).score(scored) for acoustic in acoustic_models], rtol=1e-6
    )
    assert (
        np.mean(acoustic_models[0].best_states(scored) == stock_hmm(acoustic_models[0]).predict(scored))
        > 0.999
    )


@pytest.mark.parametrize("full", [True, False])
def test_a_round_of_baum_welch_is_hmmlearns(frames, full):
    pytest.importorskip("hmmlearn")
    start = fitting.initial_model([frames], Topology(4, full, True), 0)
    ours, stock = fitting.baum_welch(start, [frames], 1, Monitor()), stock_hmm(start).fit(frames)
    # Ours counts one frame of the start besides, and raises the variances a little.
    np.testing.assert_allclose(ours.gaussians.means, stock.means_, atol=5e-3)
    np.testing.assert_allclose(ours.transitions, stock.transmat_, atol=2e-3)
    np.testing.assert_allclose(stock_hmm(ours).covars_, stock.covars_, atol=1e-2)


@pytest.mark.filterwarnings("ignore:Best performing initialization did not converge")
@pytest.mark.parametrize("full", [True, False])
def test_mixtures_train_and_score_as_in_scikit_learn(frames, full):
    start = fitting.initial_model([frames], Topology(4, full, False), 0)
    stock = stock_mixture(start).fit(frames.astype(float))
    ours = fitting.baum_welch(start, [frames], 1, Monitor())
    np.testing.assert_allclose(ours.gaussians.means, stock.means_, atol=5e-3)
    scores = AcousticModelBank([source_of(stock)]).log_likelihoods(frames)[:, 0]
    np.testing.assert_allclose(scores, stock.score_samples(frames), rtol=1e-4)


@pytest.mark.parametrize("shape", SHAPES)
def test_training_never_lowers_the_likelihood(frames, shape):
    curve = []
    trained(frames, shape, 12, on_iteration=lambda _, value: curve.append(value))
    assert np.diff(curve).min() > -1e-4 and curve[-1] > curve[0] + 0.1


@pytest.mark.parametrize("shape", SHAPES)
def test_more_states_than_distinct_frames_still_give_numbers(frames, shape):
    acoustic = trained(np.repeat(frames[:3], 4, axis=0), shape._replace(states=16), 30)
    assert np.isfinite(AcousticModelBank([acoustic]).log_likelihoods(1000 * frames[:50])).all()
    assert acoustic.gaussians.covariances.max(axis=-1).min() > 0.99 * VARIANCE_FLOOR
