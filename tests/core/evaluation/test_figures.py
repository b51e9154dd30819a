"""An evaluation's figures, against scikit-learn, SciPy, pyannote.metrics and worked examples."""

import json
from dataclasses import replace

import numpy as np
import pytest
from pyannote import core
from pyannote.metrics.identification import IdentificationErrorRate
from scipy import stats
from sklearn import metrics

from lingoscope.evaluation.json_record import json_text
from lingoscope.evaluation.matrix import difference_matrix, matrices
from lingoscope.evaluation.notes import study_notes
from lingoscope.evaluation.study import Study
from lingoscope.evaluation.tables import figures_table
from lingoscope.metrics.resampling import holm_adjusted
from lingoscope.segments import Clip, Segment
from tests.studies import BASIS, answered, from_pairs, random_study


def record(*evaluations):
    return json.loads(json_text(Study(evaluations)))


def test_record_equals_the_references():
    (evaluation,) = random_study(6, 600, [1.5]).evaluations
    truths = np.array([outcome.clip.language for outcome in evaluation.outcomes])
    guesses = np.array([outcome.guess for outcome in evaluation.outcomes])
    found = record(evaluation)
    assert found["confusion"] == metrics.confusion_matrix(truths, guesses, labels=found["labels"]).tolist()
    assert found["accuracy"] == pytest.approx(metrics.accuracy_score(truths, guesses))
    assert found["balanced_accuracy"] == pytest.approx(metrics.balanced_accuracy_score(truths, guesses))
    for name, score in (("recall", metrics.recall_score), ("precision", metrics.precision_score)):
        assert [row[name] for row in found["by_label"].values()] == pytest.approx(
            score(truths, guesses, average=None)
        )
    chi = stats.chi2_contingency(found["confusion"])
    assert (found["chi_squared"], found["degrees_of_freedom"]) == pytest.approx((chi.statistic, chi.dof))

    probabilities = np.exp(evaluation.log_scores.astype(float))
    is_target = truths[:, None] == np.array(evaluation.candidates)
    even_odds = 5 * probabilities / (5 * probabilities + 1 - probabilities)
    loss = metrics.log_loss(
        is_target.ravel(), even_odds.clip(0, 1).ravel(), sample_weight=1 + 4 * is_target.ravel()
    )
    assert found["cllr"] == pytest.approx(loss / np.log(2), rel=1e-3)
    # With as many clips in each language, Cavg is one less the balanced accuracy of the trials.
    trials = metrics.balanced_accuracy_score(is_target.ravel(), even_odds.ravel() > 0.5)
    assert found["cavg"] == pytest.approx(1 - trials)

    seconds = np.array([outcome.speech_seconds for outcome in evaluation.outcomes])
    speakers = np.array([outcome.clip.speaker for outcome in evaluation.outcomes])
    for part, clips in (
        (found["by_length"]["3–5 s"], (seconds >= 3) & (seconds < 5)),
        (found["by_speaker"][speakers[0]], speakers == speakers[0]),
    ):
        assert part == {
            "clips": clips.sum(),
            "accuracy": metrics.accuracy_score(truths[clips], guesses[clips]),
        }


def test_no_guess_is_wrong_and_listed():
    found = record(from_pairs([("en", "en"), ("en", None), ("fr", "fr"), ("fr", "en")]))
    assert (found["labels"], found["confusion"], found["accuracy"]) == (["en", "fr"], [[1, 0], [1, 1]], 0.5)
    assert [clip["path"] for clip in found["no_guess"]] == [str(BASIS.corpus / "1.wav")]
    assert found["cavg"] == pytest.approx((0.5 * 0.5 + 0.5 * 0.5 + 0.5 * 0.5) / 2)


@pytest.mark.parametrize(
    "pairs", [[("en", "en")], [("en", None), ("fr", None)], [("xx", "en"), ("en", "en")]]
)
def test_degenerate_results_have_no_nan(pairs):
    assert "NaN" not in json_text(Study((from_pairs(pairs, ["en", "fr"]),)))


def test_a_tag_falls_back_to_its_language_on_either_side():
    assert from_pairs([("en-US", "en"), ("fr", "fr")], ["en", "fr"]).accuracy == 1
    assert from_pairs([("en", "en-GB"), ("fr", "fr")], ["en-GB", "en-US", "fr"]).accuracy == 1
    assert from_pairs([("en-US", "en-GB"), ("fr", "fr")], ["en-GB", "en-US", "fr"]).accuracy == 0.5


def test_unknown_languages_are_pointed_out_and_never_suspect():
    evaluation = from_pairs([("de", "en"), ("fr", "en"), ("en", "en")], ["en", "fr"])
    assert evaluation.suspects.tolist() == [1]
    assert "does not know German" in record(evaluation)["warnings"][0]


def test_suspects_are_the_confident_disagreements_in_order():
    clips = [Clip(BASIS.corpus / f"{n}.wav", "en") for n in range(4)]
    french = np.array([0.92, 0.6, 0.999, 0.01])
    assert answered(clips, ["en", "fr"], np.log(np.c_[1 - french, french])).suspects.tolist() == [2, 0]


