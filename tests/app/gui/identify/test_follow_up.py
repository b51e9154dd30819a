"""What the window says and offers when a verdict leaves doubt."""

from pathlib import Path

import numpy as np

from lingoscope.decision.result import Result
from lingoscope_app.gui import context
from lingoscope_app.gui.identify.wording import headline
from tests.sounds import load, save


def test_close_languages_are_named_together():
    close = Result("a", "unsure", "hi", 0.5, {"hi": 0.5, "ur": 0.45}, {"hi": 1}, shortlist=("hi", "ur"))
    assert headline(close) == "Hindi or Urdu"


def test_a_language_outside_the_candidates_is_named_and_can_be_allowed(opened, samples, window, settle):
    window.current.selection.set_languages(["en", "es"])
    view = opened(samples / "russian.flac")
    assert view.verdict.headline.text() == "Another language"
    assert "Russian" in view.verdict.explanation.text() and view.follow_up.teach.isHidden()
    view.follow_up.allow.click()
    settle(window)
    assert view.verdict.headline.text() == "Russian" and view.follow_up.isHidden()
    assert window.current.selection.own_languages == ("en", "es")


def test_an_unknown_language_offers_a_second_opinion_and_teaching(
    opened, tmp_path, window, settle, monkeypatch, speech_rows
):
    path = save(
        tmp_path / "strange.wav",
        np.concatenate([load(row["path"]) for row in speech_rows("varied", language="erk")[:6]]),
    )
    view, lent = opened(path), []
    assert view.verdict.headline.text() == "An unknown language"
    assert "The nearest are" in view.verdict.explanation.text()

    monkeypatch.setattr(context, "missing_encoders", lambda _: [])
    window.context.choice_lent.disconnect()
    window.context.choice_lent.connect(lambda *choice: lent.append(choice))
    view.follow_up.second_opinion.click()
    assert lent == [("accurate", ())]

    view.follow_up.teach.click()
    settle(window)
    assert window.current.switcher.value == "teach"
    assert {clip.path for clip in window.current.teach.teaching_set.corpus.clips} == {Path(path)}
