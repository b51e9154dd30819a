import json

import pytest

from lingoscope.annotations.formats import read_tiers
from lingoscope_app.cli.main import main
from tests.sounds import film, save, silence, speech


@pytest.fixture
def call(tmp_path):
    return save(tmp_path / "call.wav", [*speech("french", 4), *silence(0.5), *speech("russian", 4)])


@pytest.mark.parametrize("suffix", [".TextGrid", ".eaf", ".rttm", ".txt"])
def test_suffix_chooses_the_format(call, suffix):
    assert main(["segment", str(call), "-o", str(call.with_suffix(suffix))]) == 0
    (tier,) = read_tiers(call.with_suffix(suffix))
    assert [interval[2] for interval in tier.intervals] == ["fr", "ru"]
    assert tier.intervals[0][1] == pytest.approx(4.25, abs=0.5)


def test_standard_output_agrees_with_identify(call, capsys):
    main(["segment", str(call), "--format", "json"])
    timeline = json.loads(capsys.readouterr().out)
    main(["identify", str(call), "--format", "jsonl"])
    assert timeline["segments"] == json.loads(capsys.readouterr().out)["segments"]


def test_silence_gives_an_empty_tier_and_says_so(tmp_path, capsys):
    assert main(["segment", str(save(tmp_path / "a.wav", silence(2))), "--format", "TextGrid"]) == 0
    printed = capsys.readouterr()
    assert 'name = "language"' in printed.out
    assert "has no speech" in printed.err


def test_the_recording_is_never_overwritten(call):
    before = call.read_bytes()
    assert main(["segment", str(call), "-o", str(call)]) == 2
    assert call.read_bytes() == before


def test_another_recording_is_never_overwritten(call, tmp_path):
    other = save(tmp_path / "other.wav", silence(1))
    assert main(["segment", str(call), "--format", "srt", "-o", str(other)]) == 2
    assert other.read_bytes().startswith(b"RIFF")


def test_a_timeline_is_replaced_but_a_corrected_one_needs_force(call, capsys):
    grid = call.with_suffix(".TextGrid")
    words = ["segment", str(call), "-o", str(grid)]
    assert [main(words), main(words)] == [0, 0]
    grid.write_text(corrected := grid.read_text().replace('"fr"', '"cy"'))
    assert main(words) == 2
    assert "has been changed" in capsys.readouterr().err
    assert grid.read_text() == corrected
    assert main([*words, "--force"]) == 0
    assert '"cy"' not in grid.read_text()


@pytest.mark.parametrize("words", [["a.csv"], ["a.lab"], ["a.eaf", "--format", "srt"]])
def test_content_never_belies_its_suffix(call, words, monkeypatch):
    monkeypatch.chdir(call.parent)
    assert main(["segment", str(call), "--force", "-o", *words]) == 2
    assert list(call.parent.iterdir()) == [call]


def test_name_that_is_not_utf8_gives_valid_json(call):
    odd = call.rename(call.with_name("caf\udce9.wav"))
    assert main(["segment", str(odd), "-o", str(call.with_suffix(".json"))]) == 0
    assert json.loads(call.with_suffix(".json").read_text(encoding="utf-8"))["path"] == str(odd)


def test_label_file_holds_one_track_and_json_all(tmp_path, capsys):
    path = str(film(tmp_path / "a.mkv", speech("french", 4), speech("russian", 4)))
    for options, language in (([], "fr"), (["--track", "1"], "ru")):
        assert main(["segment", path, "--format", "audacity", *options]) == 0
        printed = capsys.readouterr()
        assert [line.split("\t")[2] for line in printed.out.splitlines()] == [language]
        assert ("--track takes another" in printed.err) == (not options)
    main(["segment", path])
    assert {row["track"] for row in json.loads(capsys.readouterr().out)["segments"]} == {0, 1}


def test_speakers_are_added_to_the_timeline(call, capsys):
    assert main(["segment", str(call), "--speakers", "2"]) == 0
    first, second = json.loads(capsys.readouterr().out)["speakers"]
    assert (first["speaker"], second["speaker"]) == ("Speaker 1", "Speaker 2")
    assert second["start"] == pytest.approx(4.25, abs=0.5)
    assert main(["segment", str(call), "--speakers", "2", "-o", str(call.with_suffix(".TextGrid"))]) == 0
    assert main(["stats", str(call.with_suffix(".TextGrid")), "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["overall"]["switches_between"] == 1
    assert main(["segment", str(call), "--speakers", "0"]) == 2
    assert "auto, or 1 to 20" in capsys.readouterr().err
