"""Output files: they hold what their suffix says, and replace only what Lingoscope itself wrote there."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from lingoscope.audio.formats import AUDIO_SUFFIXES
from lingoscope.errors import UsageError
from lingoscope.files import check_writable, real_path
from lingoscope.locations import data_folder

_TYPED = (
    "csv doc docx eaf htm html jpeg jpg json jsonl lingomodel ods odt pdf png rtf rttm sqlite srt svg "
    "textgrid tsv txt vtt xls xlsx xml zip"
)
_TYPED_SUFFIXES = AUDIO_SUFFIXES | {f".{suffix}" for suffix in _TYPED.split()}


def check_suffix(path: Path, fitting: Iterable[str], content: str) -> None:
    """Refuse a name that promises something other than `content`. An unheard-of suffix promises nothing."""
    suffixes = list(fitting)
    if path.suffix.lower() in _TYPED_SUFFIXES - {suffix.lower() for suffix in suffixes}:
        raise UsageError(f"{path} would hold {content}: end its name in {suffixes[0]}.")


def check_output(path: Path, *, force: bool = False) -> None:
    """Fail before long work if `path` cannot be written, or may hold something that a person made."""
    check_writable(path)
    if force or not path.is_file() or not path.stat().st_size:
        return
    written = None
    with suppress(OSError, sqlite3.Error), _ledger() as ledger:
        written = ledger.execute("SELECT digest FROM outputs WHERE place = ?", [_place(path)]).fetchone()
    if written is None or written[0] != _digest(path):
        why = "has been changed since Lingoscope wrote it" if written else "exists and may be somebody's work"
        raise UsageError(f"{path} {why}: choose another name, or replace it with --force.")


@contextmanager
def output(path: Path, *, force: bool = False) -> Iterator[None]:
    """Guard a block that writes `path`, and remember the content so that a later run may replace it.

    Only for what can be computed again: an export of a person's labels must not count as replaceable.
    """
    check_output(path, force=force)
    yield
    if path.is_file():
        with suppress(OSError, sqlite3.Error), _ledger() as ledger:  # a failure only costs a later --force
            ledger.execute("INSERT OR REPLACE INTO outputs VALUES (?, ?)", [_place(path), _digest(path)])


@contextmanager
def _ledger() -> Iterator[sqlite3.Connection]:
    data_folder().mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(data_folder() / "outputs.sqlite", timeout=30)) as ledger, ledger:
        ledger.execute("CREATE TABLE IF NOT EXISTS outputs (place BLOB PRIMARY KEY, digest BLOB)")
        yield ledger


def _place(path: Path) -> bytes:
    """Hashed, so that the ledger keeps no names of recordings or people."""
    return hashlib.sha256(os.fsencode(os.path.normcase(real_path(path)))).digest()


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
