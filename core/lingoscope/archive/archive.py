"""An archive that is kept: its folders, its model, what was identified and what people decided."""

import json
import os
import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lingoscope.archive.decisions import Decision
from lingoscope.archive.entry import Entry, ModelSetup
from lingoscope.archive.store import ArchiveDatabase, ArchiveError, read_setup
from lingoscope.locations import data_folder
from lingoscope.progress import Monitor

_SAVED_AT_ONCE = 200  # so that a decision never waits long for its turn


class Kept(NamedTuple):
    """An archive that is not open. `sources` are the folders and files that it was given."""

    path: Path
    title: str
    sources: tuple[str, ...]

    def covers(self, paths: Iterable[str]) -> bool:
        return not uncovered(paths, self.sources)


def uncovered(paths: Iterable[str], sources: Iterable[str]) -> list[str]:
    """The paths that are neither one of the sources nor inside one."""
    known = set(map(Path, sources))
    return [path for path in paths if known.isdisjoint([Path(path), *Path(path).parents])]


def kept_archives() -> list[Kept]:
    """In order of title. A damaged one goes by its file's name, and says what is wrong when it is opened."""
    found = []
    for path in (data_folder() / "archives").glob("*.sqlite"):
        settings = {}
        with suppress(ArchiveError), closing(ArchiveDatabase(path)) as store:
            settings = store.settings()
        found.append(Kept(path, settings.get("title", path.name), tuple(settings.get("sources", ()))))
    return sorted(found, key=lambda kept: kept.title.casefold())


def common_root(paths: Iterable[str]) -> str:
    """The deepest folder that is, or holds, each of the paths. Empty if they are on several drives."""
    whole = (os.path.abspath(path) for path in paths)  # noqa: PTH100 - links stay as they are
    try:
        return os.path.commonpath({p if os.path.isdir(p) else os.path.dirname(p) for p in whole})  # noqa: PTH112, PTH120 - for speed
    except ValueError:
        return ""


