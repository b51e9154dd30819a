"""Long recordings in the forms that archives hold, made by copying ten minutes of speech end to end."""

import subprocess
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.harness import Bench, mono_16k

_PIECE_SECONDS = 600
_PICTURE = "-f lavfi -i testsrc=s=320x180:r=25 -c:v mpeg4 -g 250 -q:v 20 -shortest"
FORMS = {
    "wav": "",
    "flac": "-ar 44100",
    "mp3": "-ar 44100 -ac 2 -q:a 6",
    "opus": "-b:a 24k -compression_level 0",
    "mp4": f"{_PICTURE} -ar 48000 -ac 2 -c:a aac -aac_coder fast",
    "mkv": f"{_PICTURE} -ar 48000 -af aformat=channel_layouts=5.1 -c:a ac3 -b:a 192k",
}


def programme(bench: Bench, form: str, hours: float) -> Path:
    """German, but for an English minute in every ten. Needs the program ffmpeg."""
    source, piece = bench.work / "programme.wav", bench.work / f"programme-piece.{form}"
    path = bench.work / f"programme-{hours:g}h.{form}"
    if not source.exists():
        spoken = [
            np.resize(
                np.concatenate([mono_16k(c.path) for c in bench.clips("commonvoice", "test", [code])]),
                seconds * 16000,
            )
            for code, seconds in (("en", 60), ("de", _PIECE_SECONDS - 60))
        ]
        soundfile.write(source, np.concatenate(spoken).clip(-1, 1), 16000, "PCM_16")
    if not piece.exists():
        _ffmpeg("-i", source, *FORMS[form].split(), piece)
    if not path.exists():
        # A FLAC file that is only copied keeps the first piece's length in its header.
        how = ("-compression_level", 0) if form == "flac" else ("-c", "copy")
        _ffmpeg("-stream_loop", round(hours * 3600 / _PIECE_SECONDS) - 1, "-i", piece, *how, path)
    return path


def _ffmpeg(*words: object) -> None:
    path = Path(str(words[-1]))
    draft = path.with_stem("draft")
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, words[:-1]), draft], check=True)
    draft.replace(path)
