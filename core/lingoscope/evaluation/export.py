"""A study as files: one self-contained report, JSON, tables as CSV and charts as pictures."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from lingoscope.errors import UsageError
from lingoscope.evaluation import tables
from lingoscope.evaluation.charts import plots
from lingoscope.evaluation.charts.canvas import Chart
from lingoscope.evaluation.charts.heatmap import matrix_chart
from lingoscope.evaluation.charts.svg import svg
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.json_record import json_text
from lingoscope.evaluation.masking import masked
from lingoscope.evaluation.matrix import difference_matrix, matrices
from lingoscope.evaluation.notes import study_notes
from lingoscope.evaluation.study import Difference, Study
from lingoscope.files import (
    check_unused,
    make_folder,
    safe_name,
    write_csv,
    write_file,
)
from lingoscope.outputs import check_output, output
from lingoscope.progress import Monitor
from lingoscope.tables import printable
from lingoscope.version import __version__
from lingoscope_resources import RESOURCES

SUFFIXES = (".html", ".json", ".csv", ".svg", ".png")
MOST_LISTED = 200

Rasteriser = Callable[[Chart], bytes]
"""Makes a PNG. The engine has no typefaces, so the fronts supply one."""


def export(
    study: Study,
    path: Path,
    png: Rasteriser | None = None,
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
            write_chart(confusion_chart(study.evaluations[0]), path, png)


def check_file(path: Path, *, force: bool = False) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise UsageError(f"{path} does not end in one of {', '.join(SUFFIXES)}.")
    if not path.absolute().parent.is_dir():
        raise UsageError(f"{path} cannot be written: its folder does not exist.")
    check_output(path, force=force)


def export_all(
    study: Study, folder: Path, png: Rasteriser | None = None, monitor: Monitor | None = None
) -> None:
    """Fill a new or empty folder with the report, the JSON record, and every table and chart."""
    check_unused(folder)
    make_folder(folder, parents=True)
    watcher, parts = monitor or Monitor(), list(_parts(masked(study)))
    export(study, folder / "report.html", monitor=watcher)
    export(study, folder / "results.json")
    for done, (name, part) in enumerate(parts):
        watcher.report(done / len(parts), "Exporting")
        if isinstance(part, tables.Table):
            write_csv(folder / f"{name}.csv", part.csv())
        else:
            for suffix in (".svg", ".png") if png else (".svg",):
                write_chart(part, folder / f"{name}{suffix}", png)


def write_chart(chart: Chart, path: Path, png: Rasteriser | None) -> None:
    if path.suffix.lower() != ".png":
        write_file(path, svg(chart))
    elif png:
        write_file(path, png(chart))
    else:
        raise UsageError("A PNG takes the window or the command: use .svg here.")


def confusion_chart(evaluation: Evaluation, percent: bool = False) -> Chart:
    return matrix_chart(f"Confusion: {evaluation.model}", matrices(evaluation)[::-1], percent)


def difference_chart(difference: Difference) -> Chart:
    matrix = difference_matrix(difference.first, difference.second)
    return matrix_chart(matrix.title, [matrix])


def report(study: Study, monitor: Monitor | None = None) -> str:
    """One HTML page that loads and runs nothing. It holds no audio, and names no folder above the corpus."""
    import jinja2
    from markupsafe import Markup

    def inline(chart: Chart) -> Markup:
        if monitor:
            monitor.check()
        return Markup(svg(chart))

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
            difference_chart(one) for one in study.differences if best in (one.first, one.second)
        ],
        charts=[plots.det_chart(study), plots.calibration_chart(study), plots.length_chart(study)]
        + [plots.speaker_chart(study, one) for one in study.evaluations if one.by_speaker],
        sections=[
            {
                "evaluation": one,
                "counts": confusion_chart(one),
                "shares": confusion_chart(one, percent=True),
                "tables": _model_tables(one, MOST_LISTED),
            }
            for one in study.evaluations
        ],
    )


def _model_tables(evaluation: Evaluation, most: int | None = None) -> dict[str, tables.Table]:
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


def _parts(study: Study) -> Iterator[tuple[str, tables.Table | Chart]]:
    yield "figures", tables.figures_table(study)
    yield "clips", tables.answers_table(study)
    yield "det", plots.det_chart(study)
    yield "calibration", plots.calibration_chart(study)
    yield "lengths", plots.length_chart(study)
    numbers = {evaluation: number for number, evaluation in enumerate(study.evaluations, 1)}
    for evaluation, number in numbers.items():
        prefix = f"{number}-{safe_name(evaluation.model)}-" if study.differences else ""
        yield f"{prefix}confusion", confusion_chart(evaluation)
        yield f"{prefix}confusion-percent", confusion_chart(evaluation, percent=True)
        yield f"{prefix}speakers", plots.speaker_chart(study, evaluation)
        for matrix, name in zip(matrices(evaluation), ("confusion", "confusion-training"), strict=False):
            yield prefix + name, tables.confusion_table(matrix)
        for name, table in _model_tables(evaluation).items():
            yield prefix + name, table
    if study.basis.skipped:
        yield "skipped", tables.skipped_table(study)
    if study.differences:
        yield "differences", tables.differences_table(study)
    for one in study.differences:
        name = f"difference-{numbers[one.second]}-less-{numbers[one.first]}"
        yield name, difference_chart(one)
        yield name, tables.confusion_table(difference_matrix(one.first, one.second))
