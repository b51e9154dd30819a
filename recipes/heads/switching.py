"""The timeline's costs, by coordinate search on recordings spliced from `dev` clips."""

import pickle
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from lingoscope.analysis.pipeline import analyse
from lingoscope.audio.source import Samples
from lingoscope.decision.calibration import Calibration
from lingoscope.decision.decoder import Decoder
from lingoscope.features.log_mel import RATE
from lingoscope.methods.model import Model
from recipes.heads.corpora import HELD_OUT, Row, rows, tuned_languages, utterances
from recipes.heads.extraction import parameters_name
from recipes.heads.splices import Splice, Talkers

GRID = {
    "unknown_handicap": (1.0, 0.25, 0.5, 2.0),
    "wariness": (4.0, 2.0, 8.0, 12.0),
    "rarity": (1.5, 0.5, 1.0, 2.5),
    "novelty": (0.9, 0.3, 0.6, 1.2),
    "switch_cost": (2.0, 1.5, 2.5, 3.5),
    "return_cost": (0.5, 0.25, 0.35, 0.7),
    "pair_cost": (0.25, 0.15, 0.2, 0.3, 0.4),
    "accent_allowance": (0.25, 0.15, 0.35),
    "pause_worth": (2.0, 0.5, 1.0),
    "elsewhere": (0.4, 0.25, 0.3, 0.5),
}
"""The search starts from the first of each."""

_INVENTED_IN_TWO_MINUTES = 0.8


def fit_switching(model: Model, recognised: list[Row], speech: Path, work: Path) -> Calibration:
    """Recordings with switches are made of `recognised` clips, so that an error is the timeline's own."""
    path = work / f"splices-{parameters_name(model)}.pickle"
    if not path.exists():
        heard = {
            name: [
                (
                    replace(each, samples=None),
                    analyse(Samples(each.samples, RATE), model=model, closely=name == "close").channels,
                )
                for each in splices
            ]
            for name, splices in _splices(recognised, speech).items()
        }
        path.write_bytes(pickle.dumps(heard))
    heard = pickle.loads(path.read_bytes())

    @cache
    def errors(calibration: Calibration) -> dict[str, float]:
        def decoded(name: str):
            return [
                (
                    each,
                    Decoder(
                        calibration, each.languages if name == "close" else model.labels, channels
                    ).result(),
                )
                for each, channels in heard[name]
            ]

        close, single, unknown, turns = map(decoded, ("close", "single", "unknown", "turns"))
        invented = sum(each.invented(r.segments) for each, r in close) / sum(
            each.truth[-1].end for each, _ in close
        )
        return {
            "time wrong": np.mean([each.wrong_share(r.segments) for each, r in turns]),
            "turns too many": np.mean([max(len(r.segments) / len(each.truth) - 1, 0) for each, r in turns]),
            "two sentences as one": np.mean([len(r.shares) < 2 for _, r in decoded("pairs")]) / 4,
            "one language as several": np.mean([len(r.shares) > 1 for _, r in single]),
            "a known one as und": np.mean(
                [r.shares.get("und", 0) * (r.language in e.languages) for e, r in single]
            ),
            "an unknown one not und": 1 / 4 - np.mean([r.shares.get("und", 0) for _, r in unknown]) / 4,
            "one sentence missed": np.mean([not e.finds(r.segments, e.truth[1]) for e, r in decoded("lines")])
            / 4,
            "an unknown one as several": np.mean([len(r.shares) > 1 for _, r in unknown]) / 4,
            "short stretches missed": np.mean(
                [not e.finds(r.segments, s) for e, r in close for s in e.truth[1::2]]
            ),
            "too many invented": max(120 * invented - _INVENTED_IN_TWO_MINUTES, 0),
        }

    best = replace(model.info.calibration, **{name: values[0] for name, values in GRID.items()})
    for name in [*GRID, *GRID]:
        best = min(
            (replace(best, **{name: value}) for value in GRID[name]), key=lambda c: sum(errors(c).values())
        )
    print(
        {name: getattr(best, name) for name in GRID}, {k: round(float(v), 3) for k, v in errors(best).items()}
    )
    return best


def _splices(recognised: list[Row], speech: Path) -> dict[str, list[Splice]]:
    def talkers(clips: list[Row]) -> Talkers:
        return Talkers([(row.language, each.samples) for row in clips for each in utterances(row)])

    def alone(own: Talkers, seconds: float) -> list[Splice]:
        lengths = {
            language: min(seconds, len(own.speech[language]) / RATE) for language in own.with_at_least(20)
        }
        return [Splice.of([own.say(*each)]) for each in lengths.items()]

    dev, unknown = (rows(speech, *part) for part in HELD_OUT)
    tuned, good = tuned_languages(row.language for row in unknown), talkers(recognised)
    random = np.random.default_rng(0)

    def some(count: int) -> list[str]:
        return random.choice(good.with_at_least(20), count, replace=False).tolist()

    return {
        "turns": [good.turns(some(2 + number % 2), random) for number in range(40)],
        "pairs": [Splice.of([good.say(name, random.uniform(2.5, 4)) for name in some(2)]) for _ in range(30)],
        "lines": [good.inserts(*some(2), [random.uniform(3, 5)], random) for _ in range(30)],
        "close": [good.inserts(*some(2), [1, 2, 3], random) for _ in range(48)],
        "single": alone(talkers(dev), 60),
        "unknown": alone(talkers([row for row in unknown if row.language in tuned]), 180),
    }
