"""Training and scoring speed of the voting networks, and how soon training stops when cancelled."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from benchmarks.bilingual import bilingual_clips
from benchmarks.harness import Bench, Figure, median_seconds, mono_16k
from lingoscope.audio.source import Samples
from lingoscope.audio.speech import SpeechReader
from lingoscope.errors import Cancelled
from lingoscope.methods.training_set import clip_features
from lingoscope.methods.voting.inputs import FRONT_END
from lingoscope.parallel import single_threaded_blas
from lingoscope.progress import Monitor
from lingoscope.training.train import train


def run(bench: Bench) -> Iterator[Figure]:
    clips = bilingual_clips(bench, "train")[:: 16 if bench.quick else 4]
    settings = {"iterations": 10} if bench.quick else {}
    for clip in clips:
        clip_features(clip, FRONT_END, Monitor())
    utterances = list(
        SpeechReader(Samples(mono_16k(bench.long_recording(60 if bench.quick else 600)), 16000))
    )
    speech_seconds = sum(utterance.seconds for utterance in utterances)
    for method in ("vote", "recurrent"):
        fit = partial(train, clips, method=method, settings=settings)
        started = time.perf_counter()
        model = fit()
        minutes = model.info.details["data"]["seconds"] / 60
        yield Figure(
            f"{method}: training on {minutes:.0f} min, features cached", time.perf_counter() - started, "s"
        )
        with single_threaded_blas():
            seconds = median_seconds(lambda model=model: [model.score(utterance) for utterance in utterances])
        yield Figure(f"{method}: speech to votes on one core", speech_seconds / seconds, "× real time", 1000)
        yield Figure(f"{method}: cancel while training", _cancel_seconds(fit), "s", at_most=1)


def _cancel_seconds(fit: partial) -> float:
    training = threading.Event()
    monitor = Monitor(on_point=lambda _: training.set())

    def work() -> None:
        with suppress(Cancelled):
            fit(monitor=monitor)
        training.set()

    worker = threading.Thread(target=work)
    worker.start()
    training.wait()
    started = time.perf_counter()
    monitor.cancel()
    worker.join()
    return time.perf_counter() - started
