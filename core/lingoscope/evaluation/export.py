"""A study as files: one self-contained report, JSON, tables as CSV and charts as pictures."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lingoscope.errors import UsageError
from lingoscope.evaluation import tables
from lingoscope.evaluation.charts import Plot, speaker_plot, study_plots
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.heatmap import Heatmap
from lingoscope.evaluation.json_record import json_text
from lingoscope.evaluation.masking import masked
from lingoscope.evaluation.matrix import difference_matrix, matrices
from lingoscope.evaluation.notes import study_notes
from lingoscope.evaluation.study import Difference, Study
from lingoscope.files import (
    check_unused,
    make_folder,
    replacing,
    safe_name,
    write_csv,
    write_file,
)
from lingoscope.outputs import check_output, output
from lingoscope.progress import Monitor
from lingoscope.tables import csv_line, printable
from lingoscope.version import __version__
from lingoscope_resources import RESOURCES

PICTURE_SUFFIXES = (".svg", ".png")
SUFFIXES = (".html", ".json", ".csv", *PICTURE_SUFFIXES)
MOST_LISTED = 200


def export(
    study: Study,
    path: Path,
    monitor: Monitor | None = None,
    *,
    force: bool = False,
) -> None:
    """By the suffix: the report, the JSON record, every clip's answer, or the first model's matrix."""
    check_file(path, force=force)
    study = masked(study)
    suffix = path.suffix.lower()
    with output(path, force=force):
        if suffix == ".csv":
            write_csv(path, tables.answers_table(study).csv())
        elif suffix in (".html", ".json"):
            write_file(path, report(study, monitor) if suffix == ".html" else json_text(study))
        else:
            write_chart(confusion_heatmap(study, study.evaluations[0]), path)


def check_file(path: Path, *, force: bool = False) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise UsageError(f"{path} does not end in one of {', '.join(SUFFIXES)}.")
    if not path.absolute().parent.is_dir():
        raise UsageError(f"{path} cannot be written: its folder does not exist.")
    check_output(path, force=force)


def export_all(study: Study, folder: Path, monitor: Monitor | None = None) -> None:
    """Fill a new or empty folder with the report, the JSON record, and every table and chart."""
    check_unused(folder)
    make_folder(folder, parents=True)
    watcher, parts = monitor or Monitor(), list(_parts(masked(study)))
    export(study, folder / "report.html", monitor=watcher)
    export(study, folder / "results.json")
    export_scores(study, folder / "scores.csv", watcher)
    for done, (name, part) in enumerate(parts):
        watcher.report(done / len(parts), "Exporting")
        if isinstance(part, tables.ReportTable):
            write_csv(folder / f"{name}.csv", part.csv())
        else:
            for suffix in PICTURE_SUFFIXES:
                write_chart(part, folder / f"{name}{suffix}")


def export_scores(study: Study, path: Path, monitor: Monitor | None = None, *, force: bool = False) -> None:
    """A row for each model, clip and candidate. There may be millions, so they are written as they come."""
    headings = ["model", *tables.CLIP_COLUMNS, "truth", "candidate", "probability", "log_probability"]
    with (
        output(path, force=force),
        replacing(path) as draft,
        draft.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        file.write(csv_line(headings))
        for one in masked(study).evaluations:
            candidates = [csv_line([label])[:-1] for label in one.candidates]
            for outcome, truth, scores in zip(one.outcomes, one.truths, one.log_scores, strict=True):
                if monitor:
                    monitor.check()
                clip = csv_line([one.model, *map(tables.plain, tables.clip_cells(outcome.clip)), truth])[:-1]
                file.writelines(
                    f"{clip},{label},{math.exp(score):.6g},{score:.6g}\n"
                    if outcome.guess
                    else f"{clip},{label},,\n"
                    for label, score in zip(candidates, scores.tolist(), strict=True)
                )


def write_chart(chart: Plot | Heatmap, path: Path) -> None:
    from lingoscope.evaluation.pictures import picture

    write_file(path, picture(chart, path.suffix))


def confusion_heatmap(study: Study, evaluation: Evaluation, percent: bool = False) -> Heatmap:
    return Heatmap(matrices(evaluation, study.order)[::-1], percent)


def difference_heatmap(study: Study, difference: Difference) -> Heatmap:
    return Heatmap([difference_matrix(difference.first, difference.second, study.order)])


def report(study: Study, monitor: Monitor | None = None) -> str:
    """One HTML page that loads and runs nothing. It holds no audio, and names no folder above the corpus."""
    import jinja2
    from markupsafe import Markup

    from lingoscope.evaluation.pictures import picture

    def inline(chart: Plot | Heatmap) -> Markup:
        if monitor:
            monitor.check()
        return Markup(picture(chart, ".svg").decode())

    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {
        "svg": inline,
        "shown": lambda value: printable(tables.shown(value)),
        "span": tables.span,
    }
    best = max(study.evaluations, key=lambda evaluation: evaluation.accuracy)
    return environment.from_string((RESOURCES / "report.html").read_text(encoding="utf-8")).render(
        study=study,
        version=__version__,
        most=MOST_LISTED,
        notes=study_notes(study),
        skipped=tables.skipped_table(study),
        figures=tables.figures_table(study),
        differences=tables.differences_table(study),
        difference_charts=[
            difference_heatmap(study, one) for one in study.differences if best in (one.first, one.second)
        ],
        charts=[*study_plots(study).values()]
        + [speaker_plot(study, n) for n, one in enumerate(study.evaluations) if one.by_speaker],
        sections=[
            {
                "evaluation": one,
                "counts": confusion_heatmap(study, one),
                "shares": confusion_heatmap(study, one, percent=True),
                "tables": _model_tables(one, MOST_LISTED),
            }
            for one in study.evaluations
        ],
    )


def _model_tables(evaluation: Evaluation, most: int | None = None) -> dict[str, tables.ReportTable]:
    """With `most`, lists of clips stop one row after that many, which shows that there are more."""
    end = most and most + 1
    found = {
        "worst-pairs": tables.pairs_table(matrices(evaluation)[0]),
        "labels": tables.labels_table(evaluation),
        "lengths": tables.lengths_table(evaluation),
        "likely-wrong-labels": tables.clips_table(
            "Likely wrong labels", evaluation, evaluation.suspects[:end]
        ),
        "no-guess": tables.clips_table(
            "Clips with no guess", evaluation, np.flatnonzero(evaluation.guess < 0)[:end]
        ),
        "speakers": tables.speakers_table(evaluation),
    }
    if evaluation.target == "speaker":
        del found["speakers"]
    return {name: table for name, table in found.items() if table.rows}


def _parts(study: Study) -> Iterator[tuple[str, tables.ReportTable | Plot | Heatmap]]:
    yield "figures", tables.figures_table(study)
    yield "clips", tables.answers_table(study)
    yield from study_plots(study).items()
    numbers = {evaluation: number for number, evaluation in enumerate(study.evaluations, 1)}
    for evaluation, number in numbers.items():
        prefix = f"{number}-{safe_name(evaluation.model)}-" if study.differences else ""
        yield f"{prefix}confusion", confusion_heatmap(study, evaluation)
        yield f"{prefix}confusion-percent", confusion_heatmap(study, evaluation, percent=True)
        yield f"{prefix}speakers", speaker_plot(study, number - 1)
        for matrix, name in zip(
            matrices(evaluation, study.order), ("confusion", "confusion-training"), strict=False
        ):
            yield prefix + name, tables.confusion_table(matrix)
        for name, table in _model_tables(evaluation).items():
            yield prefix + name, table
    if study.basis.skipped:
        yield "skipped", tables.skipped_table(study)
    if study.differences:
        yield "differences", tables.differences_table(study)
    for one in study.differences:
        name = f"difference-{numbers[one.second]}-less-{numbers[one.first]}"
        yield name, difference_heatmap(study, one)
        yield name, tables.confusion_table(difference_matrix(one.first, one.second, study.order))
