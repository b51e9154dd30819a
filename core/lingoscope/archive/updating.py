"""Keeping an archive up to date: finding what is new, changed or moved, and identifying what waits."""

import os
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from lingoscope.analysis.batch import expanded, identify_many
from lingoscope.archive.archive import Archive, common_root, uncovered
from lingoscope.archive.entry import Entry, ModelSetup
from lingoscope.archive.store import slimmed
from lingoscope.corpus.recordings import content_digest
from lingoscope.errors import UsageError
from lingoscope.languages import match
from lingoscope.methods.model import Model
from lingoscope.methods.registry import load_model
from lingoscope.progress import Monitor

MOST_FILES = 100_000


def scan(archive: Archive, monitor: Monitor, more: Sequence[str] = ()) -> None:
    """Go through the archive's folders, and `more`. Only new and changed files are left waiting.

    A file that is gone keeps its row, since its disk may only be unplugged.
    """
    added = list(dict.fromkeys(map(os.path.abspath, more)))  # links stay as they are
    added = uncovered(added, archive.sources)
    kept = uncovered(archive.sources, added)
    sources, reachable = [*kept, *added], [*filter(os.path.lexists, kept), *added]
    stamps: dict[str, str] = {}
    for item in expanded(reachable, monitor):
        path = item if isinstance(item, str) else str(item.path)
        # A folder is listed only as an error. One that was emptied has its missing files to show for that.
        if isinstance(item, str) or path not in archive.sources or path in archive.entries:
            stamps[path] = _stamp(path)
        if len(stamps) > MOST_FILES:
            raise UsageError(
                f"An archive takes up to {MOST_FILES:,} recordings. Open a part of this one, "
                "or use “lingoscope identify” on the whole."
            )
    if added:
        archive.configure(sources=sources, root=common_root([*filter(None, [archive.root]), *added]))
    _follow_moves(archive, stamps, monitor)
    changes = {}
    for entry in archive.all_entries():
        monitor.check()
        if change := _change(entry, stamps.get(entry.path), archive.setup):
            changes[entry.path] = change
    archive.update(changes)
    archive.add([path for path in stamps if path not in archive.entries])
    # The row of a folder that could not be read, or was empty, and now has recordings.
    archive.remove([e.path for e in archive.all_entries() if e.missing and not e.digest and not e.decisions])


def relocate(archive: Archive, folder: str, monitor: Monitor) -> None:
    """The archive's folder is now somewhere else, as when a disk has another letter."""

    def moved(path: str) -> str:
        return str(Path(folder, os.path.relpath(path, archive.root))) if archive.root else path

    paths = [entry.path for entry in archive.all_entries()]
    if not any(os.path.lexists(moved(path)) for path in paths):
        raise UsageError(f"{folder} holds none of this archive's recordings.")
    for path in sorted(paths, key=len, reverse=True):
        archive.move(path, moved(path))
    archive.configure(sources=list(map(moved, archive.sources)), root=folder)
    scan(archive, monitor)


def identify_waiting(
    archive: Archive, monitor: Monitor, load: Callable[[str, Monitor], Model] = load_model
) -> Generator[str, None, None]:
    """Identify and save each file that waits, and yield its path."""
    waiting: dict[ModelSetup, list[str]] = defaultdict(list)
    for entry in archive.all_entries():
        if entry.queued and not entry.missing:
            waiting[entry.queued].append(entry.path)
    total, done = sum(map(len, waiting.values())), 0
    for setup, paths in waiting.items():
        model = load(setup.model, monitor)
        # A second model may lack some of the archive's candidates.
        candidates = tuple(found for each in setup.languages if (found := match(each, model.labels)))
        stamps = {
            path: _stamp(path) for path in paths
        }  # first, so that a file still growing counts as changed
        part = monitor.part(done / total, (done := done + len(paths)) / total)
        results = identify_many(
            paths, model=model, languages=candidates or None, quick=setup.quick, monitor=part
        )
        with closing(results):
            for result in results:
                path, old = result.path, archive.entries.get(result.path)
                if old and old.digest and not os.path.lexists(path):
                    archive.update({path: {"missing": True}})
                elif old:
                    change = {
                        "identified": slimmed(result),
                        "setup": setup._replace(languages=candidates),
                        "queued": None if old.queued == setup else old.queued,
                        "stamp": stamps[path],
                        "digest": content_digest(Path(path)) or "",
                    }
                    archive.update({path: change})
                yield path


def _stamp(path: str) -> str:
    with suppress(OSError, ValueError):
        status = os.stat(path)  # noqa: PTH116 - for speed
        return f"{status.st_size} {status.st_mtime_ns}"
    return ""


def _change(entry: Entry, stamp: str | None, setup: ModelSetup) -> dict[str, object]:
    if stamp is None:
        return {} if entry.missing else {"missing": True}
    change: dict[str, object] = {"missing": False} if entry.missing else {}
    if entry.identified is None:
        return change
    if stamp != entry.stamp:
        if entry.digest and content_digest(Path(entry.path)) == entry.digest:  # only copied or restored
            return change | {"stamp": stamp}
        return change | {"identified": None, "queued": setup}
    # What could not be opened at all may have been a matter of permissions.
    return change | {"queued": setup} if entry.identified.error and not entry.digest else change


def _follow_moves(archive: Archive, stamps: dict[str, str], monitor: Monitor) -> None:
    gone = defaultdict(list)
    for entry in archive.all_entries():
        if entry.path not in stamps and entry.digest:
            gone[entry.digest].append(entry)
    sizes = {entry.stamp.partition(" ")[0] for entries in gone.values() for entry in entries}
    for path, stamp in stamps.items():
        monitor.check()
        is_candidate = path not in archive.entries and stamp.partition(" ")[0] in sizes
        if is_candidate and (same := gone.get(content_digest(Path(path)) or "")):
            archive.move(same.pop(0).path, path)
