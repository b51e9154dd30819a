"""Lists of paths, as `find`, PowerShell, Explorer's "Copy as path" and people write them."""

import codecs
import os
import re


def listed_paths(content: bytes) -> list[str]:
    """One path to a line, or paths separated by NUL, which are taken exactly as they are."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", "replace")
    elif content.startswith(codecs.BOM_UTF8):
        text = content.decode("utf-8", "surrogateescape")
    else:
        text = os.fsdecode(content)
    if "\0" in text:
        return [name for name in text.split("\0") if name.strip()]
    return [name for line in re.split("[\r\n]", text) if (name := _meant(line))]


def _meant(line: str) -> str:
    """Spaces, quotes and a leading # are part of a name only if such a file is there."""
    if os.path.lexists(line):
        return line
    bare = re.sub(r"""^(["'])(.*)\1$""", r"\2", line.strip(" \t\xa0\ufeff\x1a"))
    return "" if bare.startswith("#") and "." not in bare[-6:] else bare
