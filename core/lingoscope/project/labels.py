"""Stored labels, and the history of changes to them, which outlives the program."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lingoscope.project.database import Database
from lingoscope.project.records import Label
from lingoscope.tiers import LANGUAGE, TierKind

_COLUMNS = ", ".join(Label._fields)
_INSERT = f"INSERT INTO labels (recording_id, {_COLUMNS}) VALUES (?{', ?' * len(Label._fields)})"


class Change(NamedTuple):
    """A label that is altered is in both lists, with the same id."""

    removed: Sequence[Label] = ()
    added: Sequence[Label] = ()


class LabelTotals(NamedTuple):
    """What a recording has: labelled seconds by language, the most first, and suggestions still open."""

    seconds: dict[str, float]
    suggestions: int


class Labels:
    """Storage only. `LabelEditor` works out the changes, and keeps labels from overlapping."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, recording_id: int, tier: TierKind | None = LANGUAGE) -> list[Label]:
        """The labels and suggestions of one tier, or with None of all, in order of time."""
        query = (
            f"SELECT {_COLUMNS} FROM labels WHERE recording_id = ? AND tier = coalesce(?, tier)"
            " ORDER BY start, channel, id"
        )
        return list(map(Label._make, self._database.rows(query, recording_id, tier)))

    def revision(self, recording_id: int) -> int:
        """Rises by one with each change to a recording's labels, whoever makes it."""
        return int(self._database.value("SELECT revision FROM recordings WHERE id = ?", recording_id) or 0)

    def summaries(self, recording_id: int | None = None) -> dict[int, LabelTotals]:
        """By recording id, for one recording or all. Those without labels are left out."""
        where = "" if recording_id is None else f"WHERE recording_id = {int(recording_id)}"
        seconds: dict[int, dict[str, float]] = defaultdict(dict)
        suggestions: dict[int, int] = defaultdict(int)
        for recording, language, accepted, suggested in self._database.rows(
            "SELECT recording_id, iif(tier = 'language', value, ''), total((end - start) * (NOT suggested)),"
            f" sum(suggested) FROM labels {where} GROUP BY 1, 2 ORDER BY 3 DESC"
        ):
            suggestions[recording] += suggested
            if accepted and language:
                seconds[recording][language] = accepted
        return {number: LabelTotals(seconds[number], count) for number, count in suggestions.items()}

    def save(self, title: str, changes: Mapping[int, Change]) -> dict[int, Change]:
        """Make one undoable step of changes by recording id. Returns them with ids for the new labels."""
        saved = {}
        with self._database.writing():
            step = (self._database.value("SELECT max(step) FROM edits") or 0) + 1
            for recording_id, change in changes.items():
                if set(change.removed) == set(change.added):
                    continue
                saved[recording_id] = change = self._apply(recording_id, change)
                self._database.run("DELETE FROM edits WHERE recording_id = ? AND undone = 1", recording_id)
                self._database.run(
                    "INSERT INTO edits (recording_id, step, title, removed, added) VALUES (?, ?, ?, ?, ?)",
                    *(recording_id, step, title, json.dumps(change.removed), json.dumps(change.added)),
                )
        return saved

    def amend(self, recording_id: int, change: Change) -> dict[int, Change]:
        """Make a change part of the recording's latest step, so that one undo takes back both."""
        with self._database.writing():
            edit = self._next_edit(recording_id, False)
            if edit is None or self._next_edit(recording_id, True):
                return self.save("Edit", {recording_id: change})
            if set(change.removed) == set(change.added):
                return {}
            first = _decoded(*self._database.rows("SELECT removed, added FROM edits WHERE id = ?", edit)[0])
            change = self._apply(recording_id, change)
            passing = {label.id for label in first.added} & {label.id for label in change.removed}
            removed = [*first.removed, *(label for label in change.removed if label.id not in passing)]
            added = [*(label for label in first.added if label.id not in passing), *change.added]
            statement = "UPDATE edits SET removed = ?, added = ? WHERE id = ?"
            self._database.run(statement, json.dumps(removed), json.dumps(added), edit)
        return {recording_id: change}

    def next_title(self, recording_id: int, *, redo: bool = False) -> str | None:
        """What undo or redo would act on, or None."""
        with self._database.reading():
            edit = self._next_edit(recording_id, redo)
            title: str | None = self._database.value("SELECT title FROM edits WHERE id = ?", edit)
        return title

    def undo_or_redo(self, recording_id: int, *, redo: bool = False) -> dict[int, Change]:
        """Undo or redo one step, also in the other recordings where that step is next."""
        changes = {}
        with self._database.writing():
            for edit, recording, *states in self._database.rows(
                "SELECT id, recording_id, removed, added FROM edits"
                " WHERE step = (SELECT step FROM edits WHERE id = ?)",
                self._next_edit(recording_id, redo),
            ):
                if edit == self._next_edit(recording, redo):
                    before, after = _decoded(*states)
                    change = Change(before, after) if redo else Change(after, before)
                    changes[recording] = self._apply(recording, change)
                    self._database.run("UPDATE edits SET undone = ? WHERE id = ?", not redo, edit)
        return changes

    def undo_or_redo_among(self, recording_ids: Sequence[int], *, redo: bool = False) -> None:
        """Undo the latest step in any of these recordings, or redo the earliest that was undone."""
        with self._database.writing():
            edits = [(edit, number) for number in recording_ids if (edit := self._next_edit(number, redo))]
            if edits:
                self.undo_or_redo((min if redo else max)(edits)[1], redo=redo)

    def _next_edit(self, recording_id: int, redo: bool) -> int | None:
        query = f"SELECT {'min' if redo else 'max'}(id) FROM edits WHERE recording_id = ? AND undone = ?"
        edit: int | None = self._database.value(query, recording_id, redo)
        return edit

    def _apply(self, recording_id: int, change: Change) -> Change:
        with self._database.writing() as connection:
            connection.executemany("DELETE FROM labels WHERE id = ?", [(old.id,) for old in change.removed])
            added = [
                new._replace(
                    id=connection.execute(_INSERT, (recording_id, *new[:-1], new.id or None)).lastrowid or 0
                )
                for new in change.added
            ]
            connection.execute("UPDATE recordings SET revision = revision + 1 WHERE id = ?", (recording_id,))
        return Change(list(change.removed), added)


def _decoded(*states: str) -> Change:
    return Change(*([Label(*row) for row in json.loads(text)] for text in states))
