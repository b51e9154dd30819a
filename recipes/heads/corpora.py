"""The clips that the built-in models are fitted and chosen on. `test` rows are never read."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lingoscope.audio.decode import AudioFile
from lingoscope.audio.speech import SpeechReader
from lingoscope.audio.utterance import Utterance
from lingoscope.methods.neural.encoders import WHISPER_LANGUAGES

FITTED = (("fleurs", "train"), ("varied", "train"), ("commonvoice", "train"))
HELD_OUT = (("varied", "dev"), ("varied", "unknown"))


@dataclass(frozen=True)
class Row:
    """A clip. `source` is the corpus that it came from, since `varied` gathers many."""

    path: Path
    language: str
    speaker: str
    source: str
    split: str


def rows(speech: Path, corpus: str, split: str) -> list[Row]:
    with (speech / corpus / "manifest.csv").open(encoding="utf-8") as file:
        return [
            Row(
                speech / corpus / row["path"],
                row["language"],
                row["speaker"],
                row.get("source", corpus),
                split,
            )
            for row in csv.DictReader(file)
            if row["split"] == split
        ]


def all_labels(fitted: list[Row]) -> tuple[str, ...]:
    return WHISPER_LANGUAGES + tuple(sorted({row.language for row in fitted} - set(WHISPER_LANGUAGES)))


def tuned_languages(unknown) -> list[str]:
    """The half of the unknown languages that thresholds are set on. The other half is for reporting."""
    return sorted(set(unknown))[::2]


@cache
def utterances(row: Row) -> list[Utterance]:
    return list(SpeechReader(AudioFile(row.path), longest=30))
