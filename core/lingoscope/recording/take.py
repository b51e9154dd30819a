"""A take on its way into a project: its audio, a journal of the labels given meanwhile, and a lock.

The system releases the lock when its process dies, which is how an interrupted take is told from one
that another window is still writing.
"""

import json
import math
import re
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from lingoscope.arrays import Floats
from lingoscope.errors import LingoscopeError
from lingoscope.files import cause, write_file
from lingoscope.project.labels import Change
from lingoscope.project.project import Project
from lingoscope.project.records import Label, Recording
from lingoscope.recording.wav import SoundFormat, WavWriter, seal
from lingoscope.tiers import TEXT

JOURNAL_VERSION = 1
_SHORTEST_LABEL_SECONDS = 0.05

Mark = tuple[float, float | None, str | None]
"""Start, end (None for the end of the take) and language (None for no label)."""


class Take:
    """Get one from `begin` or `interrupted_takes`. It stays locked until `keep`, `discard` or `release`."""

    def __init__(self, project: Project, recording: Recording) -> None:
        self.project, self.recording = project, recording
        self.sound, self.frames = SoundFormat(), 0
        self._note = ""
        self._marks: tuple[Mark, ...] = ()
        self._journalled: tuple[Mark, ...] = ()
        self._journal = project.folder / "takes" / f"{recording.id}.json"
        self._journal_lock = threading.Lock()
        self._lock = FileLock(self._journal.with_suffix(".lock"), blocking=False, thread_local=False)
        self._writer: WavWriter | None = None

    @classmethod
    def begin(
        cls,
        project: Project,
        sound: SoundFormat,
        *,
        name: str | None = None,
        speaker_id: int | None = None,
        language: str | None = None,
        note: str = "",
    ) -> "Take":
        """An empty take. With a `language` it labels itself."""
        take = None
        try:
            # One transaction, so that no other window sees the take before it is locked.
            with project.transaction():
                recording = project.recordings.begin_take(
                    name or _next_name(project),
                    rate=sound.rate,
                    channels=sound.channels,
                    speaker_id=speaker_id,
                )
                take = cls(project, recording)
                take._open(sound, language, note)
        except (OSError, LingoscopeError) as error:
            if take:
                take._abandon()
            if isinstance(reason := error.__cause__ or error, OSError):
                message = f"Nothing can be recorded in {project.folder}: {cause(reason)}."
                raise LingoscopeError(message) from error
            raise
        return take

    @property
    def seconds(self) -> float:
        return self.frames / self.sound.rate

    @property
    def language(self) -> str | None:
        """The label that sound recorded from now on will get."""
        return next((language for _, end, language in reversed(self._marks) if end is None), None)

    def append(self, block: Floats) -> None:
        """Add (frames, channels). Raises `OSError` if the disk fails, after which `finish` still works."""
        assert self._writer, "the take is finished"
        self._writer.append(block)
        self.frames = self._writer.frames

    def sync(self) -> None:
        """Secure the labels and the sound so far. Any thread may call it, also during `finish`."""
        with suppress(LingoscopeError), self._journal_lock:
            if self._marks is not self._journalled and self._lock.is_locked:
                self._write_journal()
        with suppress(OSError, ValueError):
            if writer := self._writer:
                writer.sync()

    def finish(self) -> None:
        """Close the audio file, which then holds every whole frame that reached the disk."""
        writer, self._writer = self._writer, None
        if writer:
            writer.close()
        self.sound, self.frames = seal(self.recording.path)

    def mark(self, language: str | None, start: float, end: float | None = None) -> None:
        """Label a stretch, or all from `start` on, over whatever was there."""
        self._marks += ((max(start, 0.0), end, language),)

    def unmark(self) -> None:
        """Take back the last `mark`."""
        self._marks = self._marks[:-1]

    def labels(self) -> list[Label]:
        """The labels on what has been recorded so far."""
        return [
            Label(start, end, language)
            for start, end, language in _flattened(self._marks, self.seconds)
            if end - start >= _SHORTEST_LABEL_SECONDS
        ]

    def keep(self) -> Recording | None:
        """List the finished take in its project, with its labels. An empty one is erased instead.

        If that fails, as on a full disk, the take is left to be offered again.
        """
        recordings, number = self.project.recordings, self.recording.id
        try:
            self.sync()
            if self.frames:
                labels = self.labels()
                prompts = [label._replace(value=self._note, tier=TEXT) for label in labels if self._note]
                change = Change(self.project.labels.of(number, None), [*labels, *prompts])
                self.project.labels.save("Label while recording", {number: change})
                kept = recordings.finish_take(number)
            else:
                recordings.forget_take(number)
                kept = None
        except BaseException:
            self.release()
            raise
        self._clear_up()
        return kept

    def discard(self) -> None:
        """Move the finished take to the project's trash, from which it can be restored."""
        if kept := self.keep():
            self.project.recordings.delete(kept.id)

    def release(self) -> None:
        """Leave the take on disk, to be offered again."""
        self._lock.release(force=True)

    def _open(self, sound: SoundFormat, language: str | None, note: str) -> None:
        self.sound, self._note = sound, note
        self._journal.parent.mkdir(exist_ok=True)
        self._lock.acquire()
        if language:
            self.mark(language, 0.0)
        self._write_journal()
        self._writer = WavWriter(self.recording.path, sound)

    def _abandon(self) -> None:
        if self._writer:
            self._writer.close()
            with suppress(OSError):
                self.recording.path.unlink()
        self._clear_up()

    def _clear_up(self) -> None:
        with self._journal_lock:
            self.release()
            for path in (self._journal, Path(self._lock.lock_file)):
                with suppress(OSError):
                    path.unlink()

    def _write_journal(self) -> None:
        marks = self._marks
        write_file(
            self._journal, json.dumps({"version": JOURNAL_VERSION, "note": self._note, "marks": marks})
        )
        self._journalled = marks

    def _read_journal(self) -> None:
        # The audio is what cannot be made again, so a damaged journal never holds it back.
        with suppress(OSError, ValueError, KeyError, TypeError):
            fields = json.loads(self._journal.read_bytes())
            self._note = str(fields["note"])
            self._marks = self._journalled = tuple(
                (max(0.0, float(start)), None if end is None else float(end), str(code) if code else None)
                for start, end, code in fields["marks"]
            )


