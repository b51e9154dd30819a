"""Labelling, on the bundled samples and with the fast model's own suggestions."""

import numpy as np
import soundfile

from lingoscope.project.editing import LabelEditor, label_whole
from lingoscope.project.exporting import export_labels
from lingoscope.project.project import Project
from lingoscope_app.gui.project.speakers import SpeakersDialog
from lingoscope_app.gui.record.importing import ImportDialog


def _joined(studio):
    names = ("english", "spanish", "french", "russian", "italian")
    sounds = [soundfile.read(studio.samples / f"{name}.flac") for name in names]
    path = studio.folder / "five languages.wav"
    soundfile.write(
        path, np.concatenate([np.pad(samples, (0, rate)) for samples, rate in sounds]), sounds[0][1]
    )
    return path


def shoot(studio):
    project = Project.create(studio.folder / "Bilingual speech")
    project.set_setting("languages", ["en", "es", "fr", "ru", "it"])
    first = project.speakers.add("P01", gender="female", native_languages=["en"], consent="given")
    second = project.speakers.add("P02", native_languages=["fr"], consent="withheld")
    third = project.speakers.add("P03", consent="given")
    mixed = project.recordings.add(_joined(studio))
    for name, speaker in (("english", first.id), ("spanish", first.id), ("french", second.id)):
        label_whole(
            project, [project.recordings.add(studio.samples / f"{name}.flac", speaker_id=speaker).id], name
        )
    rest = [project.recordings.add(studio.samples / f"{name}.flac").id for name in ("italian", "russian")]
    editor = LabelEditor(project, mixed.id)
    editor.assign(0, 12.4, "en")
    editor.assign(12.4, 28.5, "es")
    editor.add_turn(0, 28.5, first.id)
    editor.add_turn(28.5, 41, third.id)
    editor.write(0, 12.4, "Read from a list of prompts")

    window = studio.open("record")
    window.context.set_project(project)
    workspace = window.workspaces["record"]
    studio.settle()
    window.context.actions["suggest"].trigger()
    studio.settle()
    studio.save("label")

    workspace.show_recordings(rest)
    studio.save("label-many", dark=True)

    workspace.show_recordings([mixed.id])
    studio.settle()
    editor.assign(28.5, 41, "fr")
    export_labels(project, mixed.id, studio.folder / "interview.eaf", "eaf", per_speaker=True)
    window.open_paths([studio.folder / "interview.eaf"])
    studio.settle()
    studio.save("label-import", widget=window.findChild(ImportDialog))
    window.findChild(ImportDialog).reject()
    window.context.actions["speakers"].trigger()
    studio.save("speakers", widget=window.findChild(SpeakersDialog))
