"""Language codes and names, and the many ways in which people type them."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

from lingoscope.errors import UsageError
from lingoscope_resources import RESOURCES

UNDETERMINED = "und"  # ISO 639's code for speech whose language is not known

_TAG = re.compile(r"([a-z]{2,3})((?:-[a-z0-9]{2,8})+)")


@cache
def _table() -> tuple[dict[str, str], dict[str, str]]:
    """Names by code, and codes by every spelling."""
    names, codes = {}, {}
    for line in (RESOURCES / "languages.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        code, name, aliases = line.split("\t")
        names[code] = name
        codes.update({tidy(spelling): code for spelling in (name, *aliases.split("|")) if spelling})
    return names, codes | {code: code for code in names}


def known_languages() -> dict[str, str]:
    """English names by code."""
    return dict(_table()[0])


def tidy(label: str) -> str:
    """A label of any kind without its differences of case and spacing."""
    return " ".join(unicodedata.normalize("NFC", label).casefold().split())


def canonical(label: str) -> str:
    """The one spelling of a language: `German` gives `de`, `EN_us` gives `en-US`. Others are tidied."""
    codes = _table()[1]
    text = tidy(label)
    tag = text.replace("_", "-")
    if tag in codes:
        return codes[tag]
    match = _TAG.fullmatch(tag)
    if not match or match[1] not in codes:
        return text
    subtags = match[2][1:].split("-")
    cased = [s.upper() if len(s) == 2 else s.title() if len(s) == 4 else s for s in subtags]
    return "-".join([codes[match[1]], *cased])


def base_language(label: str) -> str:
    """The language of a canonical tag: `en` for `en-US`. Any other label is its own base."""
    first = label.partition("-")[0]
    return first if first in _table()[0] and _TAG.fullmatch(label.lower()) else label


def display_name(label: str) -> str:
    """What to show for a canonical label: `German`, `English (US)`, or a user's own label."""
    if label == UNDETERMINED:
        return "Unknown language"
    names, base = _table()[0], base_language(label)
    if base not in names:
        return label[:1].upper() + label[1:]
    return names[base] if base == label else f"{names[base]} ({label[len(base) + 1 :]})"


def match(label: str, available: Sequence[str]) -> str | None:
    """The one of `available` that `label` means. A tag falls back to its language if it is not there."""
    wanted = canonical(label)
    return next((found for found in (tidy(label), wanted, base_language(wanted)) if found in available), None)


def choose(requested: str | Iterable[str] | None, available: Sequence[str]) -> tuple[str, ...]:
    """The requested ones of `available`, in its order; all for None. Text is a comma-separated list."""
    if requested is None:
        return tuple(available)
    chosen: set[str] = set()
    for label in re.split("[,;]", requested) if isinstance(requested, str) else requested:
        if not label.strip():
            continue
        exact = match(label, available)
        found = [exact] if exact else [tag for tag in available if base_language(tag) == canonical(label)]
        if not found:
            raise UsageError(_unknown(label.strip(), available))
        chosen.update(found)
    if not chosen:
        raise UsageError("The list of languages is empty.")
    return tuple(label for label in available if label in chosen)


def _unknown(label: str, available: Sequence[str]) -> str:
    if len(available) <= 12:
        return f"“{label}” is not one of the available languages: {', '.join(available)}."
    close = difflib.get_close_matches(label.title(), map(display_name, available), n=1)
    return f"“{label}” is not one of the {len(available)} available languages." + (
        f" Did you mean {close[0]}?" if close else ""
    )
