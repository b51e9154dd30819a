"""Label files into a project, and exports out of it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile

from lingoscope.annotations.formats import FORMATS
from lingoscope.annotations.tiers import AnnotationError, TierChoice
from lingoscope.errors import Cancelled, UsageError
from lingoscope.progress import Monitor
from lingoscope.project import exporting
from lingoscope.project.editing import LabelEditor, label_whole
from lingoscope.project.importing import import_labels
from lingoscope.segments import Segment
from lingoscope.tiers import in_order
from lingoscope.training.corpora import open_corpus
from tests import sounds

EAF = Path(__file__).parents[2] / "fixtures" / "interview.eaf"
NOTE = 'She said "sí"\nفارسی, 日本語'


@pytest.fixture
def interview(project, editor):
    """An open speaker, a private one from 8 to 12 s, and a suggestion."""
    project.recordings.set_speaker([1], project.speakers.add("=open", gender="female", consent="given").id)
    editor.assign(1, 8, "en")
    (second,) = editor.assign(8, 12, "fr")
    editor.assign(14, 20.5, "es")
    editor.write(1, 8, NOTE)
    editor.write(8, 12, "Secret note")
    editor.set_speaker([second.id], project.speakers.add("Secret name", consent="withheld").id)
    editor.suggest([Segment(21, 25, "ru", confidence=0.5)])
    return editor


def shown(project, recording_id):
    return [(i.start, i.end, i.value) for i in sorted(project.intervals(recording_id), key=in_order)]


@pytest.mark.parametrize("format", ["textgrid", "eaf", "audacity"])
def test_an_export_is_imported_again_unchanged(project, interview, samples, tmp_path, format):
    path = tmp_path / f"out{FORMATS[format].suffix}"
    done = exporting.export_labels(project, 1, path, format)
    assert (done.labels, done.withheld) == (2, 1)
    copy = project.recordings.add(samples / "english-then-spanish.flac", name="Copy")
    assert import_labels(project, copy.id, path).warnings == []
    public = [(1, 8, "en"), (1, 8, "=open"), (1, 8, NOTE), (14, 20.5, "es"), (14, 20.5, "=open")]
    assert shown(project, copy.id) == public
    import_labels(project, 1, path)
    private = [(8, 12, "fr"), (8, 12, "Secret name"), (8, 12, "Secret note")]
    assert shown(project, 1) == public[:3] + private + public[3:]


def test_no_export_holds_a_withheld_speaker_or_a_suggestion(project, interview, samples, tmp_path):
    private = project.recordings.add(samples / "french.flac", name="Secret recording", speaker_id=2)
    label_whole(project, [private.id], "fr")
    out = tmp_path / "out"
    for format in FORMATS:
        assert exporting.export_label_files(project, out / format, format).withheld == 2
    exporting.export_clips(project, out / "clips")
    exporting.export_manifest(project, out / "manifest.csv")
    exporting.export_tier(project, 1, EAF, out / "more.eaf")
    texts = [path for path in out.rglob("*.*") if path.suffix != ".wav"]
    assert len(texts) == len(FORMATS) + 3
    assert not any("Secret" in path.name + path.read_text("utf-8") for path in texts)
    for corpus in (out / "clips", out / "manifest.csv"):
        assert [(c.language, c.speaker) for c in open_corpus(corpus).clips] == [
            ("en", "=open"),
            ("es", "=open"),
        ]
    with pytest.raises(UsageError, match="withheld consent"):
        exporting.export_labels(project, private.id, out / "private.txt", "audacity")


def test_clips_hold_exactly_the_labelled_samples(project, interview, tmp_path):
    exporting.export_clips(project, tmp_path / "clips")
    whole, rate = soundfile.read(interview.recording.path, dtype="int16")
    for name, start, end in (("en/*1.wav", 1, 8), ("es/*2.wav", 14, 20.5)):
        (path,) = (tmp_path / "clips").glob(name)
        assert np.array_equal(soundfile.read(path, dtype="int16")[0], whole[start * rate : int(end * rate)])


def test_clips_leave_out_the_time_of_a_withheld_speaker_on_another_channel(project, tmp_path):
    path = sounds.save(tmp_path / "call.wav", sounds.speech("english", 6), sounds.speech("spanish", 6))
    editor = LabelEditor(project, project.recordings.add(path).id)
    editor.assign(0, 6, "en", 0)
    editor.set_speaker([editor.assign(2, 5, "es", 1)[0].id], project.speakers.add("B", consent="withheld").id)
    exporting.export_clips(project, tmp_path / "clips")
    clips = map(soundfile.info, sorted((tmp_path / "clips").rglob("*.wav")))
    assert [(clip.duration, clip.channels) for clip in clips] == [(2, 1), (1, 1)]


def test_exports_overwrite_nothing_and_leave_nothing_when_cancelled(project, interview, samples, tmp_path):
    for name, sample in (("../same", "french"), ("../SAME", "italian")):
        label_whole(project, [project.recordings.add(samples / f"{sample}.flac", name=name).id], "fr")
    exporting.export_label_files(project, tmp_path / "out", "rttm")
    assert len({path.name.lower() for path in (tmp_path / "out").iterdir()}) == 3
    with pytest.raises(UsageError, match="already in use"):
        exporting.export_clips(project, tmp_path / "out")
    for own in (interview.recording.path, project.folder / "project.sqlite"):
        with pytest.raises(UsageError, match="part of the project"):
            exporting.export_manifest(project, own)
    monitor = Monitor(lambda fraction, _: fraction and monitor.cancel())
    with pytest.raises(Cancelled):
        exporting.export_clips(project, tmp_path / "stopped", monitor=monitor)
    assert sorted(path.name for path in tmp_path.iterdir()) == [project.name, "out"]


def test_a_missing_recording_does_not_stop_the_clips(project, interview, samples, tmp_path):
    gone = project.recordings.add(samples / "french.flac")
    label_whole(project, [gone.id], "fr")
    gone.path.unlink()
    done = exporting.export_clips(project, tmp_path / "clips")
    assert (done.labels, ["french" in warning for warning in done.warnings]) == (2, [True])


def test_the_user_chooses_the_tiers_and_can_undo(project, editor):
    editor.assign(10, 11, "fr")
    import_labels(project, 1, EAF, TierChoice("code@A", note="words"))
    assert [text for *_, text in shown(project, 1)] == ["es", "A", "buenos", "días", "en", "A"]
    editor.undo()
    assert shown(project, 1) == [(10, 11, "fr")]
    with pytest.raises(AnnotationError, match=r"no tier “phones”\. The file has “utterance”"):
        import_labels(project, 1, EAF, TierChoice("phones"))


def test_importing_languages_keeps_who_is_speaking(project, interview, tmp_path):
    project.speakers.update(replace(project.speakers.get(2), consent="given"))
    (tmp_path / "a.txt").write_text("9\t99\tGerman\n13\t14\tDutch\n3\t3\tpoint\n")
    _, warnings = import_labels(project, 1, tmp_path / "a.txt")
    assert [(s.start, s.language, s.speaker_id) for s in project.labels.of(1, None) if s.tier != "text"] == [
        (8, "", 2), (9, "de", None), (13, "nl", None), (14, "de", None),
    ]  # fmt: skip
    assert [warning.split()[2] for warning in warnings] == ["run", "mark", "overlap,"]


@pytest.mark.parametrize(
    ("content", "message"), [("", "has no labels"), ("500\t900\ten\n", "no stretch within")]
)
def test_a_file_with_nothing_for_this_recording_changes_nothing(
    project, interview, tmp_path, content, message
):
    (tmp_path / "a.txt").write_text(content)
    with pytest.raises(AnnotationError, match=message):
        import_labels(project, 1, tmp_path / "a.txt")
    assert not interview.refresh()
