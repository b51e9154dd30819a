"""One recording, saved in the forms that users bring, keeps its language and length."""

import shutil
import subprocess

import pytest

import lingoscope
from tests.sounds import save, speech

pytestmark = pytest.mark.skipif(
    not (shutil.which("ffmpeg") and shutil.which("sox")), reason="needs ffmpeg and sox"
)

SECONDS = 6
FFMPEG = {
    "u8.wav": "-c:a pcm_u8",
    "s24.wav": "-c:a pcm_s24le -ar 96000",
    "double.wav": "-c:a pcm_f64le -ar 44100 -ac 2",
    "surround.wav": "-ac 6",
    "quiet.wav": "-c:a pcm_f32le -af volume=-60dB",
    "right-only.wav": "-af pan=stereo|c1=c0",
    "opposite.wav": "-af pan=stereo|c0=c0|c1=-1*c0",
    "two-microphones.wav": "-af pan=stereo|c0=c0|c1=0.7*c0,adelay=0|4",
    "offset.wav": "-af volume=0.5,dcshift=0.3",
    "rf64.wav": "-rf64 always",
    "mulaw.wav": "-ar 8000 -c:a pcm_mulaw",
    "adpcm.wav": "-ar 8000 -c:a adpcm_ima_wav",
    "gsm.wav": "-ar 8000 -c:a libgsm_ms",
    "low-rate.mp3": "-b:a 16k",
    "no-header.mp3": "-q:a 2 -write_xing 0",
    "mp3-named.wav": "-f mp3",
    "video.mp4": "-f lavfi -i color=s=32x32:r=2:d=6 -c:v mpeg4",
    "a.ulaw": "-ar 8000 -f mulaw",
    "a.alaw": "-ar 8000 -f alaw",
    "a.sln": "-ar 8000 -f s16le",
    "a.g722": "-f g722",
    "nº 3: 東京 %d.WAV": "",
    **{f"a.{suffix}": "" for suffix in ("flac", "ogg", "opus", "m4a", "webm", "wma", "aiff", "au", "caf")},
}
SOX = {"a.gsm": "", "a.amr": "-t amr-nb -C 7", "a.sph": "-b 16", "sphere-named.wav": "-t sph -b 16"}


@pytest.fixture(scope="module")
def model():
    return lingoscope.load_model("fast")


@pytest.mark.parametrize("name", [*FFMPEG, *SOX])
def test_form_gives_the_language_and_length(name, tmp_path, model):
    source = save(tmp_path / "source.wav", speech("russian", SECONDS), subtype="PCM_16")
    if name in FFMPEG:
        command = ["ffmpeg", "-v", "error", "-i", source, *FFMPEG[name].split(), tmp_path / name]
    else:
        command = ["sox", source, "-r", "8000", *SOX[name].split(), tmp_path / name]
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL)

    result = lingoscope.identify(tmp_path / name, model=model)

    assert (result.status, result.language, result.warning) == ("ok", "ru", None)
    assert result.duration == pytest.approx(SECONDS, abs=0.3)
    assert {segment.channel for segment in result.segments} == {None}
