"""Speakers and statistics, on a conversation joined from the bundled samples."""

import numpy as np

import lingoscope
from lingoscope.project.editing import LabelEditor
from tests.sounds import RATE, save, silence, speech

_TURNS = [
    ("italian", 0, 4.6),
    ("english", 0, 7.6),
    ("spanish", 0, 5.4),
    ("italian", 4.6, 8),
    ("spanish", 5.4, 15),
    ("english", 7.6, 11.5),
    ("italian", 8, 11),
]


def shoot(studio):
    pieces = [np.r_[speech(name, end)[round(start * RATE) :], silence(0.6)] for name, start, end in _TURNS]
    path = save(studio.folder / "conversation.wav", np.concatenate(pieces))
    window = studio.open("identify")
    window.open_paths([path])
    studio.settle()
    card = window.current.recording.speakers
    card.find_button.click()
    studio.settle()
    card.fields[0].setText("Carlo")
    studio.save("identify-speakers")

    project = lingoscope.Project.create(studio.folder / "Conversations")
    editor = LabelEditor(project, project.recordings.add(path).id)
    carlo, allison = (project.speakers.add(name).id for name in ("Carlo", "Allison"))
    ends = np.cumsum([len(piece) / RATE for piece in pieces]).tolist()
    for (language, *_), start, end in zip(_TURNS, [0, *ends], ends, strict=False):
        editor.assign(start, end, language)
        editor.add_turn(start, end, carlo if language == "italian" else allison)
    window = studio.open("record")
    window.context.set_project(project)
    window.current.show_recordings([1])
    studio.settle()
    window.context.actions["statistics"].trigger()
    studio.settle()
    studio.save("statistics")
