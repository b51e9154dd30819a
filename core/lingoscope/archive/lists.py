"""Paths as people give them: wildcards, tables, and lists from `find`, PowerShell or "Copy as path"."""

import codecs
import glob
import re
from collections.abc import Iterable
from os.path import lexists
from pathlib import Path

from lingoscope.audio.formats import is_audio_name
from lingoscope.corpus import workbooks
from lingoscope.corpus.corpus import BadRow, check_row_count, is_empty
from lingoscope.corpus.sheets import HeadedTable, NoHeader, open_sheet
from lingoscope.errors import UsageError
from lingoscope.files import cause, decoded, located, user_path

_HERE = Path()


def expanded(names: Iterable[str]) -> list[str]:
    """With `~` and wildcards filled in, which Windows' shells leave to the program."""
    return [found for name in names for found in _files(name, _HERE)]


def read_list(path: Path) -> list[str]:
    """The files in a list, or in the path column of a table. Each is tried here, and beside the list."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {cause(error)}.") from error
    is_workbook = path.suffix.lower() in workbooks.SUFFIXES
    if path.is_file() and (is_workbook or not _is_from_find(content)):  # a pipe can be read only once
        try:
            return _path_column(open_sheet(path, ("path",)))
        except NoHeader:
            if is_workbook:
                raise
    return listed_paths(content, path)


def listed_paths(content: bytes, source: Path = Path("The list")) -> list[str]:
    """One path to a line, or paths separated by NUL, which are taken exactly as they are."""
    raw = content.decode("utf-8", "surrogateescape")
    if _is_from_find(content):
        return [name for name in raw.split("\0") if name.strip()]
    lines, raw_lines = (re.split("[\r\n]", text) for text in (decoded(content) or raw, raw))
    check_row_count(source, len(lines) - lines.count(""))
    if lines != raw_lines and len(lines) == len(raw_lines):  # names on an old disk are in no one encoding
        lines = [exact if lexists(exact) else line for line, exact in zip(lines, raw_lines, strict=True)]
    return [found for line in lines if (name := _meant(line)) for found in _files(name, _HERE, source.parent)]


def _is_from_find(content: bytes) -> bool:
    """Whether NULs end the names. UTF-16 has them too, but beside every line break."""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or re.search(
        b"\0\n\0|\n\0.\0", content
    )
    return b"\0" in content and not is_wide


def _path_column(sheet: HeadedTable) -> list[str]:
    """A manifest may name a file once for each of its clips."""
    names: dict[str, None] = {}
    for number, row in sheet.rows():
        try:
            cells = sheet.cells(row) or {}
        except BadRow as problem:
            raise UsageError(f"{sheet.place(number)} {problem}.") from problem
        if not is_empty(cells.get("path", "")):
            names[cells["path"]] = None
    return [found for name in names for found in _files(name, sheet.path.parent, _HERE)]


def _meant(line: str) -> str:
    """Spaces, quotes and a leading # are part of a name only if such a file is there."""
    if lexists(line):
        return line
    bare = re.sub(r"""^(["'])(.*)\1$""", r"\2", line.strip(" \t\xa0\ufeff\x1a"))
    # A missing recording is reported, even if its name begins like a comment.
    return "" if bare.startswith("#") and (bare[1:2].isspace() or not is_audio_name(bare)) else bare


def _files(name: str, *folders: Path) -> list[str]:
    """What a name stands for. One that fits nothing stays, to be reported as missing."""
    if folders[0] == _HERE and lexists(name):
        return [name]
    if lexists(path := located(name, *folders)):
        return [str(path)]
    if "*" in name or "?" in name:
        # Brackets are common in recordings' names, and are no wildcards on Windows.
        pattern = str(user_path(name.replace("\\", "/"))).replace("[", "[[]")
        for folder in folders:
            found = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207 - may be absolute
            paths = [folder / each for each in found]
            # `**` has already gone through the folders that it matches.
            if paths := [
                each for each in paths if is_audio_name(each.name) or ("**" not in name and each.is_dir())
            ]:
                return list(map(str, paths))
    return [name if folders[0] == _HERE else str(path)]
