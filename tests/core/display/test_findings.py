import numpy as np
import pytest

from lingoscope.analysis.batch import identify
from lingoscope.display import findings
from lingoscope.display.findings import find
from lingoscope.display.likelihoods import WHOLE
from lingoscope.methods.registry import load_model
from lingoscope.progress import Monitor
from tests.sounds import save, silence, speech

CANDIDATES = ("fr", "it", "ru")


@pytest.fixture(scope="module")
def heard(tmp_path_factory):
    samples = np.r_[speech("french", 7), silence(6), speech("russian", 7)]
    path, model, interim = save(tmp_path_factory.mktemp("heard") / "two.wav", samples), load_model(), []
    candidates = tuple(label for label in model.labels if label in CANDIDATES)
    return path, model, find(path, model, candidates, ["it"], interim.append, Monitor()), interim


def test_findings_agree_with_the_command_and_come_bit_by_bit(heard):
    path, model, found, interim = heard
    assert found.analysis.result == identify(path, model=model, languages=CANDIDATES)
    assert interim[0].analysis.result.language in ("fr", "ru")


def test_curves_follow_the_speech_and_break_in_a_long_pause(heard):
    curves = heard[2].curves[0, WHOLE, "running"]
    values = curves.at(np.array([3.0, 10.0, 17.0]))
    assert curves.labels[0] == "it"
    assert [curves.labels[column.argmax()] for column in values.T[::2]] == ["fr", "ru"]
    assert np.isnan(values[:, 1]).all()


def test_a_very_long_recording_keeps_few_rows_and_the_same_result(heard, monkeypatch):
    path, model, found, _ = heard
    monkeypatch.setattr(findings, "LONGEST_DETAILED_SECONDS", 10)
    monkeypatch.setattr(findings, "_POOLED_ROWS", 5)
    coarse = find(path, model, found.analysis.candidates, (), lambda _: None, Monitor())
    kept, whole = coarse.analysis.channels[0].evidence, found.analysis.channels[0].evidence
    assert not coarse.detailed
    assert coarse.analysis.result == found.analysis.result
    assert len(kept) <= 6 < len(whole)
    assert kept.total() == pytest.approx(whole.total(), rel=1e-3, abs=1e-2)
