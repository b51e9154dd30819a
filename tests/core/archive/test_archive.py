import pytest

from lingoscope.archive.entry import Entry
from lingoscope.archive.filters import parse_filter
from lingoscope.archive.sorting import copy_by_language
from lingoscope.decision.result import Result
from lingoscope.errors import UsageError

RESULTS = [
    Result("a", "ok", "en", shares={"en": 0.8, "ru": 0.2}),
    Result("b", "unsure", "ru", shares={"ru": 1}),
    Result("c", "no_speech"),
]


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("", "abc"),
        ("Contains RUSSIAN", "ab"),
        ("ru", "b"),
        ("mixed", "a"),
        ("no_speech", "c"),
        ("en or ru, not unsure", "a"),
    ],
)
def test_filters(text, paths):
    assert "".join(e.path for e in filter(parse_filter(text, ("en", "ru")), map(Entry.of, RESULTS))) == paths


def test_a_sample_cannot_show_that_a_language_is_absent():
    sampled = Entry.of(Result("a", "ok", "en", shares={"en": 1}, duration=3600, heard_seconds=40))
    passed = {
        text: parse_filter(text, ("en", "ru"))(sampled) for text in ("not contains ru", "not mixed", "not ru")
    }
    assert passed == {"not contains ru": False, "not mixed": False, "not ru": True}


def test_unknown_filter_says_what_is_possible():
    with pytest.raises(UsageError, match="mixed"):
        parse_filter("loud", ("en", "ru"))


def test_copies_overwrite_nothing_and_can_be_repeated(tmp_path):
    for folder in "abc":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "call.wav").write_text(folder)
    for folder in "abcabc":
        copy_by_language(Result(str(tmp_path / folder / "call.wav"), "ok", "de"), tmp_path / "out")
    assert sorted(path.read_text() for path in (tmp_path / "out" / "German").iterdir()) == ["a", "b", "c"]


@pytest.mark.parametrize("label", ["..", "../../up", "/root"])
def test_label_cannot_steer_a_copy(tmp_path, label):
    (tmp_path / "call.wav").write_text("sound")
    copy = copy_by_language(Result(str(tmp_path / "call.wav"), "ok", label), tmp_path / "out")
    assert copy.resolve().parents[1] == tmp_path / "out"
