"""Lists of paths and filters, as people write them."""

import os
from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingoscope.archive.entry import Entry
from lingoscope.archive.filters import parse_filter
from lingoscope.archive.lists import expanded, listed_paths, read_list
from lingoscope.decision.result import Result
from lingoscope.errors import UsageError

seeded = settings(derandomize=True, deadline=None)
names = st.lists(st.text("aé東 '#;,/", max_size=8).map(lambda name: f"x{name}.wav"), max_size=5)


@seeded
@given(
    names,
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n", "\n# a comment\n"]),
    st.sampled_from(["{}", '"{}"', " {}\t"]),
)
def test_any_way_of_saving_a_list_gives_the_same_paths(paths, encoding, end, form):
    assert listed_paths("".join(form.format(path) + end for path in paths).encode(encoding)) == paths


@seeded
@given(st.lists(st.binary(max_size=8).map(lambda name: b"x" + name.replace(b"\0", b""))))
def test_names_between_nuls_are_taken_byte_for_byte(paths):
    assert list(map(os.fsencode, listed_paths(b"".join(path + b"\0" for path in paths)))) == paths


@pytest.mark.parametrize("name", [" a.wav ", '"a.wav"', "#1"])
def test_a_file_with_an_odd_name_is_taken_as_it_is(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).touch()
    assert listed_paths(f"{name}\n".encode()) == [name]


@pytest.fixture
def tapes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["box/a [1].wav", "box/in/b.wav", normalize("NFD", "box/été.wav")]
    Path("box/in").mkdir(parents=True)
    for name in [*names, "box/notes.txt"]:
        Path(name).touch()
    return names


@pytest.mark.parametrize(
    "content",
    [
        "box\\a [1].wav\n# see notes.txt\nin/b.wav\nbox/été.wav\n".encode("cp1252"),
        "a [1].wav\r\nin/*.wav\r\nété.wav\r\n".encode("utf-16-le"),
        "Title;File\nx;a [1].wav\ny;a [1].wav\n;\nz;in\\b.wav\nw;été.wav".encode(),
    ],
)
def test_a_list_takes_what_a_manifest_takes(tapes, content):
    Path("box/list.txt").write_bytes(content)
    assert read_list(Path("box/list.txt")) == tapes


def test_wildcards_find_recordings_once(tapes):
    assert sorted(expanded(["box/**"])) == sorted(tapes)
    assert expanded(["box\\a [1].*", "*.mp3"]) == [tapes[0], "*.mp3"]


@seeded
@given(st.lists(st.sampled_from(["not", "contains", "or", "EN", "Russian", "mixed", "ok", "?"]), min_size=1))
def test_any_filter_is_the_opposite_of_its_negation_or_is_refused(words):
    result, text = Entry.of(Result("a", "ok", "en", shares={"en": 0.8, "ru": 0.2})), " ".join(words)
    try:
        wanted = parse_filter(text, ["en", "ru"])
    except UsageError as error:
        assert "A filter is" in str(error)
    else:
        assert parse_filter(f"not {text}", ["en", "ru"])(result) != wanted(result)
