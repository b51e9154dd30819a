"""A folder per language, with or without a folder per speaker, and with or without one per split."""

from collections.abc import Iterator
from pathlib import Path

from lingoscope.audio.formats import audio_files
from lingoscope.corpus.corpus import SPLITS, BadRow, Row, make_clip
from lingoscope.files import cause
from lingoscope.languages import tidy

# Folders that only say what is in them, and so name no speaker.
_PLAIN_FOLDERS = frozenset(["audio", "clips", "wav", "wavs", "flac", "mp3", "recordings", "sounds"])


def read(folder: Path) -> Iterator[Row]:
    errors: list[OSError] = []
    for path in audio_files(folder, errors.append):
        names = folder_names(path, folder)
        split = next((name for name in names[:3] if name in SPLITS), "")
        language, speaker, *_ = [name for name in names if name != split] + ["", ""]
        try:
            yield make_clip(path, language, speaker=speaker, split=split)
        except BadRow:
            yield f"{path} is not inside a folder named after its language."
    yield from (f"{error.filename} cannot be read: {cause(error)}." for error in errors)


def folder_names(path: Path, root: Path) -> list[str]:
    """The names of the folders between `root` and a file that say something about it."""
    return [name for name in map(tidy, path.parts[len(root.parts) : -1]) if name not in _PLAIN_FOLDERS]


def with_file(folder: Path, *names: str, depth: int) -> list[Path]:
    """The outermost folders, at most `depth` below this one, that hold one of some files."""
    if any((folder / name).exists() for name in names):
        return [folder]
    if depth == 0:
        return []
    return [found for child in subfolders(folder) for found in with_file(child, *names, depth=depth - 1)]


def subfolders(folder: Path) -> list[Path]:
    """The visible ones, in order of name. None if the folder cannot be listed."""
    return sorted(child for child in folder.glob("*/") if not child.name.startswith("."))
