"""Copying recordings into a folder per language, without overwriting anything."""

import filecmp
import itertools
import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lingoscope.decision.result import Result
from lingoscope.errors import LingoscopeError
from lingoscope.files import (
    cause,
    chunks,
    draft_beside,
    safe_name,
)
from lingoscope.languages import display_name
from lingoscope.progress import Monitor


def folder_name(result: Result) -> str:
    """Doubtful files get a folder of their own, so that a language's folder can be trusted."""
    if result.status != "ok" or result.language is None:
        return "Unsure" if result.status == "unsure" else "No speech"
    return safe_name(display_name(result.language))


def copy_by_language(result: Result, destination: Path, monitor: Monitor | None = None) -> Path | None:
    """Copy one result's file and give the copy's path, or None for a result that is an error.

    An equal copy that is already there is kept, so a stopped run can be repeated.
    """
    if result.status == "error":
        return None
    source, folder = Path(result.path), destination / folder_name(result)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for target in _names(folder, source):
            if target.is_file() and filecmp.cmp(source, target, shallow=False):
                return target
            if not target.exists() and _copied(source, target, monitor or Monitor()):
                return target
    except OSError as error:
        raise LingoscopeError(f"{source} cannot be copied to {folder}: {cause(error)}.") from error
    raise AssertionError("there is always another name")


def _names(folder: Path, source: Path) -> Iterator[Path]:
    yield folder / source.name
    # Archives repeat names such as audio.wav thousands of times: counting up from 2 would be quadratic.
    origin = source.absolute().parent
    stem = f"{source.stem} ({safe_name(origin.name)[:40]} {zlib.crc32(bytes(origin)):08x}"
    yield folder / f"{stem}){source.suffix}"
    for number in itertools.count(2):
        yield folder / f"{stem}-{number}){source.suffix}"


def _copied(source: Path, target: Path, monitor: Monitor) -> bool:
    draft = draft_beside(target)
    try:
        with draft.open("xb") as copy:
            copy.writelines(chunks(source, monitor.quiet()))
        try:
            target.touch(exist_ok=False)  # claims the name against other processes
        except FileExistsError:
            return False
        draft.replace(target)
        # Only now, as a locked or read-only draft could not be renamed or removed on macOS and Windows.
        with suppress(OSError):  # some disks keep no times or modes
            shutil.copystat(source, target)
        return True
    finally:
        draft.unlink(missing_ok=True)
