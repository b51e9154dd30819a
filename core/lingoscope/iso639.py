"""All of ISO 639-3, and languages' own names. Loading either takes some 50 ms, so it waits for a need."""

from functools import cache
from typing import NamedTuple


class IsoLanguage(NamedTuple):
    """`code` is of ISO 639-1 where there is one. `bibliographic` is the ISO 639-2/B code, if there is one."""

    code: str
    part3: str
    bibliographic: str
    name: str
    other_names: list[str]


@cache
def entries() -> dict[str, IsoLanguage]:
    """By code. Families of languages, which only ISO 639-5 has, are left out."""
    from iso639 import iter_langs

    found = (
        IsoLanguage(each.pt1 or each.pt3, each.pt3, each.pt2b, each.name, each.other_names())
        for each in iter_langs()
        if each.pt3
    )
    return {entry.code: entry for entry in found}


def names_by_locale(code: str) -> dict[str, str]:
    """What speakers of each language call this one, from the Unicode CLDR."""
    from language_data.names import code_to_names

    names: dict[str, str] = code_to_names(code)
    return names


@cache
def macrolanguage(code: str) -> str | None:
    """The wider language that this one is a member of: `zh` for `yue`."""
    from iso639 import Lang

    wider = Lang(code).macro() if code in entries() else None
    return (wider.pt1 or wider.pt3) if wider else None
