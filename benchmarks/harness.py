"""What benchmarks share. A benchmark is a module here with `run(bench) -> Iterator[Figure]`."""

import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
import soundfile

from lingoscope.audio.decode import AudioFile
from lingoscope.audio.source import resample
from lingoscope.segments import Clip

THE_TEN = ("en", "fa", "fr", "de", "ja", "ru", "zh", "es", "ta", "vi")
LINGOSCOPE = (sys.executable, "-m", "lingoscope_app")


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        line = f"{self.name}: {self.value:.4g} {self.unit}"
        if self.at_least is not None:
            missed = "" if self.value >= self.at_least else ", MISSED"
            return f"{line} (target at least {self.at_least:g}{missed})"
        if self.at_most is not None:
            return (
                f"{line} (target at most {self.at_most:g}{'' if self.value <= self.at_most else ', MISSED'})"
            )
        return line


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    output: str


@dataclass(frozen=True)
class Bench:
    """`speech` holds corpora with manifests, `debian` is the root under which Debian's speech packages
    lie, and `work` keeps made inputs between runs. `quick` asks for smaller inputs."""

    speech: Path
    debian: Path
    work: Path
    quick: bool = False

    def clips(self, corpus: str, split: str = "test", languages: Sequence[str] | None = None) -> list[Clip]:
        with (self.speech / corpus / "manifest.csv").open(encoding="utf-8") as file:
            return [
                Clip(self.speech / corpus / row["path"], row["language"], row["speaker"] or None, split=split)
                for row in csv.DictReader(file)
                if row["split"] == split and (languages is None or row["language"] in languages)
            ]

    def long_recording(self, seconds: int) -> Path:
        """A 16 kHz WAV of test clips that changes language about every two minutes."""
        path = self.work / f"speech-{seconds}s.wav"
        if not path.exists():
            clips = self.clips("commonvoice", "test", THE_TEN)[: seconds // 2 + 2]
            speech = np.concatenate([mono_16k(clip.path) for clip in clips])
            draft = path.with_suffix(f".{os.getpid()}.wav")
            with soundfile.SoundFile(draft, "w", 16000, 1, "PCM_16") as file:
                for first in range(0, seconds * 16000, len(speech)):
                    file.write(np.clip(speech[: seconds * 16000 - first], -1, 1))
            draft.replace(path)
        return path


def mono_16k(path: Path) -> np.ndarray:
    sound = AudioFile(path).read()
    return resample(sound.data.mean(axis=0), sound.rate, 16000)


def median_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def run_process(*words: object, cache: Path | None = None) -> Run:
    """Time a whole process and watch its memory. Its cache is empty unless one is given."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        environment = os.environ | {"LINGOSCOPE_CACHE": str(cache or empty)}
        started, peak = time.perf_counter(), 0
        process = psutil.Popen([str(word) for word in words], stdout=output, env=environment)
        while process.poll() is None:
            try:
                peak = max(peak, process.memory_info().rss)
                process.wait(0.01)
            except psutil.Error:
                continue
        seconds = time.perf_counter() - started
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, words[:5])
        output.seek(0)
        return Run(seconds, peak / 2**20, output.read())
