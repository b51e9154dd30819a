import pytest

from lingoscope.experiments import voting
from lingoscope.progress import Monitor
from lingoscope.segments import Clip


def test_our_figures_stand_beside_the_published_ones(samples, monkeypatch):
    small = {"iterations": 5, "hidden": 8}
    systems = {name: (*system[:2], system[2] | small) for name, system in voting._SYSTEMS.items()}
    monkeypatch.setattr(voting, "_SYSTEMS", systems)
    english, italian = samples / "english.flac", samples / "italian.flac"
    training = [Clip(english, "en", start=0, end=8), Clip(italian, "it", start=0, end=8)]
    test = [Clip(english, "en", start=8, end=10.3), Clip(samples / "french.flac", "fr")]
    windows, projection, pairs, figure_3 = voting.tables(training, test, 0, Monitor())
    assert windows.header[-3:] == ("vote", "recurrent", "published")
    assert all(0 < cell <= 1 for cell in windows.rows[0][2:])
    assert windows.rows[-1] == ["120", "3.725 s", None, None, None, None, 1.0]  # the test clip is too short
    assert projection.rows[0][2:4] == pytest.approx([windows.rows[0][2]] * 2)
    assert [row[0] for row in pairs.rows] == ["100 ms", "250 ms", "500 ms", "750 ms"]
    assert "183 (5.30 s)" in str(figure_3) and "181 (5.25 s)" in str(figure_3)
