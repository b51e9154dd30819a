"""Names and text that people type."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from itertools import count

from lingoscope.errors import UsageError
from lingoscope.languages import canonical

MAX_NAME = 200
MAX_TEXT = 100_000


def checked_name(name: str, of: str) -> str:
    """A name on one line, without stray spaces."""
    printable = re.sub(r"[\x00-\x1f\x7f]", " ", name.encode(errors="replace").decode())
    tidied = " ".join(unicodedata.normalize("NFC", printable).split())
    if not 0 < len(tidied) <= MAX_NAME:
        raise UsageError(f"A {of} needs a name of 1 to {MAX_NAME} characters.")
    return tidied


def language_code(language: str) -> str:
    return canonical(checked_name(language, "language"))


def checked_text(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise UsageError(f"A segment's text can have at most {MAX_TEXT:,} characters.")
    return text if text.strip() else ""


def unused(name: str, taken: Callable[[str], bool]) -> str:
    """`name`, or else the free one after a run of `name 2`, `name 3`... that are taken."""

    def numbered(number: int) -> str:
        return name if number == 1 else f"{name} {number}"

    # By doubling and halving, since thousands of files may have one name.
    free = next(2**power for power in count() if not taken(numbered(2**power)))
    return numbered(bisect_left(range(free), True, free // 2 + 1, key=lambda n: not taken(numbered(n))))
