"""The people in a project's recordings."""

import json
from collections.abc import Iterable
from typing import get_args

from lingoscope.errors import UsageError
from lingoscope.languages import canonical, tidy
from lingoscope.project.names import checked_name, unused
from lingoscope.project.records import Consent, Speaker
from lingoscope.project.table import Records

_IN_USE = (
    "id IN (SELECT speaker_id FROM recordings WHERE speaker_id NOT NULL AND NOT deleted"
    " UNION SELECT l.speaker_id FROM labels l JOIN recordings r ON r.id = recording_id"
    " WHERE l.speaker_id NOT NULL AND NOT r.deleted)"
)


class Speakers(Records[Speaker]):
    """A deleted speaker's row is never erased: undo may bring their speech back, and their consent too."""

    _NAME = "speakers"

    def all(self) -> list[Speaker]:
        return sorted(self._select(f"NOT deleted OR {_IN_USE}"), key=lambda speaker: tidy(speaker.name))

    def deleted(self) -> list[Speaker]:
        return self._select(f"deleted AND NOT {_IN_USE}")

    def by_id(self) -> dict[int, Speaker]:
        """Everyone, deleted or not."""
        return {speaker.id: speaker for speaker in self._select("1")}

    def named(self, name: str) -> Speaker | None:
        """Case and spacing do not matter."""
        return next((speaker for speaker in self._select("1") if tidy(speaker.name) == tidy(name)), None)

    def free_name(self) -> str:
        """A pseudonym that nobody has yet."""
        names = {tidy(speaker.name) for speaker in self._select("1")} | {"speaker"}
        return "Speaker 1" if "speaker 1" not in names else unused("Speaker", lambda n: tidy(n) in names)

    def add(
        self,
        name: str,
        *,
        gender: str | None = None,
        native_languages: Iterable[str] = (),
        consent: Consent = "unknown",
    ) -> Speaker:
        with self._database.writing():
            speaker_id = self._database.run("INSERT INTO speakers (name) VALUES ('')")
            return self.update(Speaker(speaker_id, name, gender, tuple(native_languages), consent))

    def update(self, speaker: Speaker) -> Speaker:
        """Save a changed copy, as made by `dataclasses.replace`."""
        name = checked_name(speaker.name, "speaker")
        if speaker.consent not in get_args(Consent):
            raise UsageError(f"Consent is one of {', '.join(get_args(Consent))}, not “{speaker.consent}”.")
        languages = dict.fromkeys(canonical(found) for found in speaker.native_languages if found.strip())
        with self._database.writing():
            if (other := self.named(name)) and other.id != speaker.id:
                where = " in the trash" if other in self.deleted() else ""
                raise UsageError(f"There is already a speaker called “{other.name}”{where}.")
            self._database.run(
                "UPDATE speakers SET name = ?, gender = ?, native_languages = ?, consent = ? WHERE id = ?",
                *(name, tidy(speaker.gender or "") or None, json.dumps(list(languages)), speaker.consent),
                speaker.id,
            )
            return self.get(speaker.id)

    def delete(self, *ids: int) -> None:
        with self._database.writing():
            if heard := [speaker for speaker in self._select(_IN_USE) if speaker.id in ids]:
                raise UsageError(
                    f"{heard[0].name} still speaks in this project: delete those recordings, "
                    "or give them another speaker, first."
                )
            super().delete(*ids)

    def _select(self, condition: str, *values: object) -> list[Speaker]:
        query = f"SELECT id, name, gender, native_languages, consent FROM speakers WHERE {condition}"
        return [
            Speaker(number, name, gender, tuple(json.loads(languages)), consent)
            for number, name, gender, languages, consent in self._database.rows(query, *values)
        ]
