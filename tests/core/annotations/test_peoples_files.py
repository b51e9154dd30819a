"""Files that other tools and people made: reading them, and adding a tier to them."""

from pathlib import Path
from xml.etree import ElementTree

import parselmouth
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parselmouth.praat import call
from pympi import Elan

from lingoscope.annotations.formats import FORMATS, READABLE, add_language_tier, read_tiers, render_segments
from lingoscope.annotations.tiers import (
    Annotation,
    AnnotationError,
    Tier,
    TierChoice,
    likely_choice,
)
from lingoscope.errors import LingoscopeError
from lingoscope.progress import Monitor
from lingoscope.segments import Segment

EAF = Path(__file__).parents[2] / "fixtures" / "interview.eaf"
TIMELINE = [Segment(0.5, 2.5, "es"), Segment(3, 4, 'say "x" = \n\titem [1]:\n')]
TWO = [Annotation(0.5, 2.25, "en"), Annotation(3, 4, "español")]


def read(folder, name, content, encoding="utf-8"):
    (folder / name).write_bytes(content.encode(encoding))
    return read_tiers(folder / name)


def test_elan_tiers_get_times_from_their_parents():
    tiers = {tier.name: tier.intervals for tier in read_tiers(EAF)}
    assert tiers["words"] == [(0.5, 1.5, "buenos"), (1.5, 2.5, "días")]
    assert tiers["code@A"] == [(0.5, 2.5, "Spanish"), (3, 4, "eng")]
    assert likely_choice(read_tiers(EAF)) == TierChoice("code", note="utterance")


def test_adding_to_an_eaf_keeps_every_element(tmp_path):
    def elements(path):
        return [(e.tag, e.attrib, (e.text or "").strip()) for e in ElementTree.parse(path).iter()]

    target = tmp_path / "more.eaf"
    assert add_language_tier(EAF, target, TIMELINE) == "language"
    assert add_language_tier(target, target, TIMELINE) == "language 2"
    after = iter(elements(target))
    assert all(old in after for old in elements(EAF) if old[0] != "PROPERTY"), "all there, in their order"
    assert read_tiers(target)[-1].intervals == [(s.start, s.end, s.language) for s in TIMELINE]
    root = ElementTree.parse(target).getroot()
    names = [e.get("ANNOTATION_ID") or e.get("TIME_SLOT_ID") for e in root.iter()]
    assert len(set(filter(None, names))) == len(list(filter(None, names)))
    assert root.findtext("HEADER/PROPERTY") == "16"
    assert [e.tag for e in root][:8] == ["HEADER", "TIME_ORDER", *["TIER"] * 5, "LINGUISTIC_TYPE"]


@pytest.mark.parametrize("command", ["Save as text file", "Save as short text file"])
def test_adding_to_a_textgrid_keeps_it_for_praat(tmp_path, command):
    grid = call("Create TextGrid", 0, 5, "words Language", "Language")
    call(grid, "Insert boundary", 1, 1 / 3)
    call(grid, "Set interval text", 1, 1, 'فارسی "x"\n\nsize = 9')
    call(grid, "Insert point", 2, 1.234567890123, "H*")
    path = tmp_path / "own.TextGrid"
    call(grid, command, str(path))
    assert add_language_tier(path, path, TIMELINE) == "language 2"
    extended = parselmouth.read(str(path))
    assert call(extended, "Get label of interval", 3, 4) == TIMELINE[1].language
    assert read_tiers(path)[2].intervals[0] == (0.5, 2.5, "es")
    call(extended, "Remove tier", 3)
    assert extended == grid
    with pytest.raises(AnnotationError, match="another recording"):
        add_language_tier(path, path, [Segment(0, 9, "en")])


