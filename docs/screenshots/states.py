"""The states of a fusion trained on the ten, over a few words of a sample that it has not heard."""

from benchmarks.harness import THE_TEN
from lingoscope.training.train import train
from lingoscope_app.gui.diagnostics.states import StatesView


def shoot(studio):
    model = studio.folder / "Ten languages.lingomodel"
    train(studio.speech / "commonvoice", method="gmm+trigram", languages=THE_TEN).save(model)
    window = studio.open("identify")
    window.open_paths([model])
    window.open_paths([studio.samples / "russian.flac"])
    studio.settle()
    view = window.findChild(StatesView)
    view.axis.show(1.3, 3.3)
    view.lane.choose(24)
    studio.save("states")
