"""`lingoscope evaluate`: one model on a corpus, or several on the same clips."""

import argparse
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from lingoscope.errors import UsageError
from lingoscope.files import check_unused
from lingoscope.methods.registry import METHODS
from lingoscope.outputs import check_output, check_suffix
from lingoscope.tables import printable, text_table
from lingoscope_app.cli import options
from lingoscope_app.cli.console import clear_progress, console_monitor, say

if TYPE_CHECKING:
    from lingoscope.evaluation.study import Study
    from lingoscope.evaluation.tables import ReportTable

_WIDEST_MATRIX = 24
_MOST_SUSPECTS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a project, a corpus folder or a manifest")
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="M",
        help="fast (default), accurate, or a model file; repeat it to compare",
    )
    options.add_languages(parser)
    parser.add_argument(
        "--split", metavar="NAME", help="test (default; train with --folds), another split, several, or all"
    )
    parser.add_argument("--format", choices=("table", "json"), default="table", type=str.lower)
    parser.add_argument(
        "--folds", type=int, metavar="N", help="cross-validate by speaker, training each model afresh"
    )
    parser.add_argument(
        "--method",
        action="append",
        default=[],
        type=str.lower,
        choices=METHODS,
        metavar="METHOD",
        help="with --folds, a method to train with its default settings; may be repeated",
    )
    parser.add_argument(
        "--training", action="store_true", help="also score clips that the models were trained on"
    )
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="also write the report (.html), figures (.json), clips (.csv) or matrix (.svg, .png)",
    )
    parser.add_argument(
        "--scores", type=Path, metavar="FILE", help="write every clip's score for every language as CSV"
    )
    options.add_force(parser)
    parser.add_argument(
        "--export", type=Path, metavar="FOLDER", help="fill a new folder with every table and chart"
    )
    parser.add_argument(
        "--project",
        type=Path,
        metavar="FOLDER",
        help="use this project's corrected labels, and keep the result in it",
    )


def run(arguments: argparse.Namespace) -> int:
    from lingoscope.evaluation import export
    from lingoscope.evaluation.contenders import Recipe
    from lingoscope.evaluation.corrections import Corrections
    from lingoscope.evaluation.evaluate import compare
    from lingoscope.evaluation.json_record import json_text
    from lingoscope.evaluation.masking import masked
    from lingoscope.evaluation.notes import study_notes
    from lingoscope.evaluation.storage import store
    from lingoscope.project.project import Project

    if arguments.method and arguments.folds is None:
        raise UsageError("--method trains a model for each fold, so it needs --folds, such as --folds 5.")
    for path in arguments.output:
        export.check_file(path, force=arguments.force)
    if arguments.scores:
        check_suffix(arguments.scores, [".csv"], "a table of scores")
        check_output(arguments.scores, force=arguments.force)
    if arguments.export:
        check_unused(arguments.export)
    project = arguments.project and Project.open(arguments.project)
    monitor = console_monitor()
    study = compare(
        arguments.corpus,
        [*arguments.model, *map(Recipe, arguments.method)] or ["fast"],
        languages=arguments.languages,
        split=arguments.split,
        folds=arguments.folds,
        training=arguments.training,
        corrections=Corrections(project) if project else None,
        monitor=monitor,
    )
    for reason in study.basis.skipped:
        say(f"Skipped: {reason}")
    shown = masked(study)
    for note in study_notes(shown):
        # A table has the notes in it, and needs them here too only when it goes to a file.
        if note.kind == "warning" and (arguments.format == "json" or not sys.stdout.isatty()):
            say(f"Warning: {note.text}")
    clear_progress()
    print(json_text(shown) if arguments.format == "json" else "\n\n".join(_paragraphs(shown)) + "\n", end="")
    if project:
        store(project, study)
    if arguments.scores:
        export.export_scores(study, arguments.scores, monitor, force=arguments.force)
    if arguments.export:
        export.export_all(study, arguments.export, monitor)
    for path in arguments.output:
        export.export(study, path, force=arguments.force)
    clear_progress()
    return int(bool(study.basis.skipped))


def _paragraphs(study: "Study") -> Iterator[str]:
    import numpy as np

    from lingoscope.evaluation import tables
    from lingoscope.evaluation.matrix import matrices
    from lingoscope.evaluation.notes import study_notes

    yield printable(study.title)
    for one in study.evaluations:
        matrix, *others = matrices(one, study.order)
        narrow = [each for each in (*others, matrix) if len(each.columns) <= _WIDEST_MATRIX]
        for table in (
            *(tables.confusion_table(each) for each in narrow),
            tables.labels_table(one),
            tables.pairs_table(matrix),
            tables.clips_table("Most likely wrong labels", one, one.suspects[:_MOST_SUSPECTS]),
            tables.clips_table("Clips with no guess", one, np.flatnonzero(one.guess < 0)),
        ):
            if table.rows:
                yield (
                    printable(table.title + f" ({one.model})" * bool(study.differences))
                    + "\n"
                    + _aligned(table)
                )
    yield _aligned(tables.figures_table(study))
    if study.differences:
        yield _aligned(tables.differences_table(study))
    for note in study_notes(study):
        yield textwrap.fill(printable(f"{'Warning' if note.kind == 'warning' else 'Note'}: {note.text}"), 100)


def _aligned(table: "ReportTable") -> str:
    from lingoscope.evaluation.tables import shown

    return text_table([table.headings, *([shown(value) for value in row] for row in table.rows)])
