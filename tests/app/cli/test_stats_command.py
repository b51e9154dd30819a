import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import lingoscope
from lingoscope.annotations.formats import render_intervals
from lingoscope.tiers import Interval
from lingoscope_app.cli.main import main
from tests.interviews import interview
from tests.sounds import save, silence, speech


@pytest.fixture
def project(tmp_path):
    return interview(lingoscope.Project.create(tmp_path / "Fieldwork"), tmp_path)


def stats(capsys, *words):
    assert main(["stats", *map(str, words)]) == 0
    return capsys.readouterr()


def test_every_format_and_python_give_the_same_figures(project, capsys):
    found = lingoscope.stats(project.folder)
    assert found.speakers["Ana"].languages == pytest.approx({"en": 4, "es": 3}, abs=0.4)
    written = json.loads(stats(capsys, project.folder, "--format", "json").out)
    assert written == found.to_json()
    assert [(s["time"], s["kind"]) for s in written["switches"]] == [(7, "within"), (10, "between")]
    rows = list(csv.DictReader(io.StringIO(stats(capsys, project.folder, "--format", "csv").out)))
    values = {tuple(row.values())[:-1]: row["value"] for row in rows}
    assert len(values) == len(rows) == len(found.rows())
    assert float(values["speaker", "Ana", "m_index", "", ""]) == pytest.approx(
        found.speakers["Ana"].m_index, abs=1e-4
    )
    assert values["recording", "interview", "switches_between", "es", "it"] == "1"
    assert "Spanish → Italian" in stats(capsys, project.folder).out
    assert "Ben" not in stats(capsys, project.folder, "--speaker", "ana", "--recording", "Interview").out


@pytest.mark.parametrize("format", ["table", "json", "csv"])
def test_withheld_speakers_leave_no_trace(project, capsys, format):
    project.speakers.update(replace(project.speakers.named("Ben"), consent="withheld"))
    out, err = stats(capsys, project.folder, "--format", format)
    assert "Ana" in out
    assert not any(trace in out for trace in ("Ben", "Italian", '"it"', ",it,"))
    assert "consent was withheld" in err


@pytest.mark.parametrize("mishap", [Path.unlink, lambda path: save(path, speech("french", 2))])
def test_a_missing_or_replaced_recording_is_counted_by_its_labels_and_says_so(project, mishap):
    mishap(project.recordings.all()[0].path)
    found = lingoscope.stats(project)
    assert found.overall.seconds == 14
    assert "cannot be read" in found.notes[0]


@pytest.mark.parametrize(("format", "suffix"), [("eaf", ".eaf"), ("textgrid", ".TextGrid")])
def test_a_label_file_finds_its_pauses_in_the_audio_beside_it(tmp_path, capsys, format, suffix):
    audio, labels = tmp_path / "talk.wav", tmp_path / f"talk{suffix}"
    intervals = [Interval(0, 9, "fr"), Interval.turn(0, 9, "=Ana")]
    labels.write_text(render_intervals(intervals, format, duration=9, media=audio), encoding="utf-8")
    assert lingoscope.stats(labels).overall.seconds == 9
    audio.write_bytes(b"damaged")
    assert "no readable audio" in lingoscope.stats(labels).notes[0]
    save(audio, np.r_[speech("french", 2), silence(5), speech("french", 2)])
    assert lingoscope.stats(labels).overall.seconds == pytest.approx(4, abs=0.5)
    assert "speaker,'=Ana," in stats(capsys, labels, "--format", "csv").out


def test_wrong_calls_name_their_cause(project, tmp_path, capsys):
    for words, cause in (
        ([project.folder, "--speaker", "Cy"], "Choose from Ana, Ben"),
        ([project.folder, "--recording", "other"], "no recording called"),
        ([tmp_path / "interview.wav"], "neither a project nor a label file"),
        ([tmp_path / "missing.eaf"], "cannot be read"),
    ):
        assert main(["stats", *map(str, words)])
        assert cause in capsys.readouterr().err
