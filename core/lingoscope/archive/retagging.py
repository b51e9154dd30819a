"""A copy of a file with other language tags. Sound, picture and subtitles are copied packet for packet."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from lingoscope import iso639
from lingoscope.audio.container import MediaFile
from lingoscope.audio.tracks import tracks_of
from lingoscope.errors import LingoscopeError
from lingoscope.files import make_folder, replacing
from lingoscope.progress import Monitor

# FFmpeg's muxer, by suffix. Those of one track keep its language among the file's own fields.
_SEVERAL_TRACKS = {
    **dict.fromkeys([".mkv", ".mka"], "matroska"),
    **dict.fromkeys([".webm", ".weba"], "webm"),
    **dict.fromkeys([".mp4", ".m4v", ".m4a", ".m4b"], "mp4"),
    **dict.fromkeys([".ts", ".mts", ".m2ts"], "mpegts"),
    **dict.fromkeys([".ogg", ".oga", ".ogv", ".opus"], "ogg"),
    ".mov": "mov",
}
_ONE_TRACK = {".mp3": "mp3", ".flac": "flac", ".wav": "wav", ".bwf": "wav"}
_BIBLIOGRAPHIC = ("matroska", "webm", "mpegts", "mp3", "mov")  # these say "ger", and the others "deu"


def write_tagged_copy(source: Path, target: Path, languages: Mapping[int, str], monitor: Monitor) -> None:
    """`languages` are codes by sound track. The copy is read back, and kept only if nothing in it differs."""
    muxer = (_SEVERAL_TRACKS | _ONE_TRACK).get(source.suffix.lower())
    media = MediaFile(source)
    if muxer is None or media.parts > 1:
        raise LingoscopeError(f"{source} is in a format whose language tags cannot be written.")
    if target.exists():
        raise LingoscopeError(f"{target} is there already.")
    codes = {track: _code(language, muxer) for track, language in languages.items()}
    make_folder(target.parent, parents=True)
    with replacing(target) as draft:
        try:
            with media.open() as original:
                written = _remux(original, draft, muxer, codes, monitor)
            with MediaFile(draft).open() as copy:
                tags = {track.track: track.tag for track in tracks_of(copy)}
                found = _Checksums()
                for packet in _packets(copy, monitor):
                    found.add(packet)
        except (av.FFmpegError, ValueError) as error:
            raise LingoscopeError(f"{source} cannot be copied without re-encoding: {error}.") from error
        if found.by_stream != written.by_stream:
            raise LingoscopeError(f"{source} cannot be copied without a change to its content.")
        if any(tags.get(track) != language for track, language in languages.items()):
            raise LingoscopeError(f"{source} is in a format that has no tag for this language.")


class _Checksums:
    def __init__(self) -> None:
        self.by_stream: dict[int, int] = defaultdict(int)

    def add(self, packet: "av.Packet[Any]") -> None:
        self.by_stream[packet.stream_index] = zlib.crc32(packet, self.by_stream[packet.stream_index])


def _code(language: str, muxer: str) -> str:
    entry = iso639.entries()[language]
    return (muxer in _BIBLIOGRAPHIC and entry.bibliographic) or entry.part3


def _remux(
    original: InputContainer, draft: Path, muxer: str, codes: Mapping[int, str], monitor: Monitor
) -> _Checksums:
    options = {}
    if muxer == "wav":
        options = {"rf64": "auto", "write_bext": str(int("time_reference" in original.metadata))}
    sums = _Checksums()
    with av.open(f"file:{draft}", "w", format=muxer, container_options=options) as copy:
        copy.metadata.update(original.metadata)
        copy.set_chapters(original.chapters())
        streams = {}
        for stream in original.streams:
            if stream.type == "data" and muxer in ("mp4", "mov"):
                continue  # chapters and timecode, which the muxer makes anew
            twin = streams[stream.index] = copy.add_stream_from_template(stream, opaque=True)
            twin.metadata.update(stream.metadata)
            twin.disposition = stream.disposition
        for track, code in codes.items():
            fields = (
                copy.metadata
                if muxer in _ONE_TRACK.values()
                else streams[original.streams.audio[track].index].metadata
            )
            for key in [key for key in fields if key.lower() == "language"]:
                del fields[key]
            fields["language"] = code
        for packet in _packets(original, monitor):
            packet.stream = streams[packet.stream_index]
            sums.add(packet)
            copy.mux(packet)
    return sums


def _packets(container: InputContainer, monitor: Monitor) -> Iterator["av.Packet[Any]"]:
    is_mp4 = "mp4" in container.format.name
    for packet in container.demux():
        monitor.check()
        if packet.size and not (is_mp4 and packet.stream.type == "data"):
            yield packet