def test_timeline_error_equals_pyannotes_within_labelled_time():
    found = [[Segment(0.5, 3.5, "en"), Segment(3.5, 4, "es")], [Segment(4, 8, "es")]]
    evaluation = from_pairs([("en", "en"), ("es", "es")])
    outcomes = tuple(
        outcome._replace(
            clip=Clip(BASIS.corpus / "a.wav", outcome.given, start=start, end=end), timeline=tuple(own)
        )
        for outcome, (start, end), own in zip(evaluation.outcomes, [(0, 4), (4, 10)], found, strict=True)
    )
    truth, guess = core.Annotation(), core.Annotation()
    truth[core.Segment(0, 4)], truth[core.Segment(4, 10)] = "en", "es"
    guess[core.Segment(0.5, 3.5)], guess[core.Segment(3.5, 8)] = "en", "es"
    timeline = record(replace(evaluation, outcomes=outcomes))["timeline"]
    assert timeline["rate"] == pytest.approx(
        IdentificationErrorRate()(truth, guess, uem=truth.get_timeline())
    )
    assert timeline["median_boundary_seconds"] == pytest.approx(0.5)


def test_und_is_right_only_for_a_language_that_the_model_lacks():
    evaluation = from_pairs([("en", "en"), ("eu", "es")], ["en", "es"])
    outcomes = tuple(
        o._replace(timeline=(Segment(0, n + 1, "und"),)) for n, o in enumerate(evaluation.outcomes)
    )
    error = replace(evaluation, outcomes=outcomes).timeline.error
    assert (error.confused, error.rate) == (1, pytest.approx(1 / 3))


def test_sure_answers_are_counted_apart():
    evaluation = from_pairs(
        [("en", "en"), ("en", "es"), ("es", "es"), ("eu", "es"), ("eu", "en")], ["en", "es"]
    )
    statuses = ["ok", "unsure", "ok", "ok", "unsure"]
    outcomes = tuple(o._replace(status=s) for o, s in zip(evaluation.outcomes, statuses, strict=True))
    evaluation = replace(evaluation, outcomes=outcomes)
    figures = dict(figures_table(Study((evaluation,))).rows)
    names = ("Sure answers", "Right if sure", "Sure, on labels that it lacks")
    assert [figures[name] for name in names] == pytest.approx([3 / 5, 2 / 3, 1 / 2])
    assert record(evaluation)["sure"] == {"clips": 3, "accuracy": pytest.approx(2 / 3)}


def test_shortlists_are_judged_on_the_labels_that_the_model_has():
    evaluation = from_pairs([("en", "es"), ("en", "es"), ("es", "es"), ("eu", "es")], ["en", "es"])
    assert record(evaluation)["shortlists"] is None
    lists = [("es", "en"), ("es",), ("es",), ("es", "en")]
    outcomes = tuple(o._replace(shortlist=own) for o, own in zip(evaluation.outcomes, lists, strict=True))
    assert replace(evaluation, outcomes=outcomes).shortlists == pytest.approx((2 / 3, 4 / 3))


def test_confused_languages_sit_together_and_each_cell_leads_to_its_clips():
    pairs = [(label, label) for label in ("cs", "de", "nl", "sk")] * 2 + [
        ("cs", "sk"),
        ("nl", "de"),
        ("de", "fr"),
        ("de", None),
    ]
    (matrix,) = matrices(from_pairs(pairs))
    assert {frozenset(matrix.rows[:2]), frozenset(matrix.rows[2:])} == {
        frozenset(["cs", "sk"]),
        frozenset(["de", "nl"]),
    }
    assert matrix.columns == (*matrix.rows, "fr", None)
    for cell in np.ndindex(matrix.counts.shape):
        assert [pairs[clip] for clip in matrix.clips(cell)] == [
            (matrix.rows[cell[0]], matrix.columns[cell[1]])
        ] * matrix.counts[cell]
    assert matrix.describe(matrix.find("de", None)) == "German with no guess: 1 of 4 clips (25%)"


def test_difference_matrix_and_its_significance():
    first = from_pairs([("en", "fr")] * 9 + [("en", "en"), ("fr", "fr")], model="old")
    second = from_pairs([("en", "en")] * 9 + [("en", "fr"), ("fr", "fr")], model="new")
    matrix = difference_matrix(first, second, ["en", "fr"])
    assert matrix.counts.tolist() == [[8, -8], [0, 0]]
    assert sorted(matrix.clips((0, 1))) == list(range(10))
    (difference,) = Study((first, second)).differences
    assert difference.p_value == pytest.approx(stats.binomtest(9, 10).pvalue)
    assert (difference.gain, difference.verdict) == (pytest.approx(8 / 11), "new is better")


def test_one_speakers_many_clips_are_not_many_pieces_of_evidence():
    def by_two_speakers(evaluation):
        outcomes = [o._replace(clip=replace(o.clip, speaker=o.given)) for o in evaluation.outcomes]
        return replace(evaluation, outcomes=tuple(outcomes))

    models = [from_pairs([("en", guess)] * 30 + [("fr", "fr")]) for guess in ("fr", "en")]
    assert Study(tuple(map(by_two_speakers, models))).differences[0].verdict == "May be chance"


def test_holms_correction_of_a_worked_example():
    assert holm_adjusted(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_models_with_different_candidates_are_pointed_out():
    pairs = [("en", "en"), ("fr", "fr")]
    study = Study((from_pairs(pairs, model="small"), from_pairs(pairs, ["de", "en", "fr"], "large")))
    assert "large chose among 3 candidates and small among 2" in study_notes(study)[-1].text
