import queue
import resource
import signal
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from lingoscope.audio.decode import AudioFile
from lingoscope.errors import LingoscopeError
from lingoscope.project.project import Project
from lingoscope.recording import recorder as recorder_module
from lingoscope.recording.recorder import Recorder
from lingoscope.recording.take import Take, _flattened, interrupted_takes
from lingoscope.recording.wav import SoundFormat, WavWriter, seal

SOUND = SoundFormat(16000)
STEP = 2.0**-23


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "project")


@pytest.fixture
def recorder():
    made = Recorder(SOUND, queue.SimpleQueue())
    yield made
    made.close()


def noise(seconds, seed=0, channels=1):
    return np.random.default_rng(seed).uniform(-0.5, 0.5, (round(seconds * 16000), channels)).astype("f4")


def outcome(recorder):
    return recorder.finished.get(timeout=60)


def samples_of(recording):
    return soundfile.read(recording.path, dtype="float32", always_2d=True)[0]


def spans(project, recording):
    return [(label.start, label.end, label.language) for label in project.labels.of(recording.id)]


@pytest.mark.parametrize("bits", [16, 24])
@pytest.mark.parametrize("channels", [1, 2])
def test_the_file_is_whole_after_every_block(tmp_path, bits, channels):
    writer = WavWriter(tmp_path / "a.wav", SoundFormat(16000, bits, channels))
    sound = noise(0.3, channels=channels)
    for end in (1001, 2002, len(sound)):
        writer.append(sound[writer.frames : end])
        by_libsndfile = soundfile.read(tmp_path / "a.wav", always_2d=True)[0]
        np.testing.assert_allclose(by_libsndfile, sound[:end], atol=2.0**-bits)
    writer.close()
    np.testing.assert_allclose(AudioFile(tmp_path / "a.wav").read().data.T, sound, atol=2.0**-bits)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(cut=st.integers(44, 344), channels=st.sampled_from([1, 2]))
def test_a_file_cut_anywhere_is_sealed_to_its_whole_frames(tmp_path_factory, cut, channels):
    path, sound = tmp_path_factory.mktemp("cut") / "a.wav", SoundFormat(16000, 24, channels)
    writer = WavWriter(path, sound)
    writer.append(noise(0.01, channels=channels))
    writer.close()
    path.write_bytes(path.read_bytes()[:cut])
    assert seal(path) == seal(path) == (sound, (cut - 44) // sound.frame_bytes)
    assert soundfile.info(path).frames == (cut - 44) // sound.frame_bytes


def test_a_pause_leaves_out_exactly_what_came_during_it(project, recorder):
    before, first, between, second = (noise(0.5, seed) for seed in range(4))
    recorder.feed(before)
    recorder.start(Take.begin(project, SOUND, speaker_id=project.speakers.add("Ana").id))
    recorder.feed(first)
    recorder.pause(True)
    recorder.feed(between)
    recorder.pause(False)
    recorder.feed(second)
    recorder.stop()
    ended = outcome(recorder)
    assert (ended.problem, ended.flaws) == (None, ())
    recording = ended.take.keep()
    assert project.recordings.all() == [recording]
    assert project.speakers.get(recording.speaker_id).name == "Ana"
    np.testing.assert_allclose(samples_of(recording), np.r_[first, second], atol=STEP)
    assert not list((project.folder / "takes").iterdir())


def test_a_timed_take_has_its_exact_length_and_labels_itself(project, recorder):
    recorder.start(Take.begin(project, SOUND, language="fa", note="سلام"), seconds=1.25)
    for _ in range(5):
        recorder.feed(noise(0.3))
    recording = outcome(recorder).take.keep()
    assert spans(project, recording) == [(0, 1.25, "fa")]
    assert project.labels.of(recording.id, "text")[0].value == "سلام"


@pytest.mark.parametrize(
    ("block", "gap", "flaw"),
    [
        (np.ones((800, 1)), False, "clips"),
        (np.zeros((800, 1)), False, "silent"),
        (noise(0.1), True, "1 place"),
    ],
)
def test_flaws_are_named(project, recorder, block, gap, flaw):
    recorder.start(Take.begin(project, SOUND))
    recorder.feed(block)
    recorder.feed(block, after_gap=gap)
    recorder.stop()
    assert flaw in " ".join(outcome(recorder).flaws)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 20), st.none() | st.integers(0, 25), st.sampled_from(["a", "b", None])))
)
def test_later_marks_cover_earlier_ones(marks):
    expected, found = [None] * 18, [None] * 18
    for start, end, language in marks:
        expected[start:end] = [language] * len(expected[start:end])
    for start, end, language in _flattened(marks, 18):
        assert found[start:end] == [None] * (end - start)
        found[start:end] = [language] * (end - start)
    assert found == expected


