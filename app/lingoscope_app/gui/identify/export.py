"""Saving a recording's timeline and curves."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lingoscope.decision.result import Result
from lingoscope.files import write_csv
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets import dialogs

if TYPE_CHECKING:
    from lingoscope.display.likelihoods import CurveSet


def export_timeline(context: AppContext, result: Result, format: str) -> None:
    from lingoscope.annotations.formats import FORMATS, write_segments

    media, (title, suffix) = Path(result.path), FORMATS[format]
    path = dialogs.choose_save_path(
        context.window, "Export the timeline", media.stem + suffix, f"{title} (*{suffix})"
    )
    if path:
        context.jobs.start(
            lambda _: write_segments(
                path,
                result.segments,
                format,
                duration=result.duration or 0,
                media=media,
                turns=result.speakers,
            ),
            cancellable=False,
            on_done=lambda _: context.notify(f"The timeline is in {path}."),
        )


def add_as_tier(context: AppContext, result: Result) -> None:
    from lingoscope.annotations.formats import add_language_tier

    if paths := dialogs.choose_tier_paths(context.window):
        context.jobs.start(
            lambda monitor: add_language_tier(
                *paths, result.segments, media=Path(result.path), monitor=monitor
            ),
            cancellable=False,
            on_done=lambda tier: context.notify(f"{paths[1]} has the new tier “{tier}”."),
        )


def export_curves(context: AppContext, media: Path, by_model: Sequence[tuple[str, "CurveSet"]]) -> None:
    from lingoscope.display.curve_table import curve_table

    name = f"{media.stem} curves.csv"
    if path := dialogs.choose_save_path(context.window, "Export the curves", name, "CSV table (*.csv)"):
        context.jobs.start(
            lambda _: write_csv(path, curve_table(by_model)),
            title="Exporting the curves",
            cancellable=False,
            on_done=lambda _: context.notify(f"The curves are in {path}."),
        )
