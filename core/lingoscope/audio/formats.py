"""Which files are taken for audio."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

# Files with no header, by suffix: FFmpeg's format, and the rate where the format does not fix it.
HEADERLESS: dict[str, tuple[str, int | None]] = {
    **dict.fromkeys([".ulaw", ".ul", ".mulaw", ".pcmu"], ("mulaw", 8000)),
    **dict.fromkeys([".alaw", ".al", ".pcma"], ("alaw", 8000)),
    **{f".sln{khz}": ("s16le", 1000 * khz) for khz in (12, 16, 24, 32, 48, 96)},
    ".sln": ("s16le", 8000),
    ".sln44": ("s16le", 44100),
    ".g722": ("g722", None),
    ".gsm": ("gsm", None),
}

# Only formats that hold their own sound. Playlists would let a file open other files or the network.
CONTAINERS = (
    "aac,ac3,aiff,alaw,amr,amrnb,amrwb,ape,asf,au,avi,caf,dss,dts,eac3,flac,flv,g722,gsm,ircam,loas,"
    "matroska,mov,mp3,mpc,mpc8,mpeg,mpegts,mulaw,mxf,nistsphere,ogg,oma,rm,s16le,shn,sox,tta,voc,w64,wav,wv"
)

_WITH_HEADER = (
    "3g2 3ga 3gp aac ac3 aif aifc aiff amr ape asf au avi awb bwf caf dss dts eac3 ec3 flac flv m2t m2ts "
    "m4a m4b m4v mka mkv mov mp2 mp3 mp4 mpeg mpg mts mxf nist oga ogg ogv oma opus rf64 shn snd sph spx ts "
    "tta vob voc w64 wav wave weba webm wma wmv wv"
)
AUDIO_SUFFIXES = frozenset(HEADERLESS) | {f".{suffix}" for suffix in _WITH_HEADER.split()}


def is_audio_name(name: str) -> bool:
    """Hidden files are left out: macOS puts a `._name.wav` beside each recording on foreign disks."""
    return not name.startswith(".") and f".{name.rpartition('.')[2].lower()}" in AUDIO_SUFFIXES


def audio_files(folder: Path, on_error: Callable[[OSError], None] | None = None) -> Iterator[Path]:
    """The recordings in a folder and its subfolders, in order of name. Linked folders count once."""
    seen = {os.path.realpath(folder)}
    for parent, folders, names in os.walk(folder, onerror=on_error, followlinks=True):
        yield from (Path(parent, name) for name in sorted(names) if is_audio_name(name))
        fresh = {os.path.realpath(Path(parent, name)): name for name in sorted(folders, reverse=True)}
        folders[:] = sorted(name for real, name in fresh.items() if real not in seen and name[0] != ".")
        seen.update(fresh)
