import shutil
from dataclasses import replace

import pytest
import soundfile

from lingoscope.audio.source import resample
from lingoscope.segments import Clip
from lingoscope.training.audit import audit


@pytest.fixture
def clips(samples):
    """Two speakers of each of two languages, as far as the labels say."""
    rows = [("english", "en", "a"), ("italian", "en", "b"), ("french", "fr", "c"), ("russian", "fr", "d")]
    return [Clip(samples / f"{name}.flac", language, speaker) for name, language, speaker in rows]


def findings(clips, **options):
    return {f.kind: f for f in audit(clips, **options).findings if f.kind != "little"}


def saved_again(clip, target, rate=None, **options):
    sound, own_rate = soundfile.read(clip.path, dtype="float32")
    soundfile.write(target, 0.5 * resample(sound, own_rate, rate or own_rate), rate or own_rate, **options)
    return replace(clip, path=target)


def test_amounts_are_counted_and_a_sound_corpus_has_no_warning(clips, tmp_path):
    gone = Clip(tmp_path / "gone.wav", "en")
    report = audit([replace(clips[0], start=1, end=3.5), *clips[1:], gone])
    seconds = 2.5 + soundfile.info(clips[1].path).duration
    assert report.labels["en"].amount == (pytest.approx(seconds, abs=0.1), 2, 2)
    assert report.labels["en"].speakers["a"].amount.seconds == 2.5
    assert report.total[1:] == (4, 4)
    assert list(report.unreadable) == [gone]
    assert [finding.kind for finding in report.findings] == ["little"]


def test_one_speaker_of_a_language(clips):
    assert "only one speaker of French" in findings(clips[:3])["one speaker"].message
    bilingual = [replace(clip, speaker="ann") for clip in clips]
    assert "One person speaks throughout" in findings(bilingual)["one speaker"].message
    assert findings(clips[:3], target="speaker") == {}
    assert list(findings([replace(clip, speaker=None) for clip in clips])) == ["no speakers"]


def test_a_language_with_its_own_rate_or_codec(clips, tmp_path):
    def with_french(**form):
        return [*clips[:2], *(saved_again(c, tmp_path / f"{c.speaker}.wav", **form) for c in clips[2:])]

    assert findings(with_french()) == {}  # WAV and FLAC are both lossless
    assert "French: 22.05 kHz" in findings(with_french(rate=22050))["rate"].message
    assert "French: µ-law" in findings(with_french(subtype="ULAW"))["codec"].message


def test_a_copy_under_another_language(clips, tmp_path):
    copy = Clip(shutil.copy(clips[0].path, tmp_path / "copy.flac"), "fr", "e")
    finding = findings([*clips, copy])["duplicate"]
    assert "under different languages" in finding.message
    assert set(finding.clips) == {clips[0], copy}


def test_a_recording_saved_again_in_the_test_split(clips, tmp_path):
    training = [replace(clip, split="train") for clip in clips]
    again = replace(saved_again(clips[0], tmp_path / "again.mp3", rate=16000), split="test")
    found = findings(training, others=[*training, again])
    assert "in different splits" in found["duplicate"].message
    assert found["leak"].clips == (again,)


def test_other_speech_of_the_same_length_is_no_copy(clips, tmp_path):
    cut = []
    for clip, suffix in zip(clips, ("wav", "flac", "wav", "flac"), strict=True):
        sound, rate = soundfile.read(clip.path)
        soundfile.write(tmp_path / f"{clip.speaker}.{suffix}", sound[: 4 * rate], rate)
        cut.append(replace(clip, path=tmp_path / f"{clip.speaker}.{suffix}"))
    assert findings(cut) == {}


def test_stretches_of_one_recording_repeat_only_where_they_overlap(clips):
    first, second, again = (replace(clips[0], start=s, end=s + 2) for s in (0, 2, 2.1))
    assert findings([first, second, *clips[1:]]) == {}
    assert findings([first, second, again, *clips[1:]])["duplicate"].clips == (second, again)


def test_times_in_milliseconds_are_noticed(clips):
    late = replace(clips[0], start=500, end=2500)
    assert findings([late, *clips[1:]])["times"].clips == (late,)
