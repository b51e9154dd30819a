"""Suggestions that learn from a recording's own labels."""

import numpy as np
import pytest

from lingoscope.analysis import suggestions
from lingoscope.analysis.suggestions import suggest_languages
from lingoscope.errors import UsageError
from lingoscope.metrics.timeline import timeline_error
from lingoscope.segments import Segment
from tests.sounds import RATE, load, save, silence, speech

TRUTH = [Segment(15 * n, 15 * n + 15, ("fr", "erk")[n % 2]) for n in range(6)]


def test_half_a_minute_teaches_a_language_that_the_model_lacks(speech_rows, tmp_path, monkeypatch):
    french, nafsan = (
        np.concatenate([sound / sound.std() / 20 for sound in (load(row["path"]) for row in rows[:12])])
        for rows in (speech_rows("varied", split="dev", language="fr"), speech_rows("varied", language="erk"))
    )
    turns = [own[start * RATE :][: 15 * RATE] for start in (0, 15, 30) for own in (french, nafsan)]
    path = save(tmp_path / "interview.wav", np.concatenate(turns))
    found = [suggest_languages(path, TRUTH[:4], languages=["fr", "erk"])]
    monkeypatch.setattr(suggestions, "analyse", None)  # it has been heard
    found.append(suggest_languages(path, TRUTH[:4]))
    found.append(suggest_languages(path, TRUTH[1:4:2], languages=["fr", "erk"]))  # the model knows French
    assert [timeline_error(TRUTH[4:], each).wrong_share < 0.1 for each in found] == [True] * 3


def test_labels_overrule_the_model(samples):
    found = suggest_languages(
        samples / "english-then-spanish.flac", [Segment(0, 4, "en"), Segment(11, 17, "mdw")]
    )
    assert [segment.language for segment in found] == ["en", "mdw"]


def test_a_language_that_is_neither_known_nor_labelled_is_never_dropped_in_silence(samples):
    with pytest.raises(UsageError, match="does not know Mbos"):
        suggest_languages(samples / "french.flac", [Segment(0, 5, "fr")], languages=["fr", "mdw"])


def test_a_second_language_is_kept_and_dialect_tags_stay_as_typed(tmp_path):
    path = save(tmp_path / "a.wav", np.concatenate([speech(name, 6) for name in ("italian", "spanish") * 2]))
    assert [s.language for s in suggest_languages(path, [Segment(6, 12, "mdw")])][:2] == ["it", "mdw"]
    tags = ["it-CH", "es-MX"]
    found = suggest_languages(path, [Segment(0, 6, tags[0]), Segment(6, 12, tags[1])], languages=tags)
    assert [segment.language for segment in found] == tags * 2


def test_a_label_on_silence_teaches_nothing(tmp_path):
    path = save(tmp_path / "a.wav", np.r_[silence(5), speech("french", 4)])
    with pytest.raises(UsageError, match="does not know"):
        suggest_languages(path, [Segment(0, 4, "mdw")], languages=["fr", "mdw"])
