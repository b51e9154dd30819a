import pytest

import lingoscope
from lingoscope.analysis import batch
from lingoscope.audio.decode import AudioFile
from lingoscope.audio.tracks import Track, list_tracks
from lingoscope.errors import AudioError
from tests.sounds import film, save, silence, speech

TAGS = "-metadata:s:a:0 language=und -metadata:s:a:1 language=fre -metadata:s:a:2 language=rus"


@pytest.fixture(scope="module")
def dubbed(tmp_path_factory):
    sounds = silence(7), speech("french", 4), speech("russian", 7)
    options = [*TAGS.split(), "-metadata:s:a:2", "title=Дубляж"]
    return film(tmp_path_factory.mktemp("tracks") / "a.mkv", *sounds, options=options)


def test_tracks_are_listed_with_their_titles_and_our_codes(dubbed):
    assert list_tracks(dubbed) == (Track(0), Track(1, None, "fr"), Track(2, "Дубляж", "ru"))


def test_every_track_is_identified_and_the_cache_keeps_them(dubbed):
    (result,), (stored,) = (lingoscope.identify_many(dubbed) for _ in range(2))
    assert [(t.track, t.tag, t.language) for t in result.tracks] == [
        (0, None, None),
        (1, "fr", "fr"),
        (2, "ru", "ru"),
    ]
    assert (result.status, result.language, list(result.shares)) == ("ok", "ru", ["ru", "fr"])
    assert {(s.track, s.language) for s in result.segments} == {(1, "fr"), (2, "ru")}
    assert result.heard_seconds == result.duration == pytest.approx(7, abs=0.2)
    assert stored == result


def test_one_track_can_be_named(dubbed):
    result = lingoscope.identify(dubbed, track=1)
    assert (list(result.shares), [track.track for track in result.tracks]) == (["fr"], [1])
    with pytest.raises(AudioError, match="has no track 3: it has 3 sound tracks"):
        lingoscope.identify(dubbed, track=3)


def test_a_stretch_past_the_end_of_one_track_is_judged_on_the_others(dubbed):
    assert lingoscope.identify(dubbed, start=4.5, languages="fr,ru").language == "ru"


def test_what_takes_one_track_passes_over_a_silent_one(dubbed):
    assert AudioFile(dubbed).track == 1


def test_a_fault_in_one_file_does_not_end_the_batch(tmp_path, monkeypatch):
    paths, analyse = [save(tmp_path / f"{name}.wav", speech("french", 3)) for name in "ab"], batch.analyse

    def failing(file, **options):
        return analyse(file, **options) if file.path == paths[1] else [][0]

    monkeypatch.setattr(batch, "analyse", failing)
    first, second = lingoscope.identify_many(paths)
    assert (first.status, second.language) == ("error", "fr")
    assert first.error.startswith(str(paths[0]))
