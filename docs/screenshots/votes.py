"""The votes of a network trained on the bilingual Asterisk speaker, over a sample that it has not heard."""

import os
from pathlib import Path

from benchmarks.bilingual import bilingual_clips
from benchmarks.harness import Bench
from lingoscope.training.train import train

_IN_THE_SAMPLE = ("demo-nogo", "demo-moreinfo")


def shoot(studio):
    bench = Bench(studio.speech, Path(os.environ.get("LINGOSCOPE_DEBIAN", "/")), studio.folder)
    clips = [clip for clip in bilingual_clips(bench, "train") if clip.path.stem not in _IN_THE_SAMPLE]
    train(clips, method="vote").save(studio.folder / "Allison.lingomodel")
    window = studio.open("identify")
    window.open_paths([studio.folder / "Allison.lingomodel"])
    window.open_paths([studio.samples / "english-then-spanish.flac"])
    studio.save("votes")
