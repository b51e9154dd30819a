"""Ten minutes of recording while the same window trains models, compared bit for bit with what was played."""

import time
from collections.abc import Iterator
from itertools import cycle

import soundfile

from benchmarks.harness import THE_TEN, Bench, Figure
from benchmarks.virtual_mic import measured, serve
from tests.microphones import RATE, faithful_samples, play, playable

METHODS = ("gmm", "vote", "hmm", "recurrent")


def run(bench: Bench) -> Iterator[Figure]:
    found = measured(__name__, bench)
    yield Figure("Sound played into the take", found["played"] / RATE, "s")
    yield Figure(
        "Share of that time with a training run under way", 100 * found["training"], "%", at_least=99
    )
    yield Figure("Training runs finished meanwhile", found["runs"], "runs")
    yield Figure(
        "Samples from the first lost or changed one on",
        found["played"] - found["faithful"],
        "samples",
        at_most=0,
    )


def measure(bench, window, panel, folder):
    from benchmarks.stalls import run_until
    from lingoscope.training.train import train

    played = playable(*soundfile.read(bench.long_recording(20 if bench.quick else 600), dtype="float32"))
    clips, finished, checks = bench.clips("commonvoice", "train", THE_TEN), [], []

    def keep_training(monitor):
        for method in cycle(METHODS):
            finished.append(train(clips, method=method, split="all", monitor=monitor).info.method)

    panel.record()
    run_until(lambda: panel.capture.run.started)
    training = window.context.jobs.start(keep_training, title="Training")
    with play(played, folder / "played.wav") as player:
        run_until(lambda: checks.append(training.running) or player.poll() is not None, 1800)
    drained = time.monotonic() + 2
    run_until(lambda: time.monotonic() > drained)
    training.cancel()
    panel.capture.stop()
    run_until(lambda: not panel.capture.saving)
    (recording,) = window.context.project.recordings.all()
    faithful, total = faithful_samples(played, recording.path)
    return {
        "played": total,
        "faithful": faithful,
        "runs": len(finished),
        "training": sum(checks) / len(checks),
    }


if __name__ == "__main__":
    serve(measure)
