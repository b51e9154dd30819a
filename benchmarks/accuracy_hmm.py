"""The HMM methods on the ten: on held-out training speakers, on the test rows, and on another corpus."""

from collections.abc import Iterator

import lingoscope
from benchmarks.harness import THE_TEN, Bench, Figure

TARGETS = {"hmm": 32, "gmm": 32, "trigram": 20, "hmm+trigram": 38, "gmm+trigram": 50}


def run(bench: Bench) -> Iterator[Figure]:
    step = 8 if bench.quick else 1
    train, test = (bench.clips("commonvoice", split, THE_TEN)[::step] for split in ("train", "test"))
    elsewhere = (
        bench.clips("fleurs", "test", THE_TEN)[::step] + bench.clips("fleurs", "train", THE_TEN)[::step]
    )
    for preset in ("default",) if bench.quick else ("default", "paper"):
        for method, target in TARGETS.items():
            model, name = lingoscope.train(train, method=method, preset=preset), f"{method}, {preset}"
            yield Figure(
                f"{name}: held-out training speakers", 100 * model.info.details["held_out_accuracy"], "%"
            )
            found = lingoscope.evaluate(test, model=model)
            wanted = target if preset == "default" and not bench.quick else None
            yield Figure(f"{name}: {len(test)} test clips", 100 * found.accuracy, "%", at_least=wanted)
            yield Figure(f"{name}: calibration error", 100 * found.calibration_error, "points")
            if preset == "default":
                away = lingoscope.evaluate(elsewhere, model=model, split="all")
                yield Figure(f"{name}: {len(elsewhere)} FLEURS clips", 100 * away.accuracy, "%")
            if method == "gmm+trigram":
                results = list(lingoscope.identify_many([clip.path for clip in test], model=model))
                switching = sum(len(result.shares) > 1 for result in results) / len(results)
                yield Figure(f"{name}: test clips split by the timeline", 100 * switching, "%")
