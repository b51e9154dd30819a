"""The tables of the project's database."""

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"Lngo")
_NOW = "(strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))"

_SINCE_FORMAT_1 = f"""
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE speakers (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, gender TEXT,
    native_languages TEXT NOT NULL DEFAULT '[]',
    consent TEXT NOT NULL DEFAULT 'unknown' CHECK (consent IN ('unknown', 'given', 'withheld')),
    deleted INTEGER NOT NULL DEFAULT 0);
CREATE TABLE recordings (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, path TEXT NOT NULL,
    seconds REAL NOT NULL DEFAULT 0, rate INTEGER NOT NULL DEFAULT 0, channels INTEGER NOT NULL DEFAULT 1,
    speaker_id INTEGER REFERENCES speakers, owned INTEGER NOT NULL, created TEXT NOT NULL DEFAULT {_NOW},
    bytes INTEGER, sha256 TEXT, unfinished INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0, deleted INTEGER NOT NULL DEFAULT 0);
CREATE INDEX recordings_by_content ON recordings (sha256);
CREATE INDEX recordings_by_path ON recordings (path COLLATE NOCASE);
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recording_id INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    step INTEGER NOT NULL, title TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0,
    removed TEXT NOT NULL, added TEXT NOT NULL);
CREATE INDEX edits_by_recording ON edits (recording_id, undone);
CREATE INDEX edits_by_step ON edits (step);
CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, path TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT {_NOW}, deleted INTEGER NOT NULL DEFAULT 0);
CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, name TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT {_NOW}, deleted INTEGER NOT NULL DEFAULT 0, content TEXT NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION}
""".split(";")
TIER_TABLES = [
    """CREATE TABLE labels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recording_id INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    tier TEXT NOT NULL CHECK (tier IN ('language', 'speaker', 'text')),
    start REAL NOT NULL, end REAL NOT NULL, value TEXT NOT NULL, channel INTEGER,
    speaker_id INTEGER REFERENCES speakers, suggested INTEGER NOT NULL DEFAULT 0, confidence REAL,
    CHECK (0 <= start AND start < end))""",
    "CREATE INDEX labels_by_time ON labels (recording_id, start)",
    """CREATE TABLE label_files (
    edit_id INTEGER PRIMARY KEY REFERENCES edits ON DELETE CASCADE,
    format TEXT NOT NULL, content BLOB NOT NULL, origin REAL NOT NULL, roles TEXT NOT NULL)""",
]
# When a linked file was last compared with its hash, and with what result.
FILE_STATE = [
    "ALTER TABLE recordings ADD COLUMN modified INTEGER",
    "ALTER TABLE recordings ADD COLUMN changed INTEGER NOT NULL DEFAULT 0",
]
SCHEMA = [*_SINCE_FORMAT_1, *TIER_TABLES, *FILE_STATE]

# SQLite's own check does not look inside cells.
_DATED = "created = strftime('%Y-%m-%dT%H:%M:%SZ', created, '+0 days') AND typeof(name) = 'text'"
SOUND_ROWS = {
    "settings": "json_valid(value)",
    "speakers": "json_valid(native_languages) AND typeof(name) = 'text'",
    "recordings": f"{_DATED} AND typeof(path) = 'text' AND typeof(seconds) = 'real'",
    "labels": "typeof(start) = 'real' AND typeof(end) = 'real' AND typeof(value) = 'text'",
    "label_files": "typeof(content) = 'blob' AND json_valid(roles)",
    "edits": "typeof(removed) = 'text' AND typeof(added) = 'text'",
    "models": f"{_DATED} AND typeof(path) = 'text'",
    "results": _DATED,
}
