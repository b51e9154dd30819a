"""Identify, on a long recording in Nafsan, which the built-in models lack."""

import csv

import numpy as np
import soundfile

from benchmarks.harness import mono_16k


def shoot(studio):
    if studio.speech is None:
        return
    with (studio.speech / "varied" / "manifest.csv").open(encoding="utf-8") as file:
        paths = [studio.speech / "varied" / r["path"] for r in csv.DictReader(file) if r["language"] == "erk"]
    path = studio.folder / "nafsan-story.flac"
    soundfile.write(path, np.concatenate([mono_16k(each) for each in paths[:6]]).clip(-1, 1), 16000)
    studio.open("identify").open_paths([path])
    studio.save("identify-unknown")
