"""Reading users' text files, and writing files whole or not at all."""

import os
import re
import shutil
import stat
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from unicodedata import normalize

from lingoscope.errors import LingoscopeError, UsageError
from lingoscope.progress import Monitor

PathName = str | os.PathLike[str]

MAX_TEXT_BYTES = 512 << 20
_CHUNK_BYTES = 4 << 20


def read_text(path: Path) -> str:
    """The text of a manifest or label file, in whatever encoding it was saved."""
    if (text := decoded(read_bytes(path))) is None:
        raise LingoscopeError(f"{path} is not a text file.")
    return text


def read_bytes(path: Path) -> bytes:
    """The content of an ordinary file that is small enough to be a table."""
    try:
        if not stat.S_ISREG((status := path.stat()).st_mode):
            raise LingoscopeError(f"{path} is not an ordinary file.")
        if status.st_size > MAX_TEXT_BYTES:
            raise LingoscopeError(f"{path} is larger than the limit of {MAX_TEXT_BYTES >> 20} MB for text.")
        return path.read_bytes()
    except OSError as error:
        raise LingoscopeError(f"{path} cannot be read: {cause(error)}.") from error


def decoded(content: bytes) -> str | None:
    """Text in Unicode or in a Windows or ISO code page. None for what is not text."""
    import chardet

    era = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    encoding = chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1, prefer_superset=True)[
        "encoding"
    ]
    return content.decode(encoding, errors="replace") if encoding else None


def chunks(path: Path, monitor: Monitor, stage: str = "Reading") -> Iterator[bytes]:
    """A large file's bytes, with progress."""
    size = max(path.stat().st_size, 1)
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            monitor.report(file.tell() / size, stage)
            yield chunk


def user_path(path: PathName) -> Path:
    """With `~` expanded. Unlike `Path.expanduser`, this takes `~lost.csv` for the name that it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def located(written: str, *folders: Path) -> Path:
    """The file that a table or list means, in the first of `folders` that has it.

    Windows writes backslashes, and macOS decomposes accents.
    """
    if len(folders) == 1 and written.isascii() and "\\" not in written and not written.startswith("~"):
        return folders[0] / written
    portable = os.path.expanduser(written.replace("\\", "/"))  # noqa: PTH111 - never raises
    spellings = dict.fromkeys(
        [written, portable, *(normalize(form, portable) for form in ("NFC", "NFD", "NFKC"))]
    )
    places = (folder / spelling for folder in folders for spelling in spellings)
    return next(filter(os.path.lexists, places), folders[0] / portable)


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, this leaves a loop of links for whatever opens it to report."""
    return Path(os.path.realpath(path))


def draft_beside(path: Path, suffix: str = "") -> Path:
    """A hidden, unused name on the same disk, to be renamed once it is complete."""
    return path.parent / f".{uuid.uuid4().hex}{suffix}"


def unused_path(path: Path) -> Path:
    """`path`, or else the first free one of `name 2.csv`, `name 3.csv`..."""
    numbered = (path.with_stem(f"{path.stem} {number}") for number in count(2))
    return next(each for each in chain([path], numbered) if not os.path.lexists(each))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It replaces `path`, and takes its permissions, only if the block succeeds."""
    target = real_path(path)
    draft = draft_beside(target, target.suffix)
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            yield path  # a pipe or device, such as /dev/stdout, must not be replaced
            return
        _refuse_read_only(path)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(OSError):  # the file is new, or its disk keeps no modes
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise LingoscopeError(f"{path} cannot be written: {cause(error)}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def check_writable(path: Path) -> None:
    """Fail before long work, rather than after it."""
    try:
        if path.is_dir():
            raise UsageError(f"{path} is a folder: give the name of a file.")
        _refuse_read_only(path)
        if path.is_file():
            path.open("rb+").close()  # on Windows, a spreadsheet locks the file that it shows
        if path.is_file() or not path.exists():
            # Not `tempfile`, which on Windows tries names without end in a folder that it may not write to.
            (probe := draft_beside(real_path(path))).touch()
            probe.unlink()
    except OSError as error:
        raise LingoscopeError(f"{path} cannot be written: {cause(error)}.") from error


def _refuse_read_only(path: Path) -> None:
    """Renaming a draft over it would work, but its owner has said that it is not to change."""
    if path.is_file() and not os.access(path, os.W_OK):
        raise LingoscopeError(f"{path} is read-only: choose another name.")


def write_file(path: Path, content: str | bytes) -> None:
    """Write bytes, or text as UTF-8, atomically."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode(errors="surrogateescape") if isinstance(content, str) else content)


def write_csv(path: Path, text: str) -> None:
    """With a byte order mark, without which Excel garbles names in other scripts."""
    write_file(path, f"\ufeff{text}")


def make_folder(folder: Path, *, parents: bool = False) -> None:
    try:
        folder.mkdir(parents=parents, exist_ok=True)
    except OSError as error:
        raise LingoscopeError(f"{folder} cannot be made: {cause(error)}.") from error


def check_unused(folder: Path) -> None:
    """Refuse a folder that holds anything, so that an export neither overwrites nor mixes with old files."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise UsageError(f"{folder} is already in use: export to a new or empty folder.")
    except OSError as error:
        raise LingoscopeError(f"{folder} cannot be written: {cause(error)}.") from error


def safe_name(text: str) -> str:
    """Users' text as one file or folder name that is valid on every system and leads nowhere else."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", text).strip(". ")
    name = name.encode(errors="ignore")[:120].decode(errors="ignore").rstrip(". ") or "_"
    return f"_{name}" if re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name.lower()) else name


def cause(error: OSError) -> str:
    """The system's reason, fit for the middle of a sentence."""
    reason = error.strerror or str(error)
    if isinstance(error, PermissionError) and sys.platform == "win32":
        return "it is open in another program, or you may not use it"
    return reason[:1].lower() + reason[1:]
