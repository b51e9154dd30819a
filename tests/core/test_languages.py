import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingoscope.errors import UsageError
from lingoscope.languages import canonical, choose, display_name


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
        ("Swiss   GERMAN", "swiss german"),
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


spellings = st.lists(st.sampled_from(["en", "Deu", "zh", "HK", "us", "Hant", "-", "_", " ", "ß", "é", "x1"]))


@settings(derandomize=True, deadline=None)
@given(spellings.map("".join))
def test_case_and_spaces_never_make_two_labels(text):
    label = canonical(text)
    assert canonical(label) == canonical(text.upper()) == canonical(f" {text.replace(' ', '  ')}\t") == label
