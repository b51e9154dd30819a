"""The window's exports of labels, clips and manifests."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from lingoscope.annotations.formats import FORMATS
from lingoscope.files import safe_name
from lingoscope.progress import Monitor
from lingoscope.project import exporting
from lingoscope.project.names import unused
from lingoscope.project.records import Recording
from lingoscope.wording import counted
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets import dialogs


def export(context: AppContext, kind: str, recordings: Sequence[Recording] | None = None) -> None:
    """`kind` is one of `EXPORTS`, or tier. Without `recordings`, the whole project."""
    project, window = context.project, context.window
    ids = None if recordings is None else [recording.id for recording in recordings]
    single = recordings[0] if recordings and len(recordings) == 1 else None
    stem = safe_name(single.name if single else project.name)
    kind, per_speaker = kind.removesuffix("_per_speaker"), kind.endswith("_per_speaker")
    if kind == "manifest":
        if table := dialogs.choose_save_path(window, "Export a manifest", "manifest.csv", "CSV (*.csv)"):
            _run(context, lambda _: exporting.export_manifest(project, table, ids))
    elif kind == "clips":
        if folder := _new_folder(context, f"{stem} clips"):
            _run(context, partial(exporting.export_clips, project, folder, ids))
    elif single is None:
        if folder := _new_folder(context, f"{stem} {FORMATS[kind].title}"):
            _run(
                context,
                partial(exporting.export_label_files, project, folder, kind, ids, per_speaker=per_speaker),
            )
    elif kind == "tier":
        if paths := dialogs.choose_tier_paths(window):
            _run(context, lambda _: exporting.export_tier(project, single.id, *paths))
    else:
        title, suffix = FORMATS[kind]
        if path := dialogs.choose_save_path(window, "Export labels", stem + suffix, f"{title} (*{suffix})"):
            _run(
                context,
                lambda _: exporting.export_labels(project, single.id, path, kind, per_speaker=per_speaker),
            )


def _new_folder(context: AppContext, name: str) -> Path | None:
    parent = dialogs.choose_folder(context.window, "Choose where to put the export's folder")
    return parent / unused(name, lambda taken: (parent / taken).exists()) if parent else None


def _run(context: AppContext, work: Callable[[Monitor], exporting.Exported]) -> None:
    def tell(done: exporting.Exported) -> None:
        lines = [f"Exported {counted(done.labels, 'segment')} to {done.path}."]
        if done.withheld:
            lines.append(f"Left out {counted(done.withheld, 'segment')} of speakers who withheld consent.")
        context.notify(" ".join(lines + done.warnings), "warning" if done.warnings else "info")

    context.jobs.start(work, title="Exporting", on_done=tell)
