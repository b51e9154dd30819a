"""The HMM methods on one core: beside hmmlearn and scikit-learn, and from features to verdict."""

import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import lingoscope
from benchmarks.harness import THE_TEN, Bench, Figure
from benchmarks.stock_hmm import source_of, stock_hmm, stock_mixture
from lingoscope.audio.decode import AudioFile
from lingoscope.audio.speech import SpeechReader
from lingoscope.decision.channel import Channel
from lingoscope.decision.decoder import Decoder
from lingoscope.methods.markov import fitting
from lingoscope.methods.markov.acoustic_model import AcousticModelBank, Topology
from lingoscope.methods.markov.frames import UtteranceFeatures
from lingoscope.methods.training_set import clip_features
from lingoscope.parallel import single_threaded_blas
from lingoscope.progress import Monitor

_ITERATIONS = 8


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def run(bench: Bench) -> Iterator[Figure]:
    train = bench.clips("commonvoice", "train", THE_TEN)[:: 8 if bench.quick else 1]
    test = bench.clips("commonvoice", "test", THE_TEN)[:: 30 if bench.quick else 5]
    utterances = [each for clip in test for each in SpeechReader(AudioFile(clip.path))]
    with single_threaded_blas():
        paper = lingoscope.train(train, method="hmm", preset="paper")
        part = paper.parts["hmm"]

        def frames(features):
            return part.streams[0].frames(UtteranceFeatures.of(features, paper.settings))

        english = [c for c in train if c.language == "en"]
        own = [frames(each) for clip in english for each in clip_features(clip, paper.front_end, Monitor())]
        heard = [frames(paper.front_end.compute(each)) for each in utterances]
        yield from _beside_hmmlearn(part.banks[0], own, heard)
        yield from _beside_scikit_learn(own, heard)
        yield from _to_verdict("hmm, paper", paper, utterances)
        for method in ("hmm", "gmm", "trigram", "hmm+trigram", "gmm+trigram"):
            lingoscope.train(
                train, method="trigram", settings={"states": 2, "iterations": 1}
            )  # fills the cache
            started = time.process_time()
            model = lingoscope.train(train, method=method)
            yield Figure(f"{method}: training from cached features", time.process_time() - started, "CPU s")
            yield from _to_verdict(method, model, utterances)


def _beside_hmmlearn(bank: AcousticModelBank, own, heard) -> Iterator[Figure]:
    """Ten states with full covariances. hmmlearn is given the quicker of its two implementations."""
    start, lengths = fitting.initial_model(own, Topology(10, full=True, hmm=True), 0), list(map(len, own))
    stocks, joined = [stock_hmm(source, 1, "scaling") for source in bank.acoustic_models], np.concatenate(own)
    theirs = np.array([[stock.score(frames) for stock in stocks] for frames in heard])
    ours = np.array([bank.log_likelihoods(frames).sum(axis=0) for frames in heard])
    yield Figure(
        "log-likelihoods apart from hmmlearn's", np.abs(ours / theirs - 1).max(), "relative", at_most=1e-4
    )
    scoring = cpu_seconds(
        lambda: [stock.score(frames) for frames in heard for stock in stocks]
    ) / cpu_seconds(lambda: [bank.log_likelihoods(frames) for frames in heard])
    yield Figure("scoring ten HMMs, beside hmmlearn", scoring, "x", at_least=10)
    training = cpu_seconds(
        lambda: stock_hmm(start, _ITERATIONS, "scaling").fit(joined, lengths)
    ) / cpu_seconds(lambda: fitting.baum_welch(start, own, _ITERATIONS, Monitor()))
    yield Figure("training an HMM, beside hmmlearn", training, "x", at_least=4)


def _beside_scikit_learn(own, heard) -> Iterator[Figure]:
    """Sixteen components with full covariances, in float32 on both sides."""
    start, joined = fitting.initial_model(own, Topology(16, full=True, hmm=False), 0), np.concatenate(own)
    stock = stock_mixture(start, _ITERATIONS)
    with warnings.catch_warnings(action="ignore"):  # that it has not converged
        theirs = cpu_seconds(partial(stock.fit, joined))
    ours = cpu_seconds(lambda: fitting.baum_welch(start, fitting.blocks(own), _ITERATIONS, Monitor()))
    yield Figure("training a mixture, beside scikit-learn", theirs / ours, "x")
    bank = AcousticModelBank([source_of(stock)] * len(THE_TEN))
    theirs = cpu_seconds(lambda: [stock.score_samples(frames) for frames in heard for _ in THE_TEN])
    ours = cpu_seconds(lambda: [bank.log_likelihoods(frames) for frames in heard])
    yield Figure("scoring ten mixtures, beside scikit-learn", theirs / ours, "x")


def _to_verdict(name: str, model, utterances) -> Iterator[Figure]:
    """Clip by clip, as `identify` does it: with a timeline, and without keeping the workings."""
    features = [model.front_end.compute(each) for each in utterances]
    seconds = sum(each.seconds for each in utterances)

    def verdicts() -> None:
        for utterance, own in zip(utterances, features, strict=True):
            speech = utterance.speech
            evidence = model.evidence(own, utterance.seconds).rows(slice(None))
            evidence = evidence.retimed(speech.file_starts, speech.file_ends)
            Decoder(model.info.calibration, model.labels, [Channel(0, speech, evidence)]).result()

    deciding = cpu_seconds(verdicts)
    yield Figure(f"{name}: features to verdict", seconds / deciding, "x real time", at_least=1000)
    front = cpu_seconds(lambda: [model.front_end.compute(each) for each in utterances])
    yield Figure(f"{name}: with the front end", seconds / (front + deciding), "x real time")
