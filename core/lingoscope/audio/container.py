"""Opening a user's file with FFmpeg, or saying why it cannot be opened."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer

from lingoscope.audio.formats import CONTAINERS, HEADERLESS
from lingoscope.audio.ogg import chain_starts
from lingoscope.errors import AudioError
from lingoscope.files import cause

_UNKNOWN_WAV_BYTES = 0x7FFF0000  # programs that write to a pipe state this much or more
_HEADERS = (b"RIFF", b"RF64", b".snd", b"NIST", b"FORM", b"fLaC", b"OggS")
_LONG_PROBE = {"analyzeduration": str(900 * av.time_base), "probesize": str(200 << 20)}


class Identity(NamedTuple):
    """One version of one file."""

    path: Path
    size: int
    modified: int


class MediaFile:
    """A file that may hold sound. It has one part, but for a chained Ogg file, which has one per link."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.name = os.fspath(path)
        status = self._status()
        if not stat.S_ISREG(status.st_mode):
            raise self.error("is a folder" if stat.S_ISDIR(status.st_mode) else "is not an ordinary file")
        size = status.st_size
        if size == 0:
            raise self.error("is empty")
        self.identity = Identity(self.path.absolute(), size, status.st_mtime_ns)
        try:
            with self.path.open("rb") as file:
                self.head = file.read(1024)
                self._bounds = [*(chain_starts(file, size) if self.head.startswith(b"OggS") else [0]), size]
        except OSError as error:
            raise self.error(f"cannot be read: {cause(error)}") from error
        stated = int.from_bytes(self.head[4:8], "little") if self.head.startswith(b"RIFF") else size
        self.cut_short = size + 1024 < stated < _UNKNOWN_WAV_BYTES
        self._format, self._options = self._how_to_open(unfinished=stated + 1024 < size)

    @property
    def parts(self) -> int:
        return len(self._bounds) - 1

    def open(self, part: int = 0, *, rough_seeks: bool = False) -> InputContainer:
        """With `rough_seeks`, a format that has no index jumps by size instead of reading up to the place."""
        address, options = f"file:{self.identity.path}", dict(self._options)
        if self.parts > 1:
            address = f"subfile,,start,{self._bounds[part]},end,{self._bounds[part + 1]},,:{address}"
            options["protocol_whitelist"] = "file,subfile"
        if rough_seeks:
            # A full index is thinned out, and would lose the file's own table of contents.
            options |= {"fflags": "+fastseek", "indexmem": str(64 << 20)}
        try:
            container = av.open(
                address, format=self._format, container_options=options, metadata_errors="ignore"
            )
        except av.FFmpegError as error:
            self._status()
            if self.path.suffix.lower() in (".raw", ".pcm"):
                raise self.error(
                    "has no header: name its coding with .ulaw, .alaw, .sln or .sln16"
                ) from error
            raise self.error("is not audio in a known format, or its header is damaged") from error
        if "probesize" not in options and _sound_may_come_later(container):
            container.close()
            self._options |= _LONG_PROBE
            return self.open(part, rough_seeks=rough_seeks)
        if not container.streams.audio:
            container.close()
            raise self.error("has no sound track")
        return container

    def check_unchanged(self) -> None:
        status = self._status()
        if (status.st_size, status.st_mtime_ns) != (self.identity.size, self.identity.modified):
            raise self.error("changed while it was being read")

    def error(self, problem: str) -> AudioError:
        return AudioError(f"{self.name or 'A file with no name'} {problem}.")

    def _how_to_open(self, *, unfinished: bool) -> tuple[str | None, dict[str, str]]:
        if self.head.startswith(b"NIST") and b"ulaw,embedded-shorten" in self.head:
            raise self.error("is µ-law SPHERE compressed with shorten: convert it with sph2pipe first")
        options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "file"}
        if unfinished:
            options["ignore_length"] = "1"  # the recorder died before it wrote the final length
        if self.path.suffix.lower() not in HEADERLESS or self.head.startswith(_HEADERS):
            return None, options
        name, rate = HEADERLESS[self.path.suffix.lower()]
        return name, options | ({"sample_rate": str(rate)} if rate else {})

    def _status(self) -> os.stat_result:
        try:
            return os.stat(self.name)  # noqa: PTH116 - Path would take an empty name for this folder
        except UnicodeEncodeError as error:
            raise self.error("has a name that this locale cannot spell: use a UTF-8 locale") from error
        except (FileNotFoundError, ValueError) as error:
            raise self.error("does not exist") from error
        except OSError as error:
            raise self.error(f"cannot be read: {cause(error)}") from error


def _sound_may_come_later(container: InputContainer) -> bool:
    """These formats have no header to describe their tracks, and FFmpeg looks at the first seconds only."""
    known = [stream.codec_context and stream.rate for stream in container.streams.audio]
    return format_of(container) in ("flv", "mpeg", "mpegts") and not (known and all(known))


def format_of(container: InputContainer) -> str:
    """FFmpeg's first name for the container: `mov` for MP4 and `matroska` for WebM."""
    return container.format.name.partition(",")[0]


def timed_streams(container: InputContainer) -> list["av.stream.Stream"]:
    """All but cover pictures."""
    return [s for s in container.streams if not s.disposition & av.stream.Disposition.attached_pic]
