"""Imported TextGrids and EAFs, kept whole so that their other tiers can be exported again."""

import json
from typing import TYPE_CHECKING, NamedTuple

from lingoscope.project.database import Database
from lingoscope.tiers import TierKind

if TYPE_CHECKING:
    from lingoscope.annotations.round_trip import Original


class Role(NamedTuple):
    """What one of the file's tiers became. `kind` is None if it was not imported.

    `written` is the name by which the file knows the tier's speaker.
    """

    kind: TierKind | None
    speaker_id: int | None
    channel: int | None
    written: str | None = None


class LabelFiles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(self, recording_id: int, original: "Original", roles: list[Role]) -> None:
        """Call after the import's edit: the file counts for as long as that is not undone."""
        self._database.run(
            "INSERT OR REPLACE INTO label_files (edit_id, format, content, origin, roles)"
            " SELECT id, ?, ?, ?, ? FROM edits WHERE recording_id = ? AND NOT undone"
            " ORDER BY id DESC LIMIT 1",
            *(*original, json.dumps(roles), recording_id),
        )

    def latest(self, recording_id: int) -> "tuple[Original, list[Role]] | None":
        from lingoscope.annotations.round_trip import Original

        with self._database.reading():
            for format, content, origin, roles in self._database.rows(
                "SELECT format, content, origin, roles FROM label_files JOIN edits ON id = edit_id"
                " WHERE recording_id = ? AND NOT undone ORDER BY id DESC LIMIT 1",
                recording_id,
            ):
                return Original(format, content, origin), [Role(*role) for role in json.loads(roles)]
        return None
