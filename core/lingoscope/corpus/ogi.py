"""The OGI Multilanguage Corpus: `calls/<language>/<nn>/` (1994) or `speech/<language>/<nn>/` (1.2)."""

import re
from collections.abc import Iterator
from pathlib import Path

from lingoscope.audio.formats import audio_files
from lingoscope.corpus.corpus import BadRow, Row, make_clip
from lingoscope.corpus.folders import subfolders
from lingoscope.files import cause

# KOcall-70-G.nlang.wav in version 1.2, and ko070nlg.wav in 1994.
_CALL = re.compile(r"[a-z]{2}(?:call-(\d+)-.*|(\d{3})[a-z0-9]{3})\.wav", re.IGNORECASE)


def find(folder: Path) -> Path | None:
    """The folder that holds the languages."""
    named = [child for child in subfolders(folder) if child.name.lower() in ("calls", "speech")]
    for root in (*named, folder):
        for language in subfolders(root)[:3]:
            first = next(audio_files(language), None)
            if (
                first
                and first.parent.parent == language
                and first.parent.name.isdigit()
                and _CALL.fullmatch(first.name)
            ):
                return root
    return None


def read(folder: Path) -> Iterator[Row]:
    errors: list[OSError] = []
    for language in subfolders(find(folder) or folder):
        for path in audio_files(language, errors.append):
            try:
                if not (call := _CALL.fullmatch(path.name)):
                    raise BadRow("has no call number in its name")
                yield make_clip(path, language.name, speaker=f"{language.name}-{int(call[1] or call[2])}")
            except BadRow as problem:
                yield f"{path} {problem}."
    yield from (f"{error.filename} cannot be read: {cause(error)}." for error in errors)
