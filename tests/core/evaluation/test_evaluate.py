"""Evaluating on real speech."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

import lingoscope
from lingoscope.analysis import batch
from lingoscope.errors import Cancelled, LingoscopeError, UsageError
from lingoscope.evaluation import cross_validation, storage
from lingoscope.evaluation.contenders import Recipe
from lingoscope.evaluation.corrections import Corrections, correct, up_to_date
from lingoscope.evaluation.json_record import json_text
from lingoscope.evaluation.notes import notes
from lingoscope.progress import Monitor
from lingoscope.project.editing import label_whole
from lingoscope.project.project import Project
from lingoscope.segments import Clip
from lingoscope.training.corpora import open_corpus
from tests.sounds import RATE, save, silence, speech
from tests.studies import TINY, random_study

RECIPE = Recipe("gmm", TINY)


def titles(evaluation, kind="warning"):
    return [note.title for note in notes(evaluation) if note.kind == kind]


@pytest.fixture
def trained_with(monkeypatch):
    """The clips of each model that cross-validation trains."""
    calls, train = [], cross_validation.train
    monkeypatch.setattr(
        cross_validation, "train", lambda clips, **rest: calls.append(clips) or train(clips, **rest)
    )
    return calls


def test_test_split_gets_the_answers_of_identify_and_is_scored_once(manifest, gmm, monkeypatch):
    evaluation = lingoscope.evaluate(manifest, model=gmm)
    assert {outcome.clip.split for outcome in evaluation.outcomes} == {"test"}
    assert evaluation.guesses == [
        lingoscope.identify(o.clip.path, model=gmm).language for o in evaluation.outcomes
    ]
    assert evaluation.guesses[3] == "fr" != evaluation.truths[3]
    monkeypatch.setattr(batch, "analyse", None)
    assert np.array_equal(lingoscope.evaluate(manifest, model=gmm).log_scores, evaluation.log_scores)


def test_training_speakers_and_recordings_are_pointed_out(manifest, gmm, samples):
    assert titles(lingoscope.evaluate(manifest, model=gmm)) == ["Tested on training speakers"]
    assert titles(lingoscope.evaluate(manifest, model=gmm, split="train")) == [
        "Tested on training recordings"
    ]
    assert (
        titles(lingoscope.evaluate([Clip(samples / "spanish.flac", "en", "someone else")], model=gmm)) == []
    )


def test_languages_limit_clips_and_candidates_and_training_clips_stand_beside(manifest, gmm):
    (evaluation,) = lingoscope.compare(manifest, [gmm], languages="Russian, EN", training=True).evaluations
    assert evaluation.candidates == evaluation.labels == ("en", "ru")
    assert [outcome.clip.split for outcome in evaluation.training.outcomes] == ["train"] * 6


def test_unreadable_rows_are_skipped_and_silence_is_wrong(manifest, gmm, tmp_path):
    good, quiet = manifest.parent / "ru" / "0.wav", save(tmp_path / "quiet.wav", silence(2))
    evaluation = lingoscope.evaluate(
        [Clip(path, "ru") for path in (good, quiet, tmp_path / "gone.wav")], model=gmm
    )
    assert (evaluation.guesses, evaluation.accuracy) == (["ru", None], 0.5)
    assert "gone.wav" in evaluation.basis.skipped[0]
    with pytest.raises(LingoscopeError, match="None of the clips can be read"):
        lingoscope.evaluate([Clip(tmp_path / "gone.wav", "ru")], model=gmm)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split": "dev"}, "no “dev” split"),
        ({"languages": "klingon"}, "not one of the available"),
        ({"folds": 1}, "from 2 to 50"),
        ({"model": RECIPE}, "not trained yet"),
    ],
)
def test_wrong_requests_name_the_cause(manifest, gmm, options, message):
    with pytest.raises(UsageError, match=message):
        lingoscope.evaluate(manifest, **{"model": gmm} | options)


def test_cancel_stops_it(manifest, gmm):
    monitor = Monitor(on_progress=lambda done, _: done and monitor.cancel())
    with pytest.raises(Cancelled):
        lingoscope.evaluate(manifest, model=gmm, monitor=monitor)


def test_cross_validation_holds_out_speakers_and_trains_once(manifest, gmm, trained_with):
    clips = [
        replace(clip, speaker=f"voice of {clip.path.stem}", split=None)
        for clip in open_corpus(manifest).clips
    ]
    evaluation = lingoscope.evaluate(clips, model=gmm, folds=2)
    assert [outcome.clip for outcome in evaluation.outcomes] == clips
    for outcome in evaluation.outcomes:
        assert outcome.clip.speaker not in {clip.speaker for clip in trained_with[outcome.fold]}
    assert titles(evaluation) == []
    assert lingoscope.evaluate(clips, model=RECIPE, folds=2).guesses == evaluation.guesses
    assert len(trained_with) == 2
    assert cross_validation.cached_model(evaluation.fold_keys[0], Monitor()).labels == gmm.labels


def test_one_bilingual_is_held_out_by_whole_takes_copies_included(tmp_path, trained_with):
    english, spanish = (speech(name, 9).reshape(3, -1) for name in ("english", "spanish"))
    takes = [save(tmp_path / f"{n}.wav", np.r_[english[n], spanish[n]]) for n in range(3)]
    takes.append(shutil.copy(takes[0], tmp_path / "copy.wav"))
    stretches = [("en", 0, 2.0), ("en", 1.0, 3.0), ("es", 3.0, 6.0)]
    clips = [
        Clip(take, language, "S1", start=start, end=end)
        for take in takes
        for language, start, end in stretches
    ]
    evaluation = lingoscope.evaluate(clips, model=RECIPE, folds=5)
    assert evaluation.basis.folds == 3
    for outcome in evaluation.outcomes:
        assert outcome.clip.path.read_bytes() not in {
            clip.path.read_bytes() for clip in trained_with[outcome.fold]
        }
    assert titles(evaluation) == ["One speaker: whole takes were held out"]
    assert "does not show how it does on anyone else" in notes(evaluation)[0].text
    assert evaluation.unit == "recording"
    assert evaluation.timeline.error.total == pytest.approx(4 * 7)
    with pytest.raises(LingoscopeError, match="needs at least two"):
        lingoscope.evaluate(clips[:3], model=RECIPE, folds=5)


def test_timeline_error_notices_a_misplaced_boundary(gmm, tmp_path):
    path = save(tmp_path / "both.wav", np.r_[speech("russian")[: 6 * RATE], speech("french")[: 5 * RATE]])

    def error(boundary):
        clips = [Clip(path, "ru", start=0.0, end=boundary), Clip(path, "fr", start=boundary)]
        return lingoscope.evaluate(clips, model=gmm).timeline.error.confused

    assert error(6.0) < 1 < 2 < error(3.0)


def test_a_correction_is_kept_in_the_project_and_leaves_the_corpus_alone(manifest, gmm, tmp_path):
    project, before = Project.create(tmp_path / "project"), manifest.read_bytes()
    study = lingoscope.compare(manifest, [gmm], training=True)
    saved, planted = storage.store(project, study), study.evaluations[0].outcomes[3]
    assert json_text(storage.load(project, saved.id)) == json_text(study)

    correct(project, study.basis, [(planted, " FRENCH ")])
    corrected = storage.load(Project.open(project.folder), saved.id)
    assert corrected.evaluations[0].right.sum() == study.evaluations[0].right.sum() + 1
    assert "Corrected labels" in titles(corrected.evaluations[0], "info")
    again = lingoscope.compare(manifest, [gmm], training=True, corrections=Corrections(project))
    assert json_text(again) == json_text(corrected)

    Corrections(project).write_manifest(open_corpus(manifest), tmp_path / "corrected.csv")
    assert replace(planted.clip, language="fr") in open_corpus(tmp_path / "corrected.csv").clips
    with pytest.raises(UsageError, match="never overwritten"):
        Corrections(project).write_manifest(open_corpus(manifest), manifest)
    assert manifest.read_bytes() == before

    correct(project, study.basis, [(corrected.evaluations[0].outcomes[3], "en")])
    assert json_text(up_to_date(project, corrected)) == json_text(study)


def test_a_projects_own_label_changes_and_its_results_move_with_it(manifest, gmm, tmp_path):
    project = Project.create(tmp_path / "project")
    label_whole(project, [project.recordings.add(manifest.parent / "fr" / "planted.wav").id], "en")
    study = lingoscope.compare(project.folder, [project.models.add(gmm, "mine").path])
    saved = storage.store(project, study)
    correct(project, study.basis, [(study.evaluations[0].outcomes[0], "fr")])
    assert [clip.language for clip in project.clips()] == ["fr"]
    moved = Project.open(shutil.copytree(project.folder, tmp_path / "moved"))
    (evaluation,) = storage.load(moved, saved.id).evaluations
    assert evaluation.accuracy == 1
    assert evaluation.outcomes[0].clip.path.is_relative_to(moved.folder)
    assert evaluation.source == str(moved.models.all()[0].path)


def test_a_damaged_or_newer_result_is_refused(tmp_path, monkeypatch):
    project = Project.create(tmp_path)
    saved = storage.store(project, random_study(2, 8))
    cut = project.results.add(saved.kind, "cut short", project.results.content(saved.id)[:-9])
    with pytest.raises(LingoscopeError, match="“cut short” is damaged"):
        storage.load(project, cut.id)
    monkeypatch.setattr(storage, "FORMAT_VERSION", 0)
    with pytest.raises(LingoscopeError, match="upgrade"):
        storage.load(project, saved.id)
