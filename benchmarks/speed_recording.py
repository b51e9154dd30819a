"""Live identification in the window, by the clock: test speech is played into a virtual microphone.

The delay runs from the player's start, so it includes the sound system's buffers and the model's work.
"""

import statistics
import time
from collections.abc import Iterator

import numpy as np

from benchmarks.accuracy_live import RATE, TARGET_SECONDS, Talkers
from benchmarks.harness import Bench, Figure
from benchmarks.virtual_mic import measured, serve
from tests.microphones import play, playable

TURNS = ("en", "es", "de", "ja", "fr", "ru", "zh", "en")


def run(bench: Bench) -> Iterator[Figure]:
    found = measured(__name__, bench)
    yield Figure("Live updates", found["rate"], "a second", at_least=2)
    yield Figure("Longest wait for an update", found["longest_wait"], "s")
    yield Figure(
        f"Delay after a switch, median of {len(found['delays'])}",
        statistics.median(found["delays"]),
        "s",
        at_most=TARGET_SECONDS,
    )
    yield Figure("Delay after a switch, longest", max(found["delays"]), "s")
    yield Figure("Longest stall of the window", found["stall"], "ms")


def measure(bench, window, panel, folder):
    from benchmarks.stalls import StallMeter, run_until

    talkers, languages = Talkers(bench), TURNS[: 2 if bench.quick else None]
    turns = [talkers.speech(language, 7) for language in languages]
    panel.set_mode("live")
    run_until(lambda: panel.live.selection.chosen)
    panel.record()
    run_until(lambda: panel.live.latest)
    shown, sound = [], playable(np.concatenate(turns), RATE)
    with StallMeter() as meter, play(sound, folder / "played.wav") as player:
        started = time.monotonic()
        panel.live.updated.connect(
            lambda _: shown.append((time.monotonic() - started, panel.live.latest.language))
        )
        run_until(lambda: player.poll() is not None)
    ends = np.cumsum([len(turn) / RATE for turn in turns])
    delays = [
        next((t - start for t, found in shown if start < t < end and found == language), np.inf)
        for start, end, language in zip(ends[:-1], ends[1:], languages[1:], strict=True)
    ]
    waits = np.diff([t for t, _ in shown])
    return {
        "rate": 1 / waits.mean(),
        "longest_wait": waits.max(),
        "delays": delays,
        "stall": meter.longest_ms,
    }


if __name__ == "__main__":
    serve(measure)
