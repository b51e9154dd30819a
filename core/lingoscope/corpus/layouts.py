"""Telling which layout a corpus has, and reading it."""

from collections.abc import Iterator
from pathlib import Path

from lingoscope.audio.formats import is_audio_name
from lingoscope.corpus import common_voice, fleurs, folders, hugging_face, kaldi, manifest, ogi
from lingoscope.corpus.corpus import Caution, Corpus, CorpusError, Row, check_row_count
from lingoscope.files import cause
from lingoscope.progress import Monitor

_FOLDER_LAYOUTS = (
    ("Kaldi", kaldi.find, kaldi.read),
    ("Common Voice", common_voice.find, common_voice.read),
    ("Common Voice", common_voice.find_spontaneous, common_voice.read_spontaneous),
    ("manifest", manifest.find_splits, manifest.read_splits),
    ("Hugging Face", hugging_face.find, hugging_face.read),
    ("FLEURS", fleurs.find, fleurs.read),
    ("OGI", ogi.find, ogi.read),
)
_EXPECTED = "A corpus is a manifest, a project, or a folder with a folder of recordings for each language."


def read_corpus(path: Path, monitor: Monitor) -> Corpus:
    """A manifest or a corpus folder. Rows that cannot be used are skipped, and listed in `problems`."""
    path = path.absolute()
    clips, problems, cautions = [], [], []
    try:
        layout, rows = _rows(path)
        for number, row in enumerate(rows):
            if number % 200 == 0:
                monitor.report(0, "Reading the corpus")
            check_row_count(path, number + 1)
            if isinstance(row, Caution):
                monitor.warn(row.message)
                cautions.append(row.message)
            elif isinstance(row, str):
                problems.append(row)
            else:
                clips.append(row)
    except OSError as error:
        raise CorpusError(f"{error.filename or path} cannot be read: {cause(error)}.") from error
    if not clips:
        raise CorpusError(f"{path} has no labelled recordings. {problems[0] if problems else _EXPECTED}")
    return Corpus(path, layout, tuple(clips), tuple(problems), tuple(cautions))


def _rows(path: Path) -> tuple[str, Iterator[Row]]:
    if not path.exists():
        raise CorpusError(f"{path} does not exist.")
    if not path.is_dir():
        if is_audio_name(path.name):
            raise CorpusError(f"{path} is a single recording. {_EXPECTED}")
        if path.name == "wav.scp":
            return "Kaldi", kaldi.read(path.parent)
        if common_voice.is_table(path):
            return "Common Voice", common_voice.read_table(path)
        return "manifest", manifest.read(path)
    if table := manifest.find(path):
        return "manifest", manifest.read(table)
    for name, find, read in _FOLDER_LAYOUTS:
        if find(path):
            return name, read(path)
    return "folder per language", folders.read(path)
