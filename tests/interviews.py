"""A small labelled interview, from the bundled speech."""

import numpy as np

from lingoscope.project.editing import LabelEditor
from tests.sounds import save, silence, speech


def interview(project, folder):
    """Ana speaks English for 4 s, is silent for 3 s and speaks Spanish for 3 s. Ben answers in Italian."""
    sound = np.r_[speech("english", 4), silence(3), speech("spanish", 3), speech("italian", 4)]
    editor = LabelEditor(project, project.recordings.add(save(folder / "interview.wav", sound)).id)
    for start, end, language in ((0, 7, "en"), (7, 10, "es"), (10, 14, "it")):
        editor.assign(start, end, language)
    for start, end, name in ((0, 10, "Ana"), (10, 14, "Ben")):
        editor.add_turn(start, end, project.speakers.add(name).id)
    return project
