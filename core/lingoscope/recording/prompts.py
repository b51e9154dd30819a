"""Passages to read and questions to answer. A prompt file is plain text, one prompt to a line."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from lingoscope.errors import LingoscopeError
from lingoscope.files import (
    make_folder,
    read_text,
    write_file,
)
from lingoscope.languages import base_language
from lingoscope_resources import RESOURCES

MAX_FILE_BYTES = 5 << 20
MAX_CHARACTERS = 2000
_BUILT_IN = RESOURCES / "prompts"
_QUESTION_MARKS = "?？؟\u037e፧"
_CLOSERS = "\"'”’»«“」』) \u200e\u200f"


@dataclass(frozen=True)
class Prompt:
    text: str
    model_written: bool = False

    @property
    def is_question(self) -> bool:
        return self.text.rstrip(_CLOSERS).endswith(tuple(_QUESTION_MARKS))

    @property
    def right_to_left(self) -> bool:
        """By the majority of letters, so that a Latin name at the start does not turn a passage round."""
        kinds = [unicodedata.bidirectional(character) for character in self.text]
        return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def prompts_for(language: str, project_folder: Path) -> list[Prompt]:
    """The project's own prompts for a canonical label, else the built-in ones, else none."""
    if has_own_prompts(language, project_folder):
        return read_prompts(_own_file(language, project_folder))
    if (base := base_language(language)) in (path.stem for path in _BUILT_IN.glob("*.txt")):
        return _parsed((_BUILT_IN / f"{base}.txt").read_text(encoding="utf-8"), model_written=True)
    return []


def has_own_prompts(language: str, project_folder: Path) -> bool:
    return _own_file(language, project_folder).is_file()


def read_prompts(path: Path) -> list[Prompt]:
    """Empty lines and lines that start with # are skipped. A question ends in a question mark."""
    if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
        raise LingoscopeError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB for prompts.")
    text = read_text(path)
    if text.startswith("{\\rtf") or "\0" in text:
        raise LingoscopeError(f"{path} is not plain text: save it as a .txt file.")
    prompts = _parsed(text, model_written=False)
    if not prompts:
        raise LingoscopeError(f"{path} holds no prompts: write one passage or question on each line.")
    for number, prompt in enumerate(prompts, 1):
        if len(prompt.text) > MAX_CHARACTERS:
            raise LingoscopeError(
                f"Prompt {number} in {path} is longer than the limit of {MAX_CHARACTERS} characters."
            )
    return prompts


def install_prompts(path: Path, language: str, project_folder: Path) -> None:
    """Copy a user's prompts into the project, where they replace the built-in ones for `language`."""
    text = "".join(f"{prompt.text}\n" for prompt in read_prompts(path))
    target = _own_file(language, project_folder)
    make_folder(target.parent)
    write_file(target, f"\ufeff{text}")  # the mark spares short files a guess at their encoding


def remove_prompts(language: str, project_folder: Path) -> None:
    """Go back to the built-in prompts for `language`. The file that they were loaded from is untouched."""
    _own_file(language, project_folder).unlink(missing_ok=True)


def _own_file(language: str, project_folder: Path) -> Path:
    return project_folder / "prompts" / f"{quote(language, safe=' ')[:200]}.txt"


def _parsed(text: str, *, model_written: bool) -> list[Prompt]:
    lines = (line.lstrip("\ufeff").strip() for line in text.splitlines())
    return [
        Prompt(unicodedata.normalize("NFC", line), model_written)
        for line in lines
        if line and not line.startswith("#")
    ]
