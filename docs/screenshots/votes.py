"""The votes of a network trained on the bilingual Asterisk speaker, over a sample that it has not heard.

Then the same beside the fast model, as a figure, and in presentation mode.
"""

import os
from pathlib import Path

from benchmarks.bilingual import bilingual_clips
from benchmarks.harness import Bench
from lingoscope.training.train import train
from lingoscope_app.gui.lanes.figure_dialog import FigureDialog

_IN_THE_SAMPLE = ("demo-nogo", "demo-moreinfo")


def shoot(studio):
    bench = Bench(studio.speech, Path(os.environ.get("LINGOSCOPE_DEBIAN", "/")), studio.folder)
    clips = [clip for clip in bilingual_clips(bench, "train") if clip.path.stem not in _IN_THE_SAMPLE]
    train(clips, method="vote").save(studio.folder / "Allison.lingomodel")
    window = studio.open("identify")
    window.open_paths([studio.folder / "Allison.lingomodel"])
    window.open_paths([studio.samples / "english-then-spanish.flac"])
    studio.save("votes")

    view = window.current.recording
    for lane in (view.bands, view.stack.spectrogram):
        view.stack.set_shown(lane, False)
    view.comparison.switch.click()
    studio.save("compare")
    window.context.actions["figure"].trigger()
    studio.save("figure", widget=window.findChild(FigureDialog))
    window.findChild(FigureDialog).reject()
    view.comparison.switch.click()
    view.presentation.set_on(True)
    window.notice.hide()
    window.showNormal()
    window.resize(1280, 720)
    studio.save("presentation", dark=True)
