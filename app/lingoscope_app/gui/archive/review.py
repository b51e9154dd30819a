"""Reviewing by ear, as plain state: the question about the current row, the answers, and listening."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from lingoscope.archive.decisions import NO_SPEECH, Decision
from lingoscope.archive.entry import Entry, Question
from lingoscope.errors import LingoscopeError
from lingoscope.segments import Segment
from lingoscope_app.gui.archive.listener import Listener
from lingoscope_app.gui.archive.rows import ArchiveRow, ArchiveRows
from lingoscope_app.gui.archive.run import ArchiveRun
from lingoscope_app.gui.context import AppContext

KEYS = 9
_FROM_THE_MODEL = 5
_AT_ONCE = 40  # more rows than this are saved on another thread


class Review(QObject):
    """`sought` are the filter's languages. `options` are what the digit keys stand for."""

    changed = Signal()
    saved = Signal()
    answered = Signal()
    """The current row is done with, and the next one is due."""

    revisited = Signal(object)
    """Undo or redo changed this `ArchiveRow`."""

    def __init__(self, context: AppContext, run: ArchiveRun, rows: ArchiveRows) -> None:
        super().__init__()
        self._context, self._run, self._rows = context, run, rows
        self.listener = Listener(context)
        self.row: ArchiveRow | None = None
        self.question: Question | None = None
        self.options: dict[int, tuple[str, float | None]] = {}
        self.sought: Collection[str] = ()
        self._asked_of: tuple[object, ...] = ()
        self._named: dict[int, str] = {}
        self._busy = False

    @property
    def can_undo(self) -> bool:
        return bool(self._run.archive and self._run.archive.undo_size)

    @property
    def can_redo(self) -> bool:
        return bool(self._run.archive and self._run.archive.redo_size)

    def show(self, row: ArchiveRow | None) -> None:
        """Also call this when the row's result, or what is sought, may have changed."""
        asked_of = (row, row and row.entry.result, self.sought)
        if asked_of != self._asked_of:
            self.row, self._asked_of = row, asked_of
            self.ask(row.entry.question(self.sought) if row and row.entry.reviewable else None)

    def ask(self, question: Question | None, at: Segment | None = None, seconds: float | None = None) -> None:
        """Turn to a part of the current row. Whoever was listening hears that next."""
        self.question, self.options = question, {}
        if question and self.row:
            self.options = dict(enumerate(self.row.entry.alternatives(question)[:_FROM_THE_MODEL], 1))
            self.options |= {digit: (label, None) for digit, label in sorted(self._named.items())}
        self.changed.emit()
        if self.listener.on or at:
            self._listen(at, seconds)

    def toggle_listening(self) -> None:
        (self.listener.stop if self.listener.playing else self._listen)()

    def decide(self, language: str | None, selected: Sequence[ArchiveRow] = ()) -> None:
        """Answer for the current row or, if several are selected, for all of them. None confirms."""
        row, question, sought = self.row, self.question, self.sought
        if len(selected) > 1:
            entries = [each.entry for each in selected if each.entry.reviewable]
            self._save(selected, lambda: {e.path: _answer(e, e.question(sought), language) for e in entries})
        elif row and question:
            self._save([row], lambda: {row.entry.path: _answer(row.entry, question, language)}, move_on=True)

    def name(self, language: str, selected: Sequence[ArchiveRow] = ()) -> None:
        """Like `decide`, and the language gets a key for the rows to come."""
        if language not in self._named.values():
            # The next free key or else the oldest, so that the others keep their meaning.
            free = [digit for digit in range(_FROM_THE_MODEL + 1, KEYS + 1) if digit not in self._named]
            self._named.pop(digit := [*free, *self._named][0], None)
            self._named[digit] = language
        self.decide(language, selected)

    def take_back(self, selected: Sequence[ArchiveRow]) -> None:
        if decided := [row for row in selected if row.entry.decisions]:
            self._save(decided, lambda: dict.fromkeys(row.entry.path for row in decided))

    def undo(self) -> None:
        if archive := self._run.archive:
            self._perform(archive.undo, archive.undo_size, self._revisit)

    def redo(self) -> None:
        if archive := self._run.archive:
            self._perform(archive.redo, archive.redo_size, self._revisit)

    def _save(
        self,
        rows: Sequence[ArchiveRow],
        decisions: Callable[[], dict[str, Decision | None]],
        *,
        move_on: bool = False,
    ) -> None:
        archive, main = self._run.archive, bool(self.question and self.question.main)

        def done(_: list[str]) -> None:
            self._rows.pinned.update(rows)
            row = self.row
            # A film's other tracks come first, unless a particular language is being looked for.
            finished = bool(row and (self.sought or not main or row.entry.decided_by == "person"))
            if move_on and finished:
                self.answered.emit()
            if self.row is row:
                if finished:
                    self.listener.stop()
                self.show(row)

        if archive:
            self._perform(lambda: archive.decide(decisions()), len(rows), done)

    def _perform(self, work: Callable[[], list[str]], size: int, then: Callable[[list[str]], None]) -> None:
        archive = self._run.archive

        def done(paths: list[str]) -> None:
            if archive and archive is self._run.archive:
                self._rows.follow(archive.entries, paths)
                then(paths)
                self.saved.emit()

        def finish() -> None:
            self._busy = False

        if self._busy:
            return
        if size > _AT_ONCE:
            self._busy = True
            self._context.jobs.start(
                lambda _: work(),
                title="Saving decisions",
                cancellable=False,
                on_done=done,
                on_finished=finish,
            )
            return
        try:
            done(work())
        except LingoscopeError as error:
            self._context.notify(str(error), "danger")

    def _revisit(self, paths: list[str]) -> None:
        if paths and (row := self._rows.rows.get(paths[0])):
            self.revisited.emit(row)
        self.show(self.row)

    def _listen(self, at: Segment | None = None, seconds: float | None = None) -> None:
        if self.row and self.question and not self.row.entry.missing:
            self.listener.play(Path(self.row.entry.path), self.question, at, seconds)
        else:
            self.listener.stop(keep_on=True)


def _answer(entry: Entry, question: Question, language: str | None) -> Decision:
    assert entry.result
    return question.answer(language or question.language or NO_SPEECH, sampled=entry.result.partial)
