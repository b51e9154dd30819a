"""Whether each voice counts once and on its own channel, in two-channel scenes made from real speech.

`python -m benchmarks.accuracy_channels SPEECH` prints the same for `train` clips, on which the limits in
`audio/crosstalk.py` were chosen.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from scipy.signal import butter, fftconvolve, sosfilt

from benchmarks.harness import Bench, Figure, mono_16k
from lingoscope.audio.detector import FRAME, RATE
from lingoscope.audio.source import Samples
from lingoscope.audio.speech import SpeechReader

Random = np.random.Generator
Scene = Callable[[np.ndarray, np.ndarray, Random], tuple[np.ndarray, np.ndarray]]
_TURNS = 10


def _turns(bench: Bench, split: str, random: Random, overlap: float) -> tuple[np.ndarray, np.ndarray]:
    """Two sides that speak in turn for 1.5 to 5 s, each cutting in `overlap` seconds early."""
    clips, sides, place = bench.clips("commonvoice", split), np.zeros((2, 60 * RATE), np.float32), RATE
    for turn, number in enumerate(random.choice(len(clips), _TURNS, replace=False)):
        spoken = [u.samples for u in SpeechReader(Samples(mono_16k(clips[number].path), RATE))]
        words = np.concatenate([np.zeros(RATE // 50), *spoken])[: int(random.uniform(1.5, 5) * RATE)]
        sides[turn % 2, place : place + len(words)] += words * random.uniform(0.6, 1.4)
        place += max(len(words) - int(overlap * RATE), RATE // 2)
    return sides[0, : place + 3 * RATE], sides[1, : place + 3 * RATE]


def _path(
    sound: np.ndarray, random: Random, decibels: float, delay: float, reverb: float = 0.0
) -> np.ndarray:
    """As heard `decibels` lower. With `reverb` seconds, half of it is the room's and the bass is gone."""
    heard = sound
    if reverb:
        time = np.arange(int(reverb * RATE)) / RATE
        tail = random.normal(size=len(time)) * 10 ** (-3 * time / reverb)
        room = fftconvolve(sound, np.r_[np.linalg.norm(tail), tail])
        heard = sosfilt(butter(2, 200, "highpass", fs=RATE, output="sos"), room)
    heard = np.r_[np.zeros(int(delay * RATE)), heard][: len(sound)]
    return heard * sound.std() / heard.std() * 10 ** (-decibels / 20)


def _both_ways(*how: float) -> Scene:
    return lambda a, b, random: (a + _path(b, random, *how), b + _path(a, random, *how))


def _one_way(*how: float) -> Scene:
    return lambda a, b, random: (a + _path(b, random, *how), b)


def _music(length: int, random: Random) -> np.ndarray:
    time = np.arange(RATE // 2) / RATE
    pitches = 130 * 2 ** (random.integers(0, 24, (length // len(time) + 1, 3, 1, 1)) / 12)
    harmonics = np.arange(1, 7)[:, None]
    notes = (np.sin(2 * np.pi * pitches * harmonics * time) / harmonics).sum(axis=(1, 2)) * np.exp(-4 * time)
    return (0.03 * notes / notes.std()).ravel()[:length]


# Each with its overlap in seconds, and whether both voices belong on one channel.
SCENES: dict[str, tuple[Scene, float, bool]] = {
    "a clean call": (lambda a, b, _: (a, b), 0, False),
    "a clean call with overlaps": (lambda a, b, _: (a, b), 1.5, False),
    "a call over one piece of music": (lambda a, b, r: (a + (m := _music(len(a), r)), b + m), 0, False),
    "leakage at -30 dB": (_both_ways(30, 0), 0, False),
    "leakage at -15 dB with overlaps": (_both_ways(15, 0.005, 0.3), 1.5, False),
    "two microphones in a room, -10 dB": (_both_ways(10, 0.005, 0.6), 0, False),
    "two microphones in a room, -4 dB": (_both_ways(4, 0.003, 0.4), 0, False),
    "an echo at -6 dB after 0.25 s": (_one_way(6, 0.25, 0.3), 0, False),
    "echoes both ways at -10 dB after 0.5 s": (_both_ways(10, 0.5, 0.3), 0, False),
    "a copy after 0.4 s": (lambda a, b, r: (a + b, _path(a + b, r, 0, 0.4)), 0, True),
    "a stereo pair in a room": (
        lambda a, b, r: (_path(a + b, r, 0, 0, 0.5), _path(a + b, r, 0, 0, 0.5)),
        0,
        True,
    ),
    "speech over stereo music": (
        lambda a, b, r: (a + b + _music(len(a), r), a + b + _music(len(a), r)),
        0,
        True,
    ),
}


def _speech(channels: np.ndarray) -> np.ndarray:
    """(channels, frames): what is taken for speech."""
    found = np.zeros((len(channels), channels.shape[1] // FRAME + 1), bool)
    for utterance in SpeechReader(Samples(channels, RATE)):
        found[utterance.channel, utterance.speech.frames] = True
    return found


def run(bench: Bench, split: str = "test") -> Iterator[Figure]:
    for name, (scene, overlap, together) in SCENES.items():
        counted = missed = spoken = 0
        for seed in range(4 if bench.quick else 20):
            random = np.random.default_rng(seed)
            sides = np.array(_turns(bench, split, random, overlap))
            hiss = random.normal(0, 3e-4, sides.shape)
            clean = sides.sum(axis=0, keepdims=True) if together else sides
            truth = np.concatenate([_speech((side + hiss[0])[None]) for side in clean])
            found = _speech(np.array(scene(sides[0], sides[1], random)) + hiss)
            counted, spoken = counted + found.sum(), spoken + truth.sum()
            missed += (truth & ~(found.any(axis=0) if together else found)).sum()
        yield Figure(f"{name}, speech counted", 100 * counted / spoken, "%")
        yield Figure(f"{name}, missed on its own channel", 100 * missed / spoken, "%")


if __name__ == "__main__":
    print(*run(Bench(Path(sys.argv[1]), Path("/"), Path(), quick=True), "train"), sep="\n")