class Archive:
    """Every change is saved at once. One thread may identify while another decides.

    `setup` is the choice for new files, and `applied` is what the whole archive was last identified with.
    `undo_size` and `redo_size` count the files that those would change.
    """

    def __init__(self, path: Path, monitor: Monitor | None = None) -> None:
        self.path, self._store, self._lock = path, ArchiveDatabase(path), threading.RLock()
        try:
            settings = self._store.settings()
            self.title, self.root = str(settings["title"]), str(settings["root"])
            self.sources: list[str] = settings["sources"]
            self.setup, self.applied = read_setup(settings["setup"]), read_setup(settings["applied"])
            self.entries = {entry.path: entry for entry in self._store.entries(monitor or Monitor())}
            self.undo_size = self._store.last_step_size()
        except BaseException as error:
            self._store.close()
            if isinstance(error, KeyError | TypeError | ValueError):
                raise ArchiveError(f"The archive {path} is damaged: its settings are lost.") from error
            raise
        self._undone: list[list[Entry]] = []

    @classmethod
    def create(cls, title: str, setup: ModelSetup) -> "Archive":
        path = data_folder() / "archives" / f"{uuid.uuid4().hex}.sqlite"
        with closing(ArchiveDatabase(path, create=True)) as store:
            store.save_settings(title=title, root="", sources=[], setup=setup, applied=setup)
        return cls(path)

    @classmethod
    def from_last_list(cls, setup: ModelSetup) -> "Archive | None":
        """Version 0.1.0 kept only the paths of the last table. They become an archive, once."""
        listed = data_folder() / "last-archive.json"
        try:
            paths = [os.fspath(path) for path in json.loads(listed.read_bytes())]
        except (OSError, ValueError, TypeError):
            return None
        root = common_root(paths)
        archive = cls.create(Path(root).name or "Archive", setup)
        archive.configure(sources=paths, root=root)
        archive.add(paths)
        listed.unlink()
        return archive

    def close(self) -> None:
        with self._lock:
            self._store.close()

    def delete(self) -> None:
        """Forget the results and the decisions. The recordings stay as they are."""
        self.close()
        self.path.unlink(missing_ok=True)

    def configure(self, **settings: object) -> None:
        """Change `title`, `root`, `sources`, `setup` or `applied`."""
        with self._lock:
            self._store.save_settings(**settings)
            vars(self).update(settings)

    def add(self, paths: Sequence[str]) -> None:
        """Files that wait to be identified."""
        for first in range(0, len(paths), _SAVED_AT_ONCE):
            entries = [Entry(path, queued=self.setup) for path in paths[first : first + _SAVED_AT_ONCE]]
            with self._lock:
                self._store.save(entries)
                self.entries.update((entry.path, entry) for entry in entries)

    def update(self, changes: Mapping[str, Mapping[str, object]]) -> None:
        """Change some fields of some entries, by path. Decisions have methods of their own."""
        paths = list(changes)
        for first in range(0, len(paths), _SAVED_AT_ONCE):
            with self._lock:
                entries = [
                    replace(self.entries[path], **changes[path])  # type: ignore[arg-type]
                    for path in paths[first : first + _SAVED_AT_ONCE]
                    if path in self.entries
                ]
                with_results = any("identified" in changes[entry.path] for entry in entries)
                (self._store.save if with_results else self._store.save_states)(entries)
                self.entries.update((entry.path, entry) for entry in entries)

    def queue(self, paths: Sequence[str], setup: ModelSetup) -> None:
        """Have these identified again. Their results stand until then."""
        self.update({path: {"queued": setup} for path in paths})
        if len(paths) == len(self.entries) and setup == self.setup:
            self.configure(applied=setup)

    def move(self, old: str, new: str) -> None:
        """A file has another path, and its result and decisions follow it."""
        with self._lock:
            self._store.move(old, new)
            entry = self.entries.pop(old)
            identified = entry.identified and replace(entry.identified, path=new)
            self.entries[new] = replace(entry, path=new, identified=identified)
            self._undone.clear()

    def remove(self, paths: Sequence[str]) -> None:
        """With their decisions. A file that is still in one of the folders comes back at the next scan."""
        with self._lock:
            self._store.remove(paths)
            for path in paths:
                self.entries.pop(path, None)
            gone = set(paths)
            self.configure(
                sources=[source for source in self.sources if source not in gone or Path(source).is_dir()]
            )
            self._undone.clear()
            self.undo_size = self._store.last_step_size()

    def all_entries(self) -> list[Entry]:
        with self._lock:
            return list(self.entries.values())

    def decide(self, decisions: Mapping[str, Decision | None]) -> list[str]:
        """One step to undo. None takes back all that was decided about a file. Gives the paths concerned."""
        with self._lock:
            entries = [
                replace(entry, decisions=(*entry.in_force, new) if new else (), decided_digest=entry.digest)
                for path, new in decisions.items()
                if (entry := self.entries.get(path))
            ]
            self._take_step(entries)
            self._undone.clear()
            return [entry.path for entry in entries]

    @property
    def redo_size(self) -> int:
        return len(self._undone[-1]) if self._undone else 0

    def undo(self) -> list[str]:
        """Take back the last step, also one from before a restart. Gives the paths that it concerned."""
        with self._lock:
            earlier = self._store.drop_step()
            if earlier:
                self._undone.append([self.entries[path] for path in earlier])
            for path, (decisions, digest) in earlier.items():
                self.entries[path] = replace(self.entries[path], decisions=decisions, decided_digest=digest)
            self.undo_size = self._store.last_step_size()
            return list(earlier)

    def redo(self) -> list[str]:
        with self._lock:
            if not self._undone:
                return []
            self._take_step(list(self._with_decisions_of(self._undone[-1])))
            return [entry.path for entry in self._undone.pop()]

    def _with_decisions_of(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for old in entries:
            yield replace(self.entries[old.path], decisions=old.decisions, decided_digest=old.decided_digest)

    def _take_step(self, entries: Sequence[Entry]) -> None:
        self._store.add_step(entries)
        self.entries.update((entry.path, entry) for entry in entries)
        self.undo_size = len(entries) or self.undo_size
