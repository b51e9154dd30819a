"""Kwasny, Wu, Kalman and Engebretson's experiments: the window's length, the middle band, boundary pairs."""

from collections.abc import Iterator, Sequence

from lingoscope.experiments.table import Cell, ExperimentTable
from lingoscope.experiments.testing import known_features
from lingoscope.methods.voting.boundary_pairs import NEAR_DB
from lingoscope.methods.voting.inputs import FRONT_END
from lingoscope.methods.voting.model import VotingModel
from lingoscope.methods.voting.projection import TARGET_ACCURACY, WindowCurve, majority_chance, votes_needed
from lingoscope.methods.voting.speech import FramesByLabel, by_label, end_to_end
from lingoscope.methods.voting.tally import window_seconds
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.training.train import train as train_model

# The paper's figure 2, by votes: the mean of English and French, and French, which was the worse.
_FIGURE_2 = {
    1: (0.737, None),
    40: (0.960, 0.927),
    60: (0.9835, 0.967),
    80: (0.9865, 0.973),
    100: (0.996, 0.992),
    120: (1.0, 1.0),
}
# Its figure 3: the votes needed, by the accuracy of single votes.
_FIGURE_3 = {0.60: 181, 0.65: 81, 0.70: 51, 0.75: 41}

_SYSTEMS: dict[str, tuple[str, str | None, dict[str, object]]] = {
    "paper preset": ("vote", "paper", {}),
    "with middle band": ("vote", "paper", {"middle_band": True}),
    "vote": ("vote", None, {}),
    "recurrent": ("recurrent", None, {}),
}


def tables(
    train: Sequence[Clip], test: Sequence[Clip], seed: int, monitor: Monitor
) -> Iterator[ExperimentTable]:
    models, curves = {}, {}
    for index, (name, (method, preset, settings)) in enumerate(_SYSTEMS.items()):
        part = monitor.part(index / len(_SYSTEMS), (index + 1) / len(_SYSTEMS))
        model = train_model(
            train,
            method=method,
            preset=preset,
            settings=settings,
            split="all",
            seed=seed,
            monitor=part.part(0, 0.9),
        )
        assert isinstance(model, VotingModel)
        models[name], curves[name] = model, measure(model, test, tuple(_FIGURE_2), part.part(0.9, 1))
    yield _window_table(curves)
    yield _projection_table(curves["paper preset"])
    yield _boundary_table(models["paper preset"])
    yield figure_3()


def speech_for(model: VotingModel, clips: Sequence[Clip], monitor: Monitor) -> FramesByLabel:
    """The clips' frames as the model sees them, under each of its labels. Other clips are left out."""
    return by_label(known_features(model, FRONT_END, clips, monitor)[0], len(model.labels), model.normalised)


def measure(
    model: VotingModel, clips: Sequence[Clip], windows: Sequence[int], monitor: Monitor
) -> WindowCurve:
    """Accuracy for windows of so many votes, slid over each speaker's clips end to end."""
    speech = speech_for(model, clips, monitor)
    runs = end_to_end(speech, model.score_utterances(speech, monitor))
    return WindowCurve.measure(runs, model.segment_seconds, monitor, windows)


def figure_3() -> ExperimentTable:
    rows: list[list[Cell]] = []
    for accuracy, published in _FIGURE_3.items():
        counts = (votes_needed(accuracy), votes_needed(accuracy, spare=1), published)
        windows = [f"{votes} ({window_seconds(votes):.2f} s)" if votes else None for votes in counts]
        rows.append([accuracy, *windows, f"{majority_chance(accuracy, published, spare=1):.3%}"])
    return ExperimentTable(
        f"Independent votes needed for {TARGET_ACCURACY:.1%} (figure 3)",
        ("single votes", "simple majority", "one vote to spare", "published", "which gives"),
        rows,
        "The paper's formula asks for one vote more than a majority, and its counts go in tens.",
    )


def _window_table(curves: dict[str, WindowCurve]) -> ExperimentTable:
    rows: list[list[Cell]] = []
    for votes, (published, _) in _FIGURE_2.items():
        points = [curve.at(window_seconds(votes)) for curve in curves.values()]
        rows.append([*_window_cells(votes), *(point.right if point else None for point in points), published])
    return ExperimentTable(
        "Windows that the plurality gets right, as a mean over the labels (figure 2)",
        ("votes", "window", *curves, "published"),
        rows,
        "Ours are on test clips alone. The paper had two languages and two speakers, "
        "and its windows include the training speech.",
    )


def _projection_table(curve: WindowCurve) -> ExperimentTable:
    rows: list[list[Cell]] = [
        [*_window_cells(votes), point.projected, point.worst, published, point.undecided]
        for point, (votes, (_, published)) in zip(curve.points, _FIGURE_2.items(), strict=False)
    ]
    return ExperimentTable(
        "The worst label, projected and measured (paper preset)",
        ("votes", "window", "projected", "measured", "published", "don't know"),
        rows,
        "The projection asks for a majority of independent votes. Real neighbours share 97% of their sound.",
    )


def _boundary_table(model: VotingModel) -> ExperimentTable:
    return ExperimentTable(
        f"Training segments within {NEAR_DB:g} dB of one with another label (paper preset)",
        ("segment", "boundary pairs"),
        [[f"{1000 * row['seconds']:.0f} ms", row["share"]] for row in model.info.details["boundary_pairs"]],
        "The paper gives no figures. It found such pairs numerous under 750 ms.",
    )


def _window_cells(votes: int) -> list[Cell]:
    return [str(votes), f"{window_seconds(votes):.3f} s"]
