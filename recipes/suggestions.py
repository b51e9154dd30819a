"""Print how well suggestions learn under each setting of `decision/adaptation.py`.

    python -m recipes.suggestions SPEECH_FOLDER

The interviews are spliced from `dev` languages and from the half of the unknown ones that is for tuning.
"""

import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

import lingoscope
from lingoscope.decision import adaptation
from lingoscope.features.log_mel import RATE
from recipes.heads.corpora import HELD_OUT, rows, tuned_languages, utterances
from recipes.heads.splices import Talkers

SHRINKAGES, PAUSE_WORTHS, SWITCH_COSTS = (0.3, 1.0, 3.0), (0.5, 1.0, 2.0), (0.125, 0.25, 0.5, 1.0)


def main() -> None:
    dev, unknown = (rows(Path(sys.argv[1]), *part) for part in HELD_OUT)
    tuned, model = tuned_languages(row.language for row in unknown), lingoscope.load_model()
    clips = dev + [row for row in unknown if row.language in tuned]
    talkers = Talkers([(row.language, each.samples) for row in clips for each in utterances(row)])
    random, trials = np.random.default_rng(0), []
    names = random.permutation(talkers.with_at_least(65)).tolist()
    for pair in zip(names[::2], names[1::2], strict=False):
        splice = talkers.turns(pair, random, 20)
        heard = lingoscope.analyse(lingoscope.Samples(splice.samples, RATE), model=model, closely=True)
        trials.append((splice, splice.opening(30), heard))
    for shrinkage, pause, cost in product(SHRINKAGES, PAUSE_WORTHS, SWITCH_COSTS):
        settings = adaptation.Settings(
            shrinkage, replace(adaptation.SETTINGS.calibration, pause_worth=pause, switch_cost=cost)
        )
        wrong = []
        for splice, labels, heard in trials:
            found = adaptation.adapted(
                heard.channels, replace(heard.result, segments=()), labels, (), settings
            )
            rest = [
                replace(s, start=max(s.start, labels[-1].end))
                for s in found.segments
                if s.end > labels[-1].end
            ]
            wrong.append(splice.wrong_share(rest))
        print(f"shrinkage {shrinkage}, pause {pause}, switch cost {cost}: {np.mean(wrong):.1%} wrong")


if __name__ == "__main__":
    main()
