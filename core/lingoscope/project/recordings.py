"""A project's audio files: takes, copies of imported files, and links to originals."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from lingoscope.audio.formats import audio_files
from lingoscope.files import cause, chunks, make_folder, real_path
from lingoscope.progress import Monitor
from lingoscope.project.contents import Contents, read_contents, sha256_of
from lingoscope.project.database import ProjectError
from lingoscope.project.drafts import draft_in
from lingoscope.project.names import MAX_NAME, checked_name
from lingoscope.project.records import Recording
from lingoscope.project.table import FileRecords


class Recordings(FileRecords[Recording]):
    _NAME = "recordings"

    def all(self) -> list[Recording]:
        """In the order of adding, without takes that are unfinished."""
        return self._select("NOT deleted AND NOT unfinished")

    def at(self, path: Path) -> Recording | None:
        stored = self._stored(path.resolve())
        found = self._select("path = ? COLLATE NOCASE AND path = ? AND NOT deleted", stored, stored)
        return found[-1] if found else None

    def add(
        self,
        path: str | os.PathLike[str],
        *,
        name: str | None = None,
        speaker_id: int | None = None,
        copy: bool = True,
        monitor: Monitor | None = None,
    ) -> Recording:
        """Import a recording, as a copy or as a link.

        One that is already here keeps its labels, and is copied now if it was only linked.
        """
        monitor = monitor or Monitor()
        original = real_path(Path(path))
        name = checked_name(name or Path(path).stem[:MAX_NAME].strip() or "Recording", "recording")
        contents = read_contents(Path(path), monitor.part(0, 0.6))
        condition = "sha256 = ? AND (name = ? OR path = ?) AND NOT deleted"
        stored = self._stored(original).encode(errors="replace").decode()
        known = next(iter(self._select(condition, contents.sha256, name, stored)), None)
        intact = known and known.path.exists() and not self.changed([known.id])
        if known and intact and (not copy or known.path.is_relative_to(self._database.folder)):
            return known
        if not copy or original.is_relative_to(self._database.folder):
            if known:
                return self._point(known, original, owned=False)
            return self._insert(name, original, speaker_id, contents, owned=False)
        make_folder(self.folder)
        suffix = original.suffix.lower() if original.suffix[1:].isalnum() else ""
        try:
            with draft_in(self.folder) as draft:
                with draft.open("xb") as file:
                    file.writelines(chunks(original, monitor.part(0.6, 1)))
                    file.flush()
                    os.fsync(file.fileno())
                with self._database.writing():
                    target = self._free_path(name, suffix)
                    recording = (
                        self._point(known, target, owned=True)
                        if known
                        else self._insert(name, target, speaker_id, contents, owned=True)
                    )
                    draft.replace(target)
            return recording
        except OSError as error:
            raise ProjectError(f"{path} cannot be copied into the project: {cause(error)}.") from error

    def begin_take(
        self, name: str, *, rate: int, channels: int = 1, speaker_id: int | None = None, suffix: str = ".wav"
    ) -> Recording:
        """Reserve a path to record to. The take can be labelled at once, but is listed only once finished."""
        name = checked_name(name, "recording")
        with self._database.writing():
            path = self._free_path(name, suffix)
            take = self._insert(name, path, speaker_id, Contents(0, rate, channels, 0, "", 0), owned=True)
            self._database.run("UPDATE recordings SET unfinished = 1 WHERE id = ?", take.id)
        return take

    def finish_take(self, take_id: int) -> Recording:
        """List a take whose file is complete. Labels are cut to its length."""
        return self.accept_contents(take_id)

    def accept_contents(self, recording_id: int, monitor: Monitor | None = None) -> Recording:
        """Take the file as it is now for the recording. Labels are cut to its length and channels."""
        contents = read_contents(self.get(recording_id).path, monitor or Monitor())
        with self._database.writing():
            self._database.run(
                "UPDATE recordings SET seconds = ?, rate = ?, channels = ?, bytes = ?, sha256 = ?,"
                " modified = ?, changed = 0, unfinished = 0, revision = revision + 1 WHERE id = ?",
                *contents,
                recording_id,
            )
            where = (contents.seconds, recording_id)
            self._database.run(
                "DELETE FROM labels WHERE channel >= ? AND recording_id = ?", contents.channels, recording_id
            )
            self._database.run("DELETE FROM labels WHERE start >= ? AND recording_id = ?", *where)
            self._database.run("UPDATE labels SET end = ?1 WHERE end > ?1 AND recording_id = ?2", *where)
            return self.get(recording_id)

    def unfinished_takes(self) -> list[Recording]:
        """Takes that are being recorded now, or whose recorder died."""
        return self._select("unfinished AND NOT deleted")

    def forget_take(self, take_id: int) -> None:
        """Erase an unfinished take that holds no sound. Any other goes to the trash, by `delete`."""
        for take in self._select("id = ? AND unfinished", take_id):
            self._database.run("DELETE FROM recordings WHERE id = ?", take_id)
            self._erase(take.path)

    def rename(self, recording_id: int, name: str) -> None:
        """The file keeps its name."""
        name = checked_name(name, "recording")
        self._database.run("UPDATE recordings SET name = ? WHERE id = ?", name, recording_id)

    def set_speaker(self, ids: Iterable[int], speaker_id: int | None) -> None:
        statement = "UPDATE recordings SET speaker_id = ?, revision = revision + 1 WHERE id = ?"
        self._database.run_many(statement, [(speaker_id, number) for number in ids])

    def missing(self) -> list[Recording]:
        return [recording for recording in self.all() if not os.path.isfile(recording.path)]  # noqa: PTH113

    def changed(self, ids: Iterable[int] | None = None) -> list[Recording]:
        """Those (of all, by default) whose file is no longer the one that was labelled."""
        query = (
            "SELECT id, path, owned, bytes, sha256, modified, changed FROM recordings WHERE NOT unfinished"
        )
        with self._database.reading():
            rows = (
                self._database.rows(f"{query} AND NOT deleted")
                if ids is None
                else [row for number in ids for row in self._database.rows(f"{query} AND id = ?", number)]
            )
        found, compared = [], []
        for number, path, owned, size, digest, modified, changed in rows:
            with suppress(OSError):  # then it is missing
                status = (self._database.folder / path).stat()
                # The project's own files get new dates whenever it is copied, and are not read for that.
                if status.st_size == size and not owned and status.st_mtime_ns != modified:
                    changed = sha256_of(self._database.folder / path, Monitor()) != digest
                    compared.append((status.st_mtime_ns, changed, number))
                if changed or status.st_size != size:
                    found.append(self.get(number))
        if compared:
            with suppress(ProjectError):  # a read-only project compares them again next time
                self._database.run_many(
                    "UPDATE recordings SET modified = ?, changed = ? WHERE id = ?", compared
                )
        return found

    def find_moved(self, place: Path | None = None, monitor: Monitor | None = None) -> list[Recording]:
        """Look for missing and changed recordings by content, in a file or folder (or else the project's)."""
        monitor, place = monitor or Monitor(), place or self._database.folder
        wanted: dict[int, dict[str, list[Recording]]] = defaultdict(lambda: defaultdict(list))
        contents = {
            row[0]: row[1:] for row in self._database.rows("SELECT id, bytes, sha256 FROM recordings")
        }
        missing = self.missing() + self.changed()
        for recording in missing:
            size, digest = contents[recording.id]
            wanted[size][digest].append(recording)
        found: list[Recording] = []
        for path in [place] if place.is_file() else audio_files(place):
            if len(found) == len(missing):
                break
            monitor.report(len(found) / len(missing), "Searching")
            with suppress(OSError):
                if same_size := wanted.get(path.stat().st_size):
                    matches = same_size.pop(sha256_of(path, monitor.quiet()), [])
                    # What was found may be somebody's original, so it counts as linked.
                    found += [self._point(match, path.resolve(), owned=False) for match in matches]
        return found

    def erase_deleted(self) -> None:
        """Linked originals stay where they are."""
        with self._database.writing():
            gone = self.deleted()
            self._database.run("DELETE FROM recordings WHERE deleted")
            kept = {recording.path for recording in self._select("1")}
        for recording in gone:
            if recording.owned and recording.path not in kept:
                self._erase(recording.path)

    def _point(self, recording: Recording, path: Path, *, owned: bool) -> Recording:
        statement = "UPDATE recordings SET path = ?, owned = ?, modified = NULL, changed = 0 WHERE id = ?"
        self._database.run(statement, self._stored(path), owned, recording.id)
        return self.get(recording.id)

    def _insert(
        self, name: str, path: Path, speaker_id: int | None, contents: Contents, *, owned: bool
    ) -> Recording:
        statement = (
            "INSERT INTO recordings (name, path, speaker_id, owned, seconds, rate, channels, bytes, sha256,"
            " modified) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        )
        with self._database.writing():
            return self.get(
                self._database.run(statement, name, self._stored(path), speaker_id, owned, *contents)
            )

    def _select(self, condition: str, *values: object) -> list[Recording]:
        columns = "id, name, path, seconds, rate, channels, speaker_id, owned, created"
        rows = self._database.rows(f"SELECT {columns} FROM recordings WHERE {condition} ORDER BY id", *values)
        folder = self._database.folder
        return [
            Recording(
                number,
                name,
                folder / path,
                seconds,
                rate,
                channels,
                speaker,
                bool(owned),
                datetime.fromisoformat(made),
            )
            for number, name, path, seconds, rate, channels, speaker, owned, made in rows
        ]
