"""The cache, atomic files and tables."""

import csv
import errno
import os

import pytest

from lingoscope import cache
from lingoscope.errors import LingoscopeError
from lingoscope.files import read_text, replacing, safe_name, write_file
from lingoscope.locations import cache_folder
from lingoscope.tables import csv_line, unguarded


def entries():
    return sorted(cache_folder().glob("entries/*/*"))


def test_key_changes_with_the_file(tmp_path):
    (tmp_path / "a").write_text("one")
    cache.put(cache.file_key(tmp_path / "a"), b"kept")
    assert cache.get(cache.file_key(tmp_path / "a")) == b"kept"
    (tmp_path / "a").write_text("other")
    assert cache.get(cache.file_key(tmp_path / "a")) is None


@pytest.mark.parametrize("damage", [b"", b"\0\0\0\0", b"abcdkept"])
def test_damaged_entry_is_a_miss(damage):
    cache.put("aa11", b"kept")
    entries()[0].write_bytes(damage)
    assert cache.get("aa11") is None


def test_unusable_cache_folder_only_costs_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LINGOSCOPE_CACHE", str(tmp_path / "file"))
    cache.put("aa11", b"kept")
    assert cache.get("aa11") is None


def test_cache_drops_the_least_recently_used(monkeypatch):
    monkeypatch.setattr(cache, "LIMIT_BYTES", 250)
    for key in ("aa11", "bb22"):
        cache.put(key, bytes(100))
    for entry in entries():
        os.utime(entry, (1, 1))
    cache.get("aa11")
    cache.put("cc33", bytes(100))
    assert [entry.name for entry in entries()] == ["11", "33"]
    cache.clear()
    assert cache.size() == 0


def test_full_disk_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(LingoscopeError, match="no space left"), replacing(tmp_path / "a") as draft:
        draft.write_text("ne")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


@pytest.mark.parametrize("text", ["=1+1", " @x", "-2", '+"a",\nb'])
def test_formulas_stay_text(text):
    ((cell, number),) = csv.reader(csv_line([text, -2]).splitlines(keepends=True))
    assert (cell[0], unguarded(cell), number) == ("'", text, "-2")


def test_safe_names():
    assert [safe_name(text) for text in ("..", "../a", "c:\\x", "NUL", "東京")] == [
        "_",
        "_a",
        "c__x",
        "_NUL",
        "東京",
    ]


def test_replaced_file_stays_private(tmp_path):
    (tmp_path / "a").touch(0o600)
    write_file(tmp_path / "a", "new")
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600


def test_loop_of_links_is_a_message(tmp_path):
    (tmp_path / "a").symlink_to("a/b")
    with pytest.raises(LingoscopeError, match="cannot be written"):
        write_file(tmp_path / "a", "new")


@pytest.mark.parametrize("name", ["Müller", "español", "Søren", "João", "Niccolò", "Zoë Jürgen François"])
def test_a_few_accents_saved_by_excel_come_back(tmp_path, name):
    text = "path,language,speaker\n" + f"a.wav,fr,{name}\n" * 3
    (tmp_path / "a.csv").write_bytes(text.encode("cp1252"))
    assert read_text(tmp_path / "a.csv") == text


def test_pipe_in_place_of_text_is_refused(tmp_path):
    os.mkfifo(tmp_path / "a.csv")
    with pytest.raises(LingoscopeError, match="not an ordinary file"):
        read_text(tmp_path / "a.csv")
