import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from lingoscope.display import peaks
from lingoscope.display import sound as sound_module
from lingoscope.display.columns import LEVELS, Spectrogram, bands, envelope
from lingoscope.display.sound import FileSound, LiveSound
from lingoscope.errors import AudioError
from lingoscope.features.band_energies import band_energies
from lingoscope.progress import Monitor
from tests.sounds import RATE, save, silence, speech, tone


def loaded(path):
    sound = FileSound(path)
    sound.load(Monitor())
    return sound


@pytest.mark.parametrize("suffix", [".wav", ".flac"])
@pytest.mark.parametrize("hop", [1, 16, 256, 4096])
def test_the_envelope_is_exact_at_every_zoom(tmp_path, suffix, hop):
    left, right = speech("english", 6), speech("french", 6)
    sound = loaded(save(tmp_path / f"call{suffix}", left, right, subtype="PCM_16"))
    first = 20_000 // hop
    groups = np.stack([left, right])[:, first * hop : (first + 16) * hop].reshape(2, 16, hop)
    expected = [groups.min(axis=2), groups.max(axis=2), np.square(groups).mean(axis=2)]
    assert envelope(sound, first, 16, hop) == pytest.approx(np.array(expected), abs=1e-4)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.integers(0, 3000), min_size=1, max_size=12))
def test_peaks_do_not_depend_on_blocks_and_stay_the_same_size(sizes):
    samples = np.random.default_rng(0).normal(size=(1, sum(sizes))).astype(np.float32)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(peaks, "_CAPACITY", 8)
        kept = peaks.Peaks(1)
        for block in np.split(samples, np.cumsum(sizes), axis=1):
            kept.add(block)
        kept.finish()
    whole = np.pad(samples, ((0, 0), (0, 8 * kept.bucket - sum(sizes)))).reshape(1, 8, -1)
    assert kept.columns(0, 8, kept.bucket) == pytest.approx(peaks.outline(whole), abs=1e-4)


@pytest.mark.parametrize("hop", [8, 512, 16384])
@pytest.mark.parametrize(("band", "hertz"), [("wide", 130), ("narrow", 25)])
def test_a_tone_is_drawn_at_its_time_and_frequency_even_in_opposite_phase(tmp_path, band, hertz, hop):
    samples = np.r_[silence(4.096), tone(4.096, 1500)]
    sound = loaded(save(tmp_path / "tone.wav", samples, -samples))
    reach = max(512 // hop, 1)
    levels = LEVELS[Spectrogram(band, 4000)(sound, 65536 // hop - reach - 1, 2 * reach + 2, hop)]
    assert levels[:, 0].max() == LEVELS[0]
    assert (levels[:, -1].argmax() + 0.5) * 4000 / len(levels) == pytest.approx(1500, abs=hertz)
    assert levels[:, -1].max() == pytest.approx(-14.5, abs=2)


def test_only_the_narrow_band_parts_harmonics(tmp_path):
    sound = loaded(save(tmp_path / "two.wav", tone(2, 1000, 1120)))
    for band, expected in (("wide", 1), ("narrow", 2)):
        spectrum = Spectrogram(band, 2000)(sound, 4, 1, 2048)[:, 0].astype(int)
        assert np.diff((spectrum > spectrum.max() - 8).astype(int)).clip(0).sum() == expected


def test_band_columns_agree_with_the_feature_and_meet_without_a_step(tmp_path):
    samples = speech("english", 8)
    sound = loaded(save(tmp_path / "speech.wav", samples))
    whole = bands(sound, 0, 256, 400)
    feature = 10 * np.log10((10 ** (band_energies(samples, RATE)[:768] / 10)).reshape(256, 3, 5).mean(axis=1))
    assert np.median(np.abs(whole - feature.T)) < 0.1
    halves = np.hstack([bands(sound, 0, 128, 400), bands(sound, 128, 128, 400)])
    assert np.abs(halves - whole)[:, 126:130].max() < 1


def test_a_wav_whose_header_was_never_finished_is_drawn_whole(tmp_path):
    path = save(tmp_path / "cut.wav", speech("english", 5), subtype="PCM_16")
    content = bytearray(path.read_bytes())
    content[4:8], content[40:44] = (2036).to_bytes(4, "little"), (2000).to_bytes(4, "little")
    path.write_bytes(content)
    assert loaded(path).seconds == pytest.approx(5)


def test_a_bulky_compressed_file_is_kept_at_a_lower_rate(tmp_path, monkeypatch):
    monkeypatch.setattr(sound_module, "_LARGEST_FULL_RATE_SPOOL", 1000)
    soundfile.write(tmp_path / "long.flac", tone(3, 500), 48000)
    sound = loaded(tmp_path / "long.flac")
    assert (sound.rate, sound.recorded_rate, sound.seconds) == (16000, 48000, pytest.approx(1))


def test_a_file_that_vanishes_is_named(tmp_path):
    sound = loaded(save(tmp_path / "gone.wav", tone(1, 500)))
    (tmp_path / "gone.wav").unlink()
    with pytest.raises(AudioError, match=r"gone\.wav can no longer be read"):
        Spectrogram()(sound, 0, 4, 64)


def test_a_live_sound_keeps_its_latest_samples():
    sound, samples = LiveSound(100, 1), np.arange(1, 15001, dtype=np.float32)
    for block in np.split(samples, 30):
        sound.append(block[None])
    old, recent = sound.snippets(np.array([0, 14990]), 20)[0]
    assert not old.any()
    assert recent.tolist() == [*samples[-10:], *[0] * 10]
