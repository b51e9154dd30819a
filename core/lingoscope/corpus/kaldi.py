"""Kaldi data folders: `wav.scp` and `utt2lang`, with `utt2spk`, `spk2gender` and `segments` if there."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from lingoscope.corpus.corpus import SPLITS, BadRow, CorpusError, Row, make_clip, parse_channel, read_lines
from lingoscope.corpus.folders import with_file
from lingoscope.corpus.times import parse_seconds

# The one command that is understood, though never run: it only unpacks a file that we can read ourselves.
_SPH2PIPE = re.compile(r"(?:\S*/)?sph2pipe(?: +(?:-f +(?:wav|rif)|-p|-c +([12])))* +([^\s|;&<>$`]+) *\|")


def find(folder: Path) -> list[Path]:
    return with_file(folder, "wav.scp", depth=2)


def read(folder: Path) -> Iterator[Row]:
    found = find(folder)
    for data in found:
        if not (data / "utt2lang").is_file():
            if len(found) == 1:
                raise CorpusError(f"{data} has no utt2lang: add one, with a line “utterance language” each.")
            yield f"{data} has no utt2lang."
            continue
        yield from _read_folder(data, "" if data == folder else _split(data.name))


def _split(name: str) -> str:
    """`train` for `train` and `lre07_train`; other folders are splits under their own names."""
    return next((word for word in re.split(r"[\W_]", name.lower()) if word in SPLITS), name)


def _read_folder(data: Path, split: str) -> Iterator[Row]:
    recordings, languages, speakers, genders, segments = (
        _mapping(data / name) for name in ("wav.scp", "utt2lang", "utt2spk", "spk2gender", "segments")
    )
    for utterance in dict.fromkeys([*(segments or recordings), *languages]):
        try:
            recording, start, end, side = (
                _stretch(segments.get(utterance, "")) if segments else (utterance, None, None, None)
            )
            if not recordings.get(recording):
                raise BadRow("has no recording in wav.scp")
            path, channel = _source(data, recordings[recording])
            speaker = speakers.get(utterance, "")
            yield make_clip(
                path,
                languages.get(utterance, ""),
                speaker="" if speaker == utterance else speaker,  # Kaldi's way to say "unknown"
                gender=genders.get(speaker, ""),
                split=split,
                start=start,
                end=end,
                channel=side if channel is None else channel,  # what sph2pipe gives has only one
            )
        except BadRow as problem:
            yield f"Utterance {utterance} in {data} {problem}."


def _mapping(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    pairs = ([*line.split(None, 1), ""] for _, line in read_lines(path))
    return {pair[0]: pair[1].strip() for pair in pairs}


def _stretch(entry: str) -> tuple[str, float, float | None, int | None]:
    fields = entry.split()
    if len(fields) < 3:
        raise BadRow("has no recording, start and end in segments")
    start, end = parse_seconds(fields[1]), parse_seconds(fields[2])
    channel = parse_channel(fields[3]) if len(fields) > 3 else None
    return fields[0], start, None if end == -1 else end, channel


def _source(data: Path, entry: str) -> tuple[Path, int | None]:
    """The file and channel. Relative paths start at the recipe's folder, some levels above the data."""
    channel = None
    if unpacked := _SPH2PIPE.fullmatch(entry):
        entry, channel = unpacked[2], int(unpacked[1]) - 1 if unpacked[1] else None
    elif entry.endswith("|"):
        raise BadRow("is a command, and commands are never run: put the audio file's path in wav.scp")
    places = (base / entry for base in (data, *data.parents[:3], Path.cwd()))
    return next((place for place in places if os.path.lexists(place)), data / entry), channel
