"""What `import lingoscope` offers."""

import pydoc
import subprocess
import sys

import numpy as np
import pytest

import lingoscope
from lingoscope.archive import catalogue
from tests.sounds import RATE, speech


def test_every_name_is_there_and_none_is_imported_before_its_use():
    assert {"Samples", "Project", "Segment", "UsageError"} <= set(dir(lingoscope))
    assert all(getattr(lingoscope, name) for name in lingoscope.__all__)
    script = "import sys, lingoscope; lingoscope.errors.Cancelled; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_arrays_and_files_are_identified_together_and_a_result_fits_in_a_line(samples):
    arrays = [lingoscope.Samples(speech(name)[: 5 * RATE], RATE, name) for name in ("russian", "french")]
    results = list(lingoscope.identify_many([arrays[0], samples / "italian.flac", arrays[1]]))
    assert [result.language for result in results] == ["ru", "it", "fr"]
    assert repr(results[0]) == f"<Result 'russian': ru {results[0].confidence:.0%}, {results[0].status}>"
    assert len(repr(lingoscope.Result("long " * 50, "error", error="a\nb"))) < 80
    with pytest.raises(lingoscope.UsageError, match=r"Samples\(array, rate\)"):
        next(lingoscope.identify_many([speech("french")]))


def test_embeddings_have_times_and_depend_on_the_speech_alone():
    def embedded(name, pause=2, gain=1):
        samples = np.r_[np.zeros(pause * RATE), gain * speech(name)[: 5 * RATE]]
        return lingoscope.embed(lingoscope.Samples(samples, RATE))

    first, quieter, other = embedded("english"), embedded("english", 4, 0.1), embedded("spanish")
    assert 1.7 < first.start[0] < first.end[-1] <= 7.1
    assert quieter.start[0] == pytest.approx(first.start[0] + 2, abs=0.1)
    assert np.linalg.norm(first.mean() - quieter.mean()) < np.linalg.norm(first.mean() - other.mean()) / 2
    silent = lingoscope.embed(lingoscope.Samples(np.zeros(RATE), RATE))
    assert silent.vectors.shape == (0, first.vectors.shape[1])
    with pytest.raises(lingoscope.AudioError, match="no speech"):
        silent.mean()


@pytest.mark.parametrize("block_seconds", [0.7, 100])
def test_a_stream_follows_a_switch_and_ends_as_the_file_does(block_seconds):
    sound = np.r_[speech("russian")[: 5 * RATE], speech("french")[: 5 * RATE]]
    stream, size = lingoscope.Stream(RATE, languages="ru,fr,de"), round(block_seconds * RATE)
    assert stream.result().status == "no_speech"
    now = [stream.add(sound[first : first + size]) for first in range(0, len(sound), size)]
    assert now[-1].language == "fr"
    streamed, whole = (
        stream.result(),
        lingoscope.identify(lingoscope.Samples(sound, RATE), languages="ru,fr,de"),
    )
    assert [segment.language for segment in streamed.segments] == ["ru", "fr"]
    assert streamed.segments[0].end == pytest.approx(whole.segments[0].end, abs=1.2)
    assert streamed.duration == whole.duration


def test_results_become_a_table_of_numbers_and_a_label_file(samples, tmp_path):
    results = list(lingoscope.identify_many([samples / "russian.flac", tmp_path / "gone.wav"]))
    frame = lingoscope.to_frame(results)
    assert tuple(frame.columns) == catalogue.COLUMNS
    assert (list(frame.status), frame.iso639_3[0]) == (["ok", "error"], "rus")
    assert lingoscope.to_frame(results[1]).confidence.dtype == frame.confidence.dtype == float
    lingoscope.write_labels(results[0], str(tmp_path / "a.TextGrid"))
    found = lingoscope.read_labels(str(tmp_path / "a.TextGrid"))
    assert [(i.value, i.end) for i in found] == [
        ("ru", pytest.approx(s.end, abs=1e-3)) for s in results[0].segments
    ]
    (tmp_path / "mine.txt").write_text("0\t1\tru\n")
    with pytest.raises(lingoscope.UsageError, match="somebody's work"):
        lingoscope.write_labels(results[0], tmp_path / "mine.txt")


@pytest.mark.parametrize(
    "path",
    [
        "audio.source.Samples",
        "annotations.tiers.TierChoice",
        "decision.curves.curves",
        "errors.Cancelled",
        "evaluation.contenders.Recipe",
        "project.project.Project",
    ],
)
def test_the_paths_in_the_first_release_s_manual_still_lead_there(path):
    assert pydoc.locate(f"lingoscope.{path}") is getattr(lingoscope, path.rpartition(".")[2])
