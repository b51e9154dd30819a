"""Manifests from Praat, ELAN, spreadsheets and machine-learning toolkits."""

import json
from datetime import timedelta

import pytest
import xlsxwriter

from lingoscope.corpus import corpus
from lingoscope.corpus.corpus import CorpusError
from lingoscope.corpus.layouts import read_corpus
from lingoscope.progress import Monitor


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def read(tmp_path, warnings):
    def read(content, name="list.csv"):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus(tmp_path / name, Monitor(on_warning=warnings.append))

    return read


def spans(found):
    return [(clip.language, clip.start, clip.end) for clip in found.clips]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        clock = book.add_format({"num_format": "mm:ss.0"})
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    sheet.write(number, column, cell, clock if isinstance(cell, timedelta) else None)


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("start_s,end_s", "61.5,90"),
        ("onset,offset", "61.5,90"),
        ("tmin,tmax", "61.5,90"),
        ("offset,duration", "61.5,28.5"),
        ("startTime,endTime", "61500 ms,90000ms"),
        ("Start (ms),End (ms)", "61500,90000"),
        ("start_ms,end_ms", '61.500,"90,000"'),
        ("Start [min],Length (s)", "1.025,28.5"),
        ("Time in seconds start,Stop time (mm:ss)", "61.5,1:30"),
        ("From,To", "1:01.5,1:30"),
        ("Begin Time - ss.msec,End Time - ss.msec", "61.500,90.000"),
        ("Begin Time - msec,Duration - msec", "61500,28500"),
        ("Begin Time - PAL,Begin Time - hh:mm:ss.ms,End Time - msec", "00:01:01:12,00:01:01.500,90000"),
    ],
)
def test_times_under_any_heading_and_unit(read, warnings, headings, cells):
    assert spans(read(f"path,language,{headings}\na.wav,en,{cells}\n")) == [("en", 61.5, 90)]
    assert not warnings


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("start_sample,end_sample", "0,16000"),
        ("start,End Time - PAL", "0,00:00:01:12"),
        ("start,offset", "1,2"),
    ],
)
def test_a_time_in_an_unknown_unit_is_refused(read, headings, cells):
    with pytest.raises(CorpusError, match="looks like a time"):
        read(f"path,language,{headings}\na.wav,en,{cells}\n")


@pytest.mark.parametrize(
    "rest", ["alku,loppu\na.wav,en,0,4\na.wav,fr,4,9", "when\na.wav,en,0:04", "time\na.wav,en,4"]
)
def test_what_may_be_a_time_is_pointed_out(read, warnings, rest):
    assert read(f"path,language,{rest}").clips[0].start is None
    assert "may be a time" in warnings[0]


def test_other_numbers_are_no_times(read, warnings):
    found = read("path,language,from,to,duration_ms,start_date\na.wav,en,5550100,5550199,900,2024-01-02\n")
    assert (spans(found), warnings) == ([("en", None, None)], [])


def test_a_workbook_reads_like_its_csv(read, tmp_path, warnings):
    head = ["File", "Language", "Speaker", "Start", "End"]
    rows = [["Field trip"], [], head, ["a.wav", "Deutsch", 7, 1.125, timedelta(seconds=64.2)], ["b.wav"]]
    workbook(tmp_path / "a.xlsx", Notes=[["Read me"]], Clips=rows, Old=[head])
    found = read(None, "a.xlsx")
    assert (spans(found), found.clips[0].speaker) == ([("de", 1.125, 64.2)], "7")
    assert found.problems == ("a.xlsx sheet “Clips” row 5 has no language.",)
    assert ["“Old”" in warning for warning in warnings] == [True]


def test_sheets_may_be_splits(read, tmp_path):
    head = ["path", "language"]
    workbook(tmp_path / "manifest.xlsx", Train=[head, ["a.wav", "en"]], Test=[head, ["b.wav", "en"]])
    assert [clip.split for clip in read(None, "").clips] == ["train", "test"]


def test_broken_and_boundless_workbooks_are_refused(read, tmp_path):
    with pytest.raises(CorpusError, match="not a workbook"):
        read(b"PK\x03\x04", "a.xlsx")
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "path")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(CorpusError, match="XFD1048576, past the limit"):
        read(None, "a.xlsx")


def test_json_lines_and_arrays(read):
    records = [
        {"audio_filepath": "a.wav", "lang": "en", "duration": 3},
        {"audio_filepath": "a.wav", "lang": "fr", "duration": 3, "offset": 1.125, "words": ["oui"]},
    ]
    expected = [("en", None, None), ("fr", 1.125, 4.125)]
    found = read("\n".join([*map(json.dumps, records), "", '{"cut']), "a.json")
    assert (spans(found), found.problems) == (expected, ("a.json line 4 is not a JSON object.",))
    assert spans(read(json.dumps(records, indent=2), "a.json")) == expected
    assert read('{"audio": {"path": "b.wav"}, "language": "de"}', "a.jsonl").clips[0].path.name == "b.wav"


def test_many_names_in_an_old_code_page(read, warnings):
    names = ["hélène", "françois", "zoë", "loïc", "jérôme", "joaquín", "begoña", "jürgen", "søren", "joão"]
    table = "path,language,speaker\r\n" + "".join(f"{n}.wav,fr,{name}\r\n" for n, name in enumerate(names))
    assert [clip.speaker for clip in read(table.encode("cp1252")).clips] == names
    assert "If “hélène”, “françois”, “zoë” should read otherwise" in warnings[0]


def test_the_row_limit_is_checked_before_any_row(read, monkeypatch):
    monkeypatch.setattr(corpus, "MAX_ROWS", 3)
    assert len(read("path,language\n" + "a.wav,en\n\n" * 3).clips) == 3
    with pytest.raises(CorpusError, match="limit of 3 rows"):
        read('path,language\n"open,en\n' + "a.wav,en\n" * 3)


def test_minutes_and_seconds_are_never_misread(read):
    with pytest.raises(CorpusError, match="in minutes and in another column"):
        read("path,language,start_min,start_sec,end_min,end_sec\na.wav,en,1,30,2,15\n")
    found = read("path,language,start (mm.ss),end (mm.ss)\na.wav,en,1.30,2.15\nb.wav,fr,1:30,2:15\n")
    assert spans(found) == [("fr", 90, 135)] and "with a colon" in found.problems[0]
