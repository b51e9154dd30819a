"""A person's decisions over a model's results."""

from dataclasses import replace
from pathlib import Path

import pytest

from lingoscope.archive.decisions import NO_SPEECH
from lingoscope.archive.entry import Entry
from lingoscope.archive.tags import check_file, corrections
from lingoscope.archive.teaching import reviewed_clips
from lingoscope.decision.result import Result, TrackResult
from lingoscope.segments import Clip, Segment


def result(*turns, status="ok", **more):
    segments = tuple(Segment(start, end, language, confidence=0.6) for start, end, language in turns)
    seconds = {
        s.language: sum(t.end - t.start for t in segments if t.language == s.language) for s in segments
    }
    shares = {k: seconds[k] / sum(seconds.values()) for k in sorted(seconds, key=seconds.get, reverse=True)}
    fields = {
        "shares": shares,
        "duration": 100,
        "speech_seconds": sum(seconds.values()),
        "segments": segments,
    }
    return Result("a", status, next(iter(shares), None), 0.6 if shares else None, **fields | more)


def answer(entry, language, question=None):
    decision = (question or entry.question()).answer(language, sampled=entry.result.partial)
    return replace(entry, decisions=(*entry.decisions, decision))


def turns(entry):
    return [(s.start, s.end, s.language) for s in entry.result.segments]


def test_a_decision_outlasts_a_run_that_disagrees():
    entry = answer(Entry.of(result((1, 9, "he"), status="unsure", reason="Too close.")), "yi")
    for again in (entry.identified, result((0.5, 5, "de"), (5, 9.8, "nl")), result(status="no_speech")):
        after = replace(entry, identified=again)
        assert (after.result.status, after.result.language, after.result.confidence) == ("ok", "yi", None)
        assert (turns(after), after.result.reason, after.decided_by) == ([(1, 9, "yi")], None, "person")


def test_a_brief_language_is_decided_apart_from_the_main_one():
    entry = Entry.of(result((0, 50, "en"), (50, 60, "ru"), (60, 90, "en")))
    entry = answer(entry, "uk", entry.question({"ru"}))
    assert (entry.result.language, list(entry.result.shares)) == ("en", ["en", "uk"])
    assert entry.decided_by == "person and model"
    assert turns(replace(entry, identified=result((0, 90, "en")))) == [
        (0, 50, "en"),
        (50, 60, "uk"),
        (60, 90, "en"),
    ]
    assert reviewed_clips([entry]) == [Clip(Path("a"), "uk", start=50, end=60)]
    assert answer(entry, "cy", entry.question_about(0, "en", whole=True)).result.shares == {"cy": 1}


def test_a_decision_on_a_sample_spreads_but_hides_no_other_language():
    entry = answer(Entry.of(result((10, 15, "hi"), heard_seconds=5)), "ur")
    full = replace(entry, identified=result((0, 80, "hi"), (80, 90, "en")))
    assert (full.result.language, list(full.result.shares)) == ("ur", ["ur", "en"])
    assert reviewed_clips([full]) == [Clip(Path("a"), "ur", start=10, end=15)]


def test_speech_and_its_absence_can_both_be_overruled():
    music = answer(Entry.of(result((0, 9, "ca"))), NO_SPEECH).result
    assert (music.status, music.language, music.segments, music.speech_seconds) == ("no_speech", None, (), 0)
    whisper = answer(Entry.of(result(status="no_speech")), "cy")
    assert (whisper.result.status, turns(whisper)) == ("ok", [(0, 100, "cy")])


def test_unknown_speech_takes_the_language_that_is_named():
    entry = Entry.of(replace(result((0, 60, "und"), (60, 70, "fr"), status="unsure"), language="ln"))
    assert turns(answer(entry, "mdw")) == [(0, 60, "mdw"), (60, 70, "fr")]


def test_each_track_is_asked_about_in_turn():
    tracks = tuple(TrackResult(n, None, "en", "ok", x, 0.9, {x: 1}) for n, x in enumerate(["en", "no"]))
    segments = tuple(Segment(0, 9, track.language, None, 0.9, track=track.track) for track in tracks)
    entry = answer(Entry.of(replace(result((0, 9, "en")), tracks=tracks, segments=segments)), "en")
    assert (entry.decided_by, entry.question()[:2]) == ("person and model", (1, "no"))
    entry = answer(entry, "sv")
    assert (entry.decided_by, corrections(entry.result)) == ("person", {1: "sv"})


@pytest.mark.parametrize(
    ("tag", "spoken", "status", "check", "written"),
    [
        ("en-GB", "en", "ok", "agrees", {}),
        ("zh", "yue", "ok", "agrees", {}),
        ("en", "fr-CA", "ok", "disagrees", {0: "fr"}),
        ("en", "hi", "unsure", "disagrees", {}),
        ("ur", "hi", "unsure", None, {}),
        (None, "fr", "ok", "missing", {0: "fr"}),
        ("en", "valley dialect", "ok", None, {}),
    ],
)
def test_tags_against_the_speech(tag, spoken, status, check, written):
    track = TrackResult(0, None, tag, status, spoken, 0.6, {spoken: 1})
    found = result((0, 9, spoken), status=status, tracks=(track,), shortlist=(spoken, "ur"))
    assert (check_file(found), corrections(found)) == (check, written)


@pytest.mark.parametrize("again", [[(0, 100, "cy")], [(0, 13, "cy"), (50, 60, "cy"), (80, 90, "cy")]])
def test_no_speech_after_a_quick_pass_outlasts_the_full_one(again):
    entry = answer(Entry.of(result((0, 10, "cy"), (50, 60, "cy"), heard_seconds=20)), NO_SPEECH)
    after = replace(entry, identified=result(*again))
    assert (after.result.status, after.decided_by) == ("no_speech", "person")
