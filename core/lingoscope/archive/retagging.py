"""A copy of a file with other language tags. Sound, picture and subtitles are never re-encoded."""

import zlib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import av
from av.container import InputContainer

from lingoscope import iso639
from lingoscope.archive import matroska_tags, mp4_tags
from lingoscope.audio.container import MediaFile
from lingoscope.audio.tracks import list_tracks
from lingoscope.errors import LingoscopeError
from lingoscope.files import chunks, make_folder, replacing
from lingoscope.progress import Monitor

# FFmpeg's name for the format, by suffix. Those of one track keep its language among the file's own fields.
_SEVERAL_TRACKS = {
    **dict.fromkeys([".mkv", ".mka", ".webm", ".weba"], "matroska"),
    **dict.fromkeys([".mp4", ".m4v", ".m4a", ".m4b", ".mov", ".3gp"], "mp4"),
    **dict.fromkeys([".ts", ".mts", ".m2ts"], "mpegts"),
    **dict.fromkeys([".ogg", ".oga", ".ogv", ".opus"], "ogg"),
}
_ONE_TRACK = {".mp3": "mp3", ".flac": "flac", ".wav": "wav", ".bwf": "wav"}
_IN_PLACE = {"mp4": mp4_tags.set_languages, "matroska": matroska_tags.set_languages}
_BIBLIOGRAPHIC = ("matroska", "mpegts", "mp3")  # these say "ger", and the others "deu"


def write_tagged_copy(source: Path, target: Path, languages: Mapping[int, str], monitor: Monitor) -> None:
    """`languages` are codes by sound track. The copy is read back, and kept only if it is right."""
    format = (_SEVERAL_TRACKS | _ONE_TRACK).get(source.suffix.lower())
    media = MediaFile(source)
    if format is None or media.parts > 1:
        raise LingoscopeError(f"{source} is in a format whose language tags cannot be written.")
    if target.exists():
        raise LingoscopeError(f"{target} is there already.")
    codes = {track: _code(language, format) for track, language in languages.items()}
    make_folder(target.parent, parents=True)
    with replacing(target) as draft:
        if format in _IN_PLACE:
            with draft.open("wb") as copy:
                copy.writelines(chunks(source, monitor))
            _IN_PLACE[format](draft, codes)
        else:
            try:
                with media.open() as original:
                    _remux(original, draft, format, codes, monitor)
                same = _checksums(media, monitor) == _checksums(MediaFile(draft), monitor)
            except (av.FFmpegError, ValueError) as error:
                raise LingoscopeError(f"{source} cannot be copied without re-encoding: {error}.") from error
            if not same:
                raise LingoscopeError(f"{source} cannot be copied without a change to its content.")
        tags = {track.track: track.tag for track in list_tracks(draft)}
        if any(tags.get(track) != language for track, language in languages.items()):
            raise LingoscopeError(f"{source} has no place for the tag.")


def _code(language: str, format: str) -> str:
    entry = iso639.entries()[language]
    return (format in _BIBLIOGRAPHIC and entry.bibliographic) or entry.part3


def _remux(
    original: InputContainer, draft: Path, format: str, codes: Mapping[int, str], monitor: Monitor
) -> None:
    options = {}
    if format == "wav":
        options = {"rf64": "auto", "write_bext": str(int("time_reference" in original.metadata))}
    with av.open(f"file:{draft}", "w", format=format, container_options=options) as copy:
        copy.metadata.update(original.metadata)
        copy.set_chapters(original.chapters())
        streams = {}
        for stream in original.streams:
            twin = streams[stream.index] = copy.add_stream_from_template(stream, opaque=True)
            twin.metadata.update(stream.metadata)
            twin.disposition = stream.disposition
        for track, code in codes.items():
            sound = streams[original.streams.audio[track].index]
            fields = copy.metadata if format in _ONE_TRACK.values() else sound.metadata
            for key in [key for key in fields if key.lower() == "language"]:
                del fields[key]
            fields["language"] = code
        for packet in original.demux():
            monitor.check()
            if packet.size:
                packet.stream = streams[packet.stream_index]
                copy.mux(packet)


def _checksums(media: MediaFile, monitor: Monitor) -> Counter[int]:
    """Of each stream's packets."""
    sums: dict[int, int] = {}
    with media.open() as container:
        for packet in container.demux():
            monitor.check()
            if packet.size:
                sums[packet.stream_index] = zlib.crc32(packet, sums.get(packet.stream_index, 0))
    return Counter(sums.values())
