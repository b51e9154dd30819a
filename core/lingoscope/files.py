"""Reading users' text files, and writing files whole or not at all."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lingoscope.errors import LingoscopeError

MAX_TEXT_BYTES = 512 << 20


def read_text(path: Path) -> str:
    """The text of a manifest or label file, in whatever encoding it was saved."""
    from charset_normalizer import from_bytes

    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise LingoscopeError(f"{path} is larger than the limit of {MAX_TEXT_BYTES >> 20} MB for text.")
        content = path.read_bytes()
    except OSError as error:
        raise LingoscopeError(f"{path} cannot be read: {cause(error)}.") from error
    with suppress(UnicodeDecodeError):
        if b"\0" not in content:  # the library takes some short, valid UTF-8 for another encoding
            return content.decode("utf-8-sig")
    if (text := from_bytes(content).best()) is None:
        raise LingoscopeError(f"{path} is not a text file.")
    return str(text)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It replaces `path` only if the block succeeds."""
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # a pipe or device, such as /dev/stdout, must not be replaced
        return
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}{target.suffix}")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        raise LingoscopeError(f"{path} cannot be written: {cause(error)}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: Path, content: str | bytes) -> None:
    """Write bytes, or text as UTF-8, atomically."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode(errors="surrogateescape") if isinstance(content, str) else content)


def safe_name(text: str) -> str:
    """Users' text as one file or folder name that is valid on every system and leads nowhere else."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", text).strip(". ")
    name = name.encode(errors="ignore")[:120].decode(errors="ignore").rstrip(". ") or "_"
    return f"_{name}" if re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name.lower()) else name


def cause(error: OSError) -> str:
    """The system's reason, fit for the middle of a sentence."""
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]
