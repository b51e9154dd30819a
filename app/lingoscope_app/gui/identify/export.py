"""Saving a recording's timeline."""

from pathlib import Path

from lingoscope.decision.result import Result
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets import dialogs


def export_timeline(context: AppContext, result: Result, format: str) -> None:
    from lingoscope.annotations.formats import FORMATS, write_segments

    media, (title, suffix) = Path(result.path), FORMATS[format]
    path = dialogs.choose_save_path(
        context.window, "Export the timeline", media.stem + suffix, f"{title} (*{suffix})"
    )
    if path:
        context.jobs.start(
            lambda _: write_segments(
                path, result.segments, format, duration=result.duration or 0, media=media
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