def test_a_discarded_take_can_be_restored_and_an_empty_one_leaves_nothing(project):
    for seconds in (0, 0.2):
        take = Take.begin(project, SOUND)
        take.append(noise(seconds))
        take.finish()
        take.discard()
    assert project.recordings.all() == project.recordings.unfinished_takes() == []
    assert [recording.seconds for recording in project.recordings.deleted()] == [0.2]
    assert len(list(project.recordings.folder.iterdir())) == 1


@pytest.mark.parametrize("says_so", [True, False])
def test_an_unplugged_microphone_ends_the_take_with_all_its_sound(project, monkeypatch, says_so):
    take = Take.begin(project, SOUND)
    monkeypatch.setattr(recorder_module, "UNPLUGGED_SECONDS", 60 if says_so else 0.5)
    recorder = Recorder(SOUND, queue.SimpleQueue())
    recorder.start(take)
    recorder.feed(noise(0.7))
    if says_so:
        recorder.input_ended()
    ended = outcome(recorder)
    recorder.close()
    assert "unplugged" in ended.problem
    assert recorder.lost_input
    assert ended.take.keep().seconds == 0.7


def test_a_full_disk_keeps_what_fitted_and_offers_it_once_there_is_room(project, recorder):
    take, sound = Take.begin(project, SOUND, language="en"), noise(1)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (44 + 3 * 4000 + 2, usual[1]))  # writes now fail in mid-frame
    try:
        recorder.start(take)
        for block in np.split(sound, 10):
            recorder.feed(block)
        problem = outcome(recorder).problem
        with pytest.raises(LingoscopeError, match="full"):
            take.keep()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert "cannot be written" in problem
    (offered,) = interrupted_takes(project)
    recording = offered.keep()
    np.testing.assert_allclose(samples_of(recording), sound[:4000], atol=STEP)
    assert spans(project, recording) == [(0, 0.25, "en")]


def test_a_folder_that_cannot_be_written_is_named_and_nothing_is_left(project):
    (project.folder / "takes").write_text("in the way")
    with pytest.raises(LingoscopeError, match="Nothing can be recorded in"):
        Take.begin(project, SOUND)
    assert project.recordings.unfinished_takes() == []


RECORD_FOR_EVER = """
import queue, sys, time
import numpy as np
from lingoscope.project.project import Project
from lingoscope.recording.recorder import Recorder
from lingoscope.recording.take import Take
from lingoscope.recording.wav import SoundFormat

take = Take.begin(Project.open(sys.argv[1]), SoundFormat(16000))
recorder = Recorder(take.sound, queue.SimpleQueue())
recorder.start(take)
take.mark("en", 0.0)
take.mark("es", 0.5)
for fed in range(0, 10**9, 800):
    recorder.feed(((np.arange(fed, fed + 800) % 1000) / 2048)[:, None])
    print(fed + 800, flush=True)
    time.sleep(0.05)
"""


def test_killing_the_process_costs_less_than_a_second_and_the_next_start_finds_the_take(project):
    command = [sys.executable, "-c", RECORD_FOR_EVER, project.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            while int(process.stdout.readline()) < 32000 or b"es" not in journal(project).read_bytes()[-12:]:
                pass
            assert interrupted_takes(project) == [], "a take that is being recorded is not offered"
        finally:
            process.send_signal(signal.SIGKILL)
        fed = max([32000, *map(int, process.stdout.read().split())])
    (take,) = interrupted_takes(Project.open(project.folder))
    recording = take.keep()
    heard = samples_of(recording)[:, 0]
    assert len(heard) >= fed - 16000
    np.testing.assert_array_equal(heard * 2048, np.arange(len(heard)) % 1000)
    assert spans(project, recording) == [(0, 0.5, "en"), (0.5, recording.seconds, "es")]
    assert interrupted_takes(project) == []


def journal(project):
    return next((project.folder / "takes").glob("[0-9]*.json"))


@pytest.mark.parametrize("content", [b"", b"[1]", b'{"note": "", "marks": [[1]]}', b"\xff\xfe"])
def test_a_damaged_journal_does_not_hold_the_sound_back(project, content):
    take = Take.begin(project, SOUND, language="en")
    take.append(noise(0.2))
    take.finish()
    take.release()
    journal(project).write_bytes(content)
    assert [found.keep().seconds for found in interrupted_takes(project)] == [0.2]
