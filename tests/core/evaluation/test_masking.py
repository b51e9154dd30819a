import re
from dataclasses import replace

import numpy as np
import pytest

from lingoscope.evaluation import export
from lingoscope.evaluation.corrections import Corrections
from lingoscope.evaluation.masking import masked
from lingoscope.evaluation.study import Study
from lingoscope.project.editing import LabelEditor, label_whole
from lingoscope.project.project import Project
from lingoscope.training.corpora import open_corpus
from tests import sounds
from tests.studies import BASIS, answered


@pytest.mark.parametrize("target", ["language", "speaker"])
@pytest.mark.parametrize("later_name", ["Zelda", "P02"])
def test_no_report_or_table_names_a_speaker_who_withdrew_consent(tmp_path, target, later_name):
    project = Project.create(tmp_path / "project")
    for name, language in (("Anna", "en"), ("Zelda", "fr")):
        speaker = project.speakers.add(name)
        path = sounds.save(tmp_path / f"{name} at home.wav", sounds.tone(1, 100 * speaker.id))
        label_whole(project, [project.recordings.add(path, speaker_id=speaker.id).id], language)
    labels = ["en", "fr"] if target == "language" else ["anna", "zelda"]
    one = answered(project.clips(), labels, np.array([[0, 9.0], [0, 9.0]]))
    study = Study((replace(one, target=target, basis=replace(BASIS, corpus=project.folder)),))
    assert masked(study) is study
    project.speakers.update(replace(speaker, name=later_name, consent="withheld"))

    export.export_all(study, tmp_path / "out")
    Corrections(project).write_manifest(open_corpus(project), tmp_path / "out" / "manifest.csv")
    written = "".join(path.read_text("utf-8") for path in (tmp_path / "out").iterdir()).casefold()
    written = re.sub(r"\bp[0-9a-f]{10}\b", "", written)  # the ids in an SVG
    assert ("anna at home" in written, "zelda" in written, "p02" in written) == (True, False, False)
    assert masked(study).evaluations[0].right.tolist() == study.evaluations[0].right.tolist() == [False, True]


def test_a_corrected_manifest_cuts_withheld_time_from_other_speakers_clips(tmp_path):
    project = Project.create(tmp_path / "project")
    editor = LabelEditor(
        project, project.recordings.add(sounds.save(tmp_path / "a.wav", sounds.tone(4, 200))).id
    )
    editor.assign(0, 4, "en")
    editor.add_turn(0, 4, project.speakers.add("Anna", consent="given").id)
    editor.add_turn(1, 3, project.speakers.add("Zelda", consent="withheld").id)
    Corrections(project).write_manifest(open_corpus(project), tmp_path / "manifest.csv")
    clips = open_corpus(tmp_path / "manifest.csv").clips
    assert [(clip.speaker, clip.start or 0, clip.end) for clip in clips] == [("anna", 0, 1), ("anna", 3, 4)]
