"""Language codes and names, and the many ways in which people type them.

A short table has the common languages under their everyday names. It answers nearly every look-up, and keeps
stored labels stable when the standard changes. Everything else comes from the libraries in `iso639`.
"""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from lingoscope import iso639
from lingoscope.errors import UsageError
from lingoscope_resources import RESOURCES

UNDETERMINED = "und"  # ISO 639's code for speech whose language is not known

_TAG = re.compile(r"([a-z]{2,3})((?:-[a-z0-9]{2,8})+)")
_REGION_OR_SCRIPT = re.compile(r"[a-z]{2}|\d{3}|latn|cyrl|arab|deva|han[st]")
_NAME_AND_SUBTAG = re.compile(rf"(.+?) ?\(((?:{_REGION_OR_SCRIPT.pattern})(?:-[a-z0-9]{{2,8}})*)\)")
_NEAR_COMMON, _NEAR_RARE = 0.8, 0.92  # among 8,000 names, most short words are fairly like one


class _Names(NamedTuple):
    by_code: dict[str, str]
    codes: dict[str, str]


@cache
def _common() -> _Names:
    names, codes = {}, {"unknown language": UNDETERMINED, UNDETERMINED: UNDETERMINED}
    for line in (RESOURCES / "languages.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        code, name, aliases = line.split("\t")
        names[code] = name
        codes.update({tidy(spelling): code for spelling in (name, *aliases.split("|")) if spelling})
    return _Names(names, codes | {code: code for code in names})


@cache
def _standard() -> _Names:
    """A spelling means, in this order: a common language, a code, a reference name, another name."""
    common = _common()
    ours = [(common.codes.get(entry.part3, entry.code), entry) for entry in iso639.entries().values()]
    codes = {tidy(name): code for code, entry in ours for name in entry.other_names}
    codes.pop("valencian", None)  # to ISO a name of Catalan, but whoever writes it means to tell them apart
    codes |= {tidy(entry.name): code for code, entry in ours}
    codes |= {each: code for code, entry in ours for each in (entry.part3, entry.bibliographic) if each}
    codes |= common.codes
    # The name Ga is also the code of Irish. What is shown must lead back to its own language when typed.
    names = {
        code: entry.name if codes[tidy(entry.name)] == code else f"{entry.name} [{code}]"
        for code, entry in ours
        if code not in common.by_code and code != UNDETERMINED
    }
    return _Names(names | common.by_code, codes | {tidy(name): code for code, name in names.items()})


@cache
def _own_names() -> dict[str, str]:
    """Codes by what each language calls itself, with and without accents."""
    codes: dict[str, str] = {}
    for code in _standard().by_code:
        if name := iso639.names_by_locale(code).get(code):
            plain = "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))
            codes |= {tidy(name): code, tidy(plain if plain.isascii() else name): code}
    return codes


def _code(spelling: str) -> str | None:
    return _common().codes.get(spelling) or _standard().codes.get(spelling) or _own_names().get(spelling)


def _name(code: str) -> str | None:
    return _common().by_code.get(code) or (_standard().by_code.get(code) if len(code) == 3 else None)


def preload() -> None:
    """Load the libraries now, on a thread that may wait, so that typing later does not."""
    _own_names()


def known_languages() -> dict[str, str]:
    """The common languages' English names, by code."""
    return dict(_common().by_code)


def all_languages() -> dict[str, str]:
    """The English names of all of ISO 639-3, by code."""
    return dict(_standard().by_code)


def is_language(label: str) -> bool:
    """Whether a canonical label is a language or a tag of one, and not a label of the user's own."""
    return label == UNDETERMINED or _name(base_language(label)) is not None


def tidy(label: str) -> str:
    """A label of any kind without its differences of case and spacing."""
    return " ".join(unicodedata.normalize("NFC", label).casefold().split())


@lru_cache(maxsize=4096)
def canonical(label: str) -> str:
    """The one spelling of a language: `Deutsch` gives `de`, `EN_us` gives `en-US`. Others are tidied."""
    text = tidy(label)
    tag = text.replace("_", "-")
    parts = _TAG.fullmatch(tag) or _NAME_AND_SUBTAG.fullmatch(tag)
    common = _common().codes
    if tag in common:
        return common[tag]
    regional = parts and len(parts[0]) == 5 and parts[1] in common  # such as en-US, which needs no library
    if not regional and (code := _code(tag)):
        return code
    if not parts or not (code := _code(parts[1])):
        return text
    subtags = parts[2].lstrip("-").split("-")
    if parts[1] not in common and not _REGION_OR_SCRIPT.fullmatch(subtags[0]):
        return text  # most words of three letters are some language's code, as in "old-style"
    cased = [s.upper() if len(s) == 2 else s.title() if len(s) == 4 else s for s in subtags]
    joined = "-".join([code, *cased])
    return common.get(joined.lower(), joined)


def base_language(label: str) -> str:
    """The language of a canonical tag: `en` for `en-US`. Any other label is its own base."""
    if "-" not in label or not (parts := _TAG.fullmatch(label.lower())):
        return label
    is_tag = parts[1] in _common().by_code or _REGION_OR_SCRIPT.fullmatch(parts[2].split("-")[1])
    return parts[1] if is_tag and _name(parts[1]) else label


def display_name(label: str) -> str:
    """What to show for a canonical label: `German`, `English (US)`, or a user's own label."""
    if label == UNDETERMINED:
        return "Unknown language"
    base = base_language(label)
    if (name := _name(base)) is None:
        return label[:1].upper() + label[1:]
    return name if base == label else f"{name} ({label[len(base) + 1 :]})"


def three_letter_code(label: str) -> str | None:
    """The ISO 639-3 code of a label's language: `eng` for `en-US`. None for a label of the user's own."""
    entry = iso639.entries().get(base_language(canonical(label)))
    return entry.part3 if entry else None


def match(label: str, available: Sequence[str]) -> str | None:
    """The one of `available` that `label` means. A tag falls back to its language if it is not there."""
    if (text := tidy(label)) in available:
        return text
    wanted = canonical(label)
    if wanted in available:
        return wanted
    # Models and projects may hold a language under its name, from before the name was known.
    stored = {canonical(each): each for each in available}
    return stored.get(wanted) or stored.get(base_language(wanted))


def near_miss(typed: str, in_use: Collection[str] = ()) -> str | None:
    """The label that a new one is probably a slip for: `es` for `Spansh`. None if it is in use or known."""
    label = canonical(typed)
    if len(label) < 4 or is_language(label) or match(typed, list(in_use)):
        return None
    likely = {name: code for name, code in (_common().codes | _own_names()).items() if len(name) > 3}
    likely |= {tidy(display_name(each)): each for each in in_use}
    for names, cutoff in ((likely, _NEAR_COMMON), (_standard().codes, _NEAR_RARE)):
        for name in difflib.get_close_matches(label, names, cutoff=cutoff):
            if name[0] == label[0] and abs(len(name) - len(label)) < 2 and _stem(name) != _stem(label):
                return names[name]
    # The first half of a name, as when Enter comes before a completion is chosen.
    if begun := [
        name for name in likely if name.startswith(label) and " " not in name and len(name) <= 2 * len(label)
    ]:
        return likely[begun[0]]
    # Its name in a third language, such as "anglais".
    spoken = (code for code in _common().by_code if label in _names_in_widespread_languages(code))
    return next(spoken, None)


def _stem(label: str) -> str:
    """Without what tells one of a series from the next, as in "dialect a" and "group 2"."""
    return re.sub(r"([ _-]\w|[ _-]?\d+)$", "", label)


def _names_in_widespread_languages(code: str) -> list[str]:
    names = iso639.names_by_locale(code)
    return [tidy(names.get(locale, "")) for locale in ("ar", "de", "es", "fr", "it", "nl", "pt", "ru", "zh")]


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
    meant = near_miss(label, available)
    hint = f" Did you mean {display_name(meant)}?" if meant and meant in available else ""
    if len(available) <= 12:
        return f"“{label}” is not one of the available languages: {', '.join(available)}.{hint}"
    return f"“{label}” is not one of the {len(available)} available languages.{hint}"
