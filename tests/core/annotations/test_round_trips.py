"""What is written comes back unchanged, here and in Praat itself."""

import json
from pathlib import Path

import parselmouth
import pytest
import srt
from hypothesis import given, settings
from hypothesis import strategies as st
from parselmouth.praat import call
from pympi import Elan

from lingoscope.annotations.formats import FORMATS, READABLE, read_tiers, render_segments, write_segments
from lingoscope.annotations.mapping import chosen_rows, to_intervals
from lingoscope.annotations.tiers import Annotation, flattened, likely_choice
from lingoscope.errors import UsageError
from lingoscope.segments import Segment
from lingoscope.tiers import from_segments, in_order

MEDIA = Path("interview 1.wav")
AWKWARD = [
    'she said "sí" and ""no""',
    "two\nlines\n\n  and a third",
    "فارسی می‌خواهم",
    "日本語 한국어 தமிழ் 𠮷",
    "a\ttab, a \\n, 100%20 & <b>",
    '"\n    item [2]:\n! xmin = 3',
    "note: en (channel 2)",
    "<NA>",
]
texts = st.sampled_from(AWKWARD) | st.text(
    st.characters(exclude_categories=("Cc", "Cs", "Cn")) | st.sampled_from('"\n\t\\% !'),
    min_size=1,
    max_size=12,
).filter(str.strip)


@st.composite
def timelines(draw):
    segments = []
    for channel in draw(st.sampled_from([[None], [0, 1]])):
        time = 0
        for _ in range(draw(st.integers(1, 4))):
            start = time + draw(st.integers(0, 2000))
            time = start + draw(st.integers(1, 5000))
            language, speaker, note = draw(texts), draw(st.none() | texts), draw(st.just("") | texts)
            segments.append(Segment(start / 1000, time / 1000, language, channel, None, speaker, note))
    return sorted(segments, key=lambda segment: (segment.start, segment.channel or 0))


def saved(folder, segments, format, duration=60):
    path = folder / f"labels{FORMATS[format].suffix}"
    write_segments(path, segments, format, duration=duration, media=folder / MEDIA)
    return path


def praat_tiers(path):
    grid = parselmouth.read(str(path))
    return {
        call(grid, "Get tier name", tier): [
            tuple(
                call(grid, f"Get {what} of interval", tier, index)
                for what in ("start time", "end time", "label")
            )
            for index in range(1, call(grid, "Get number of intervals", tier) + 1)
        ]
        for tier in range(1, call(grid, "Get number of tiers") + 1)
    }


@pytest.mark.parametrize("format", READABLE)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(segments=timelines())
def test_any_timeline_comes_back(tmp_path_factory, format, segments):
    tiers = read_tiers(saved(tmp_path_factory.getbasetemp(), segments, format))
    if format == "rttm":
        segments = [Segment(s.start, s.end, s.language, s.channel, None, s.speaker) for s in segments]
    intervals, _ = to_intervals(tiers, chosen_rows(tiers, likely_choice(tiers)))
    assert intervals == sorted(from_segments(segments), key=in_order)


def test_praat_reads_every_label_and_time(tmp_path):
    segments = [
        Segment(index + 6.25e-05, index + 1 / 3, "en", note=text) for index, text in enumerate(AWKWARD)
    ]
    tiers = praat_tiers(saved(tmp_path, segments, "textgrid"))
    assert list(tiers) == ["language", "note"]
    assert [found for found in tiers["note"] if found[2]] == [(s.start, s.end, s.note) for s in segments]
    assert tiers["language"][-1][1] == 60


@pytest.mark.parametrize("command", ["Save as text file", "Save as short text file"])
def test_what_praat_writes_is_read_exactly(tmp_path, command):
    grid = call("Create TextGrid", -0.5, 20, "words bell", "bell")
    call(grid, "Set tier name", 1, 'the "words"')
    call(grid, "Insert point", 2, 1.5, "ding")
    edges = [-0.5, 6.25e-05, *(index + 1 / 3 for index in range(len(AWKWARD) - 1))]
    for index, text in enumerate(AWKWARD, 1):
        call(grid, "Insert boundary", 1, edges[index])
        call(grid, "Set interval text", 1, index, text)
    call(grid, command, str(tmp_path / "praat.TextGrid"))
    words, bell = read_tiers(tmp_path / "praat.TextGrid")
    assert (words.name, bell.name, bell.intervals) == ('the "words"', "bell", [])
    assert words.intervals == [Annotation(edges[i], edges[i + 1], text) for i, text in enumerate(AWKWARD)]


def test_a_timeline_has_one_tier_or_one_for_each_channel(tmp_path):
    assert list(praat_tiers(saved(tmp_path, [Segment(1, 2, "en", confidence=0.9)], "textgrid"))) == [
        "language"
    ]
    stereo = [Segment(1, 3, "en", 0), Segment(2, 4, "es", 1)]
    eaf = Elan.Eaf(saved(tmp_path, stereo, "eaf"))
    assert {name: eaf.get_annotation_data_for_tier(name) for name in eaf.get_tier_names()} == {
        "language channel 1": [(1000, 3000, "en")],
        "language channel 2": [(2000, 4000, "es")],
    }
    assert eaf.media_descriptors[0]["RELATIVE_MEDIA_URL"] == "./interview 1.wav"


@pytest.mark.parametrize("duration", [0, 2.5])
def test_no_segments_still_make_valid_files(tmp_path, duration):
    assert [text for *_, text in praat_tiers(saved(tmp_path, [], "textgrid", duration))["language"]] == [""]
    assert list(Elan.Eaf(saved(tmp_path, [], "eaf", duration)).get_tier_names()) == ["language"]
    assert json.loads(saved(tmp_path, [], "json", duration).read_text())["segments"] == []
    assert [saved(tmp_path, [], format).read_text() for format in ("rttm", "audacity", "srt")] == [""] * 3


def test_line_formats_are_what_other_tools_expect():
    def rendered(format):
        return render_segments(
            [Segment(0.4, 9.9, "en", confidence=0.93)], format, duration=12, media=Path("call.wav")
        )

    assert rendered("rttm") == "LANGUAGE call 1 0.400 9.500 <NA> <NA> en <NA> <NA>\n"
    assert rendered("audacity") == "0.400000\t9.900000\ten\n"
    (subtitle,) = srt.parse(rendered("srt"))
    assert (subtitle.end.total_seconds(), subtitle.content) == (9.9, "English [en]")
    assert json.loads(rendered("json"))["segments"] == [
        {"start": 0.4, "end": 9.9, "language": "en", "channel": None, "confidence": 0.93, "track": 0}
    ]


def test_labels_never_replace_their_recording(tmp_path):
    (tmp_path / "a.wav").write_bytes(b"sound")
    (tmp_path / "link.txt").symlink_to(tmp_path / "a.wav")
    with pytest.raises(UsageError, match="the recording itself"):
        write_segments(tmp_path / "link.txt", [], "audacity", duration=1, media=tmp_path / "a.wav")
    assert (tmp_path / "a.wav").read_bytes() == b"sound"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 8)), max_size=8))
def test_of_overlapping_intervals_the_later_one_wins(spans):
    intervals = [Annotation(start, start + length, f"{start} {length}") for start, length in spans]
    flat = flattened(intervals)
    for time in range(30):
        over = sorted((i for i in intervals if i.start <= time < i.end), key=lambda i: (i.start, -i.end))
        assert [i.text for i in flat if i.start <= time < i.end] == [i.text for i in over[-1:]]
