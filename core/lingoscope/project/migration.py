"""From format 1, in which one row held a language, a speaker and a note, to format 2's independent tiers."""

import json
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lingoscope.languages import canonical
from lingoscope.project.schema import FILE_STATE, TIER_TABLES

_OLD_COLUMNS = "start, end, language, channel, speaker_id, note, suggested, confidence, id"


def migrate_from_1(connection: sqlite3.Connection, folder: Path) -> None:
    """Call within a transaction. Each step of the history is converted as the labels are."""
    clocks = _clocks(connection, folder)
    labels = connection.execute(f"SELECT recording_id, {_OLD_COLUMNS} FROM labels").fetchall()
    (last_id,) = connection.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = 'labels'").fetchone()
    connection.execute("DROP TABLE labels")
    for statement in (*TIER_TABLES, *FILE_STATE):
        connection.execute(statement)
    connection.execute("INSERT INTO sqlite_sequence VALUES ('labels', ?)", [3 * int(last_id) + 2])
    connection.executemany(
        "INSERT INTO labels (recording_id, start, end, value, channel, speaker_id, tier, suggested,"
        " confidence, id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(recording, *new) for recording, *old in labels for new in _on_tiers(old, clocks[recording])],
    )
    for edit, recording, *states in connection.execute(
        "SELECT id, recording_id, removed, added FROM edits"
    ).fetchall():
        before, after = (
            {new for old in json.loads(state) for new in _on_tiers(old, clocks[recording])}
            for state in states
        )
        removed, added = (json.dumps(sorted(rows, key=_id)) for rows in (before - after, after - before))
        connection.execute("UPDATE edits SET removed = ?, added = ? WHERE id = ?", (removed, added, edit))
    for number, text in connection.execute("SELECT id, native_languages FROM speakers").fetchall():
        connection.execute("UPDATE speakers SET native_languages = ? WHERE id = ?", (_codes(text), number))
    for (text,) in connection.execute("SELECT value FROM settings WHERE name = 'languages'").fetchall():
        connection.execute("UPDATE settings SET value = ? WHERE name = 'languages'", [_codes(text)])


def _clocks(connection: sqlite3.Connection, folder: Path) -> dict[int, Callable[[float], float]]:
    """Format 1 counted samples, which in some videos is not the time that a player shows."""
    from lingoscope.audio.released_times import player_times

    clocks = {}
    for number, path, seconds in connection.execute(
        "SELECT id, path, seconds FROM recordings"
        " WHERE id IN (SELECT recording_id FROM edits UNION SELECT recording_id FROM labels)"
    ).fetchall():
        clocks[number] = clock = player_times(folder / path)
        connection.execute("UPDATE recordings SET seconds = ? WHERE id = ?", (clock(seconds), number))
    return clocks


def _on_tiers(old: list[Any], clock: Callable[[float], float]) -> list[tuple[Any, ...]]:
    """The new ids follow from the old one, so the labels and every step of the history agree on them."""
    start, end, language, channel, speaker_id, note, suggested, confidence, number = old
    start, end = clock(start), clock(end)
    code = language and canonical(language)  # more names are known now than when it was stored
    rows = [
        (start, end, code, channel, None, "language", bool(suggested), confidence, 3 * number),
        (start, end, "", channel, speaker_id, "speaker", False, None, 3 * number + 1),
        (start, end, note, channel, None, "text", False, None, 3 * number + 2),
    ]
    return [row for row, filled in zip(rows, (language, speaker_id, note), strict=True) if filled]


def _id(row: tuple[Any, ...]) -> int:
    return int(row[-1])


def _codes(stored: str) -> str:
    return json.dumps(list(dict.fromkeys(map(canonical, json.loads(stored)))))