def interrupted_takes(project: Project) -> list[Take]:
    """The takes that no running process holds, oldest first, each repaired and now locked by the caller."""
    found = []
    for recording in project.recordings.unfinished_takes():
        take = Take(project, recording)
        try:
            take._lock.acquire()
            # Its recorder may have saved it since we looked. A database from elsewhere may name any file.
            ours = recording.path.resolve().parent == project.recordings.folder.resolve()
            if not ours or recording not in project.recordings.unfinished_takes():
                take._clear_up()
                continue
            take.finish()
        except (OSError, LingoscopeError):  # held by another window, or unreadable: leave it as it is
            take.release()
            continue
        take._read_journal()
        if take.frames:
            found.append(take)
        else:
            take.discard()
    return found


def _next_name(project: Project) -> str:
    recordings = [*project.recordings.all(), *project.recordings.unfinished_takes()]
    numbers = [int(found[1]) for each in recordings if (found := re.fullmatch(r"Take (\d{1,9})", each.name))]
    return f"Take {max(numbers, default=0) + 1}"


def _flattened(marks: Iterable[Mark], seconds: float) -> list[tuple[float, float, str]]:
    """Stretches that do not overlap, where later marks cover earlier ones."""
    kept: list[tuple[float, float, str]] = []
    for start, until, language in marks:
        end = math.inf if until is None else until
        if end > start:
            touched = len(kept)  # most marks are at the end, so only the tail is looked at
            while touched and kept[touched - 1][1] > start:
                touched -= 1
            tail = kept[touched:]
            before = [(a, start, label) for a, _, label in tail if a < start]
            after = [(max(a, end), b, label) for a, b, label in tail if b > end]
            kept[touched:] = before + ([(start, end, language)] if language else []) + after
    return [(start, min(end, seconds), language) for start, end, language in kept if start < seconds]
