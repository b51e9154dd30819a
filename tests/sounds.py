"""Sounds that tests make from the bundled speech, or from nothing."""

import shutil
import subprocess

import numpy as np
import pytest
import soundfile

from lingoscope.audio.decode import AudioFile
from lingoscope.audio.source import resample
from lingoscope_resources import RESOURCES

RATE = 16000


def ffmpeg(*words):
    """Runs the program, whose last argument is the file to make. Skips the test where it is missing."""
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, words)], check=True)
    return words[-1]


def film(path, *sounds, options=()):
    """A video with a track for each of the sounds."""
    inputs = [
        word for n, each in enumerate(sounds) for word in ("-i", save(path.with_name(f"{n}.wav"), each))
    ]
    maps = [word for n in range(len(sounds) + 1) for word in ("-map", n)]
    picture = f"color=s=32x32:r=2:d={max(map(len, sounds)) / RATE}"
    return ffmpeg(
        "-f", "lavfi", "-i", picture, *inputs, *maps, "-c:v", "mpeg4", "-c:a", "aac", *options, path
    )


def load(path):
    sound = AudioFile(path).read()
    return resample(sound.data.mean(axis=0), sound.rate, RATE)


def speech(name, seconds=None):
    return load(RESOURCES / "samples" / f"{name}.flac")[: None if seconds is None else int(seconds * RATE)]


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def save(path, *channels, subtype="FLOAT"):
    length = max(map(len, channels))
    soundfile.write(
        path, np.stack([np.pad(c, (0, length - len(c))) for c in channels], axis=1), RATE, subtype
    )
    return path


def tone(seconds, *frequencies):
    time = np.arange(int(seconds * RATE)) / RATE
    return (0.2 * sum(np.sin(2 * np.pi * frequency * time) for frequency in frequencies)).astype(np.float32)


def not_speech(kind, seconds=40):
    random = np.random.default_rng(4)

    def note():
        pitch = 220 * 2 ** (random.choice([0, 2, 4, 5, 7, 9, 12]) / 12)
        chord = sum(tone(0.4, n * pitch, n * pitch * 1.5, n * pitch / 2) / n for n in range(1, 6))
        return 0.3 * chord * np.exp(-np.arange(len(chord)) / 3000)

    def key():
        pair = random.choice([697, 770, 852, 941]), random.choice([1209, 1336, 1477])
        return np.r_[tone(random.uniform(0.08, 0.25), *pair), silence(random.uniform(0.05, 0.3))]

    piece = {
        "silence": lambda: silence(1),
        "ring": lambda: np.r_[tone(2, 440, 480), silence(4)],
        "busy": lambda: np.r_[tone(0.5, 480, 620), silence(0.5)],
        "keypad": key,
        "noise": lambda: random.normal(0, 0.1, RATE),
        "music": note,
    }[kind]
    pieces = []
    while sum(map(len, pieces)) < seconds * RATE:
        pieces.append(piece())
    return np.concatenate(pieces)[: seconds * RATE].astype(np.float32)