@pytest.mark.parametrize("format", ["textgrid", "rttm", "audacity"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_files_with_empty_lines(tmp_path, format, encoding):
    text = render_segments([Segment(*found) for found in TWO], format, duration=5, media=Path("a.wav"))
    assert read(tmp_path, "labels.txt", text.replace("\n", "\r\n\r\n"), encoding) == [Tier("language", TWO)]


@pytest.mark.parametrize(
    "content",
    [
        "0,5\t2,25\ten\n3\t4\tespañol",
        "My labels\nstart;end;label\n0,5;2,25;en;\n;;\n3;4;español;\n",
        '"0.5","2.25","en"\n3,4,español\n',
        "3 4 español\n  0.5   2.25 en\n",
        "0.5\t2.25\ten\n\\\t100.0\t4000.0\n3\t4\tespañol\n5\t6\t\n",
    ],
)
def test_audacity_labels_as_people_save_them(tmp_path, content):
    assert read(tmp_path, "a.txt", content) == [Tier("language", TWO)]


@pytest.mark.parametrize("cell", ['note@A: "sí"', '"note@A: ""sí"""', ' note@A:\xa0"sí"'])
def test_a_spreadsheet_does_not_turn_text_into_a_language(tmp_path, cell):
    assert read(tmp_path, "a.txt", f"1\t2\t{cell}\n") == [Tier("note@A", [(1, 2, '"sí"')], None, "A")]


def test_an_rttm_of_several_recordings_offers_the_right_one(tmp_path):
    lines = "SPEAKER one 1 0 2 <NA> <NA> A <NA>\nLANGUAGE one 1 0 2 <NA> <NA> L1 <NA> <NA>\n"
    tiers = read(tmp_path, "all.rttm", lines + lines.replace("one", "two"))
    assert likely_choice(tiers, "Two") == TierChoice("two: language", "two: speaker")
    assert likely_choice(tiers, "three") == TierChoice()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "0\t1\ten\n1\tsoon\tes\n", "line 2 is not a label"),
        ("a.txt", "n/a\t1\ten\n1\t2\tes\n", "line 1 is not a label"),
        ("a.txt", "1 200.5\t1 300\ten\n", "line 1 is not a label"),
        ("a.txt", "2\t1\ten\n", "line 1 ends before it starts"),
        ("a.txt", "A shopping list\n", "line 1 is not a label"),
        ("a.rttm", "LANGUAGE my call 1 0 2 <NA> <NA> en <NA> <NA>\n", "line 1 is not RTTM"),
        ("a.rttm", "LANGUAGE a 1 0 nan <NA> <NA> en <NA> <NA>\n", "line 1 is not RTTM"),
        ("a.TextGrid", "ooBinaryFile\x08TextGrid", "Save as text file"),
        ("a.TextGrid", 'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\n', "cut short"),
        ("a.eaf", "<?xml version='1.0'?><html/>", "not an ELAN file"),
    ],
)
def test_bad_files_are_named(tmp_path, name, content, message):
    with pytest.raises(AnnotationError, match=message):
        read(tmp_path, name, content)


@pytest.mark.parametrize("format", READABLE)
@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    at=st.floats(0, 1),
    cut=st.integers(0, 400),
    put=st.sampled_from(["", '"', "\n", "nan", "-", "9" * 400, "<"]),
)
def test_damage_gives_tiers_or_a_message(tmp_path_factory, format, at, cut, put):
    text = (
        EAF.read_text("utf-8")
        if format == "eaf"
        else render_segments(TIMELINE, format, duration=5, media=EAF)
    )
    place = int(at * len(text))
    try:
        tiers = read(
            tmp_path_factory.getbasetemp(),
            f"a{FORMATS[format].suffix}",
            text[:place] + put + text[place + cut :],
        )
    except LingoscopeError as error:
        assert str(error).endswith(".")
    else:
        assert all(start <= end for tier in tiers for start, end, _ in tier.intervals)


@pytest.mark.parametrize("cell", ["#DIV/0!", "#REF!", "#N/A"])
def test_spreadsheet_error_is_not_taken_for_a_comment(tmp_path, cell):
    (tmp_path / "a.txt").write_text(f"# by Ann\n{cell}\t2\ten\n2\t3\tes\n")
    with pytest.raises(AnnotationError, match="line 2 is not a label"):
        read_tiers(tmp_path / "a.txt")


def test_elan_times_count_from_the_origin_of_their_own_recording(tmp_path):
    text = EAF.read_text("utf-8").replace('MIME_TYPE="video', 'TIME_ORIGIN="5000" MIME_TYPE="video')
    path = tmp_path / "a.eaf"
    path.write_text(text.replace('MIME_TYPE="audio', 'TIME_ORIGIN="1500" MIME_TYPE="audio'), "utf-8")
    media = [None, Path("Interview.wav"), Path("interview.mp4"), Path("renamed.WAV")]
    assert [read_tiers(path, found)[0].intervals[0].start for found in media] == [5.5, 2, 5.5, 2]
    warnings = []
    segments = [Segment(0, 1, "de"), Segment(1, 3, "en"), Segment(3, 4, "es")]
    add_language_tier(path, path, segments, media=media[1], monitor=Monitor(on_warning=warnings.append))
    assert Elan.Eaf(path).get_annotation_data_for_tier("language") == [(0, 1500, "en"), (1500, 2500, "es")]
    assert "starts 1.5 s into the recording" in warnings[0]
