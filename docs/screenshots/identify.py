"""Identify, on three of the bundled samples joined into one recording."""

import numpy as np
import soundfile


def shoot(studio):
    pause = np.zeros(9000)
    turns = [("french", 9.5), ("english", 7.9), ("russian", 5.4)]
    parts = [soundfile.read(studio.samples / f"{name}.flac", frames=int(8000 * s))[0] for name, s in turns]
    path = studio.folder / "three-speakers.flac"
    soundfile.write(path, np.concatenate([each for part in parts for each in (pause, part)] + [pause]), 8000)

    window = studio.open("identify")
    for name in ("english", "french", "russian", "italian"):
        window.open_paths([studio.samples / f"{name}.flac"])
        studio.settle()
    window.open_paths([path])
    studio.save("identify")

    view = window.current.recording
    view.axis.show(7, 16)
    view.axis.select(11.8, 15.2)
    view.axis.move_cursor(11.8)
    view.stack.spectrogram.band.setCurrentText("Narrow band")
    studio.save("identify-selection", dark=True)
