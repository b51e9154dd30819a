import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingoscope.errors import UsageError
from lingoscope.languages import all_languages, canonical, choose, display_name, near_miss, three_letter_code


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        (" German ", "de"),
        ("DEU", "de"),
        ("ger", "de"),
        ("EN_us", "en-US"),
        ("zh-HK", "yue"),
        ("Farsi", "fa"),
        ("jw", "jv"),
        ("iw", "he"),
        ("sr-latn", "sr-Latn"),
        ("Swiss   GERMAN", "gsw"),
        ("Mboshi", "mdw"),
        ("Adyghe", "ady"),
        ("Español", "es"),
        ("francais", "fr"),
        ("Deutsch", "de"),
        ("日本語", "ja"),
        ("English (US)", "en-US"),
        ("gsw_ch", "gsw-CH"),
        ("Old-style", "old-style"),
        ("music", "music"),
        ("my-own dialect", "my-own dialect"),
    ],
)
def test_spellings(typed, code):
    assert canonical(typed) == code == canonical(code)


def test_tag_falls_back_only_where_the_model_lacks_it():
    assert choose("en-us, French", ("en", "fr", "de")) == ("en", "fr")
    assert choose("en-us", ("en", "en-GB", "en-US")) == ("en-US",)
    assert choose("English", ("en-GB", "en-US", "fr")) == ("en-GB", "en-US")


def test_unknown_language_lists_the_choices():
    with pytest.raises(UsageError, match=r"Klingon.*en, fr"):
        choose("en,Klingon", ("en", "fr"))


def test_names():
    assert [display_name(label) for label in ("yue", "en-US", "my own")] == [
        "Cantonese",
        "English (US)",
        "My own",
    ]


def test_every_shown_name_leads_back_to_its_language():
    names = all_languages()
    assert len(names) > 7000
    assert [code for code in names if {canonical(code), canonical(display_name(code))} != {code}] == []


def test_labels_stored_under_a_name_are_still_found():
    stored = ("deutsch", "en", "swiss german")
    assert choose("Swiss German, de", stored) == choose("gsw,Deutsch", stored) == ("deutsch", "swiss german")


def test_three_letter_codes():
    labels = ("de", "en-US", "mdw", "und", "swiss german", "my own")
    assert list(map(three_letter_code, labels)) == ["deu", "eng", "mdw", "und", "gsw", None]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Spansh", "es"),
        ("Portugese", "pt"),
        ("Englsih", "en"),
        ("Russ", "ru"),
        ("anglais", "en"),
        ("Pitjantjatjarra", "pjt"),
        ("valey dialect", "valley dialect"),
        ("Spanish", None),
        ("valley dialect", None),
        ("group b", None),
        ("laughter", None),
    ],
)
def test_near_misses(typed, meant):
    assert near_miss(typed, ["valley dialect", "group a"]) == meant


def test_common_languages_load_no_library():
    code = (
        "import sys; from lingoscope.languages import *; choose('German,en-US,fra', ['de', 'en', 'fr']);"
        "display_name('en-US'); sys.exit('iso639' in sys.modules)"
    )
    assert subprocess.call([sys.executable, "-c", code]) == 0


spellings = st.lists(st.sampled_from(["en", "Deu", "zh", "HK", "us", "Hant", "-", "_", " ", "ß", "é", "x1"]))


@settings(derandomize=True, deadline=None)
@given(spellings.map("".join))
def test_case_and_spaces_never_make_two_labels(text):
    label = canonical(text)
    assert canonical(label) == canonical(text.upper()) == canonical(f" {text.replace(' ', '  ')}\t") == label
