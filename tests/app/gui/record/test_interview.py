"""A field linguist's whole interview, through the window.

The interviewer speaks English, and the consultant answers in Italian, which stands in for a language that
the model lacks: it is labelled Mboshi. These studio prompts show that the steps work, and no accuracy.
"""

import numpy as np
import pytest
from pympi import Elan
from PySide6.QtTest import QTest

from lingoscope.tiers import SPEAKER, TEXT
from lingoscope_app.gui.record.importing import ImportDialog
from lingoscope_app.gui.record.palette import PaletteDialog
from tests import sounds

TURNS = [
    ("english", 0, 8, "Ann", "en"),
    ("italian", 0, 6, "Ben", "mdw"),
    ("spanish", 0, 14, "Ann", "es"),
    ("english-then-spanish", 0, 10, "Ann", "en"),
    ("italian", 6, 10, "Ben", "mdw"),
    ("english-then-spanish", 11, 22, "Ann", "es"),
]
STARTS = np.cumsum([0, *(end - start + 1 for _, start, end, *_ in TURNS)]).tolist()


@pytest.fixture
def recording(tmp_path):
    turns = [sounds.speech(name, end)[start * sounds.RATE :] for name, start, end, *_ in TURNS]
    return sounds.save(
        tmp_path / "interview.wav", np.concatenate([np.r_[t, sounds.silence(1)] for t in turns])
    )


def figures(user):
    """Seconds by speaker and language, and the number of switches, as the statistics page has them."""
    user.choose("statistics")
    found = user.workspace.statistics.statistics
    user.choose("statistics")
    seconds = {
        (who, code): s for who, own in found.speakers.items() for code, s in own.languages.items() if who
    }
    return seconds, len(found.overall.switches)


def test_the_whole_interview(make_user, recording, tmp_path):
    user = make_user()
    user.choose("add_recordings", choose_files=[recording])
    waveform = user.page.stack.waveform

    user.page.suggestions.speaker_count.show_value(2)
    user.choose("find_speakers")
    for digit in "12":
        name = TURNS[np.searchsorted(STARTS, np.mean(user.axis.selection)) - 1][3]
        user.press(digit)
        user.name_speaker(name)
    assert user.session.editor.suggestions(SPEAKER) == []

    user.press("Esc", "K", "3")
    QTest.keyClicks(user.dialog(PaletteDialog).fields[2], "Mboshi")
    user.dialog(PaletteDialog).accept()
    user.back_to_window()
    user.choose("suggest")
    assert (user.labels, "does not know Mboshi" in user.told) == ([], True)

    for number, digit in enumerate("132"):
        user.drag(STARTS[number] + 0.01, STARTS[number + 1] - 0.5, waveform)
        user.press(digit, "Esc")
    assert sum(end - start for start, end, _ in user.labels) == pytest.approx(29.5, abs=1)
    user.choose("suggest")
    middles = [start + 2.5 for start in STARTS[3:6]]
    suggested = [user.session.editor.between(time, time)[0] for time in middles]
    assert [(label.language, label.suggested) for label in suggested] == [
        (c, True) for c in ("en", "mdw", "es")
    ]

    user.press("Esc")
    user.drag(STARTS[5] + 6, STARTS[6], waveform)
    user.press("1", "T")
    QTest.keyClicks(user.page.text_box, "a quotation")
    user.press("Return", "Esc")
    user.settle()
    user.press("Ctrl+Return")
    assert user.session.editor.suggestions() == []

    seconds, switches = before = figures(user)
    assert {key for key in seconds if seconds[key] > 1} == {("Ann", "en"), ("Ann", "es"), ("Ben", "mdw")}
    assert (seconds["Ben", "mdw"], seconds["Ann", "en"]) == (
        pytest.approx(9, abs=2),
        pytest.approx(21, abs=3),
    )
    assert switches == 6

    user.choose("export_eaf_per_speaker", choose_save_path=tmp_path / "interview.eaf")
    eaf = Elan.Eaf(tmp_path / "interview.eaf")
    assert eaf.get_parameters_for_tier("language@Ben")["PARTICIPANT"] == "Ben"
    assert "mdw" in {value for *_, value in eaf.get_annotation_data_for_tier("language@Ben")}

    user.choose("new_project", choose_save_path=tmp_path / "A colleague's project")
    user.project = user.window.context.project
    user.choose("add_recordings", choose_files=[recording])
    user.choose("import_labels", choose_file=tmp_path / "interview.eaf")
    user.dialog(ImportDialog).accept()
    user.back_to_window()
    assert figures(user) == (pytest.approx(before[0], abs=0.05), switches)
    assert [text for *_, text in user.tier(TEXT)] == ["a quotation"]
