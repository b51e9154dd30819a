"""The states of a fusion trained on the ten, over a sentence by a speaker whom it has not heard."""

import shutil

from benchmarks.harness import THE_TEN, Bench
from lingoscope.training.train import train


def shoot(studio):
    model = studio.folder / "Ten languages.lingomodel"
    train(studio.speech / "commonvoice", method="gmm+trigram", languages=THE_TEN).save(model)
    clip = Bench(studio.speech, studio.folder, studio.folder).clips("commonvoice", "test", ["de"])[0].path
    sentence = studio.folder / f"sentence{clip.suffix}"
    shutil.copy(clip, sentence)
    window = studio.open("identify")
    window.open_paths([model])
    window.open_paths([sentence])
    studio.settle()
    studio.save("states")
