"""Copies on their way into a project. Each is locked while it is written, so a stray one can be told."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from lingoscope.files import draft_beside

_DRAFT = re.compile(r"\.[0-9a-f]{32}")


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A hidden path to write to and rename. Whatever is left of it is erased."""
    draft = draft_beside(folder / "copy")
    with _holding(draft):
        yield draft


def erase_stray_drafts(folder: Path) -> None:
    """Erase what killed imports left. The system releases a lock when its process dies."""
    with suppress(OSError):
        for name in {path.stem for path in folder.glob(".*") if _DRAFT.fullmatch(path.stem)}:
            with suppress(OSError), _holding(folder / name):  # a lock that is held raises TimeoutError
                pass


@contextmanager
def _holding(draft: Path) -> Iterator[None]:
    lock = FileLock(draft.with_suffix(".lock"), blocking=False)
    lock.acquire()
    try:
        yield
    finally:
        with suppress(OSError):
            draft.unlink()
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()
