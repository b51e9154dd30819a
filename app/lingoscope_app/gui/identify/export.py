"""Saving a recording's timeline."""

from pathlib import Path
from typing import TYPE_CHECKING

from lingoscope.decision.result import Result
from lingoscope_app.gui.widgets import dialogs

if TYPE_CHECKING:
    from lingoscope_app.gui.context import AppContext

FORMAT_TITLES = {
    "textgrid": "Praat TextGrid",
    "eaf": "ELAN",
    "audacity": "Audacity labels",
    "rttm": "RTTM",
    "srt": "SubRip subtitles",
    "json": "JSON",
}


def export_timeline(context: "AppContext", result: Result, format: str) -> None:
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


def add_as_tier(context: "AppContext", result: Result) -> None:
    from lingoscope.annotations.formats import add_language_tier

    filters = "Praat and ELAN files (*.TextGrid *.textgrid *.eaf);;All files (*)"
    if existing := dialogs.choose_file(context.window, "Choose the annotation to add a tier to", filters):
        name = f"{existing.stem} with languages{existing.suffix}"
        if path := dialogs.choose_save_path(context.window, "Save it with the new tier", name, filters):
            context.jobs.start(
                lambda _: add_language_tier(existing, path, result.segments),
                cancellable=False,
                on_done=lambda tier: context.notify(f"{path} has the new tier “{tier}”."),
            )
