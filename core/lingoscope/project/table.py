"""What the project's tables share: deleting that can be undone, and paths that survive a move."""

from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from lingoscope.files import (
    make_folder,
    safe_name,
)
from lingoscope.project.database import Database, ProjectError
from lingoscope.project.names import unused

Row = TypeVar("Row")


class Records(ABC, Generic[Row]):
    _NAME: ClassVar[str]

    def __init__(self, database: Database) -> None:
        self._database = database

    @abstractmethod
    def _select(self, condition: str, *values: object) -> list[Row]: ...

    def all(self) -> list[Row]:
        """In the order of adding."""
        return self._select("NOT deleted")

    def deleted(self) -> list[Row]:
        return self._select("deleted")

    def get(self, row_id: int) -> Row:
        found = self._select("id = ?", row_id)
        if not found:
            raise ProjectError(f"That is no longer among the project's {self._NAME}.")
        return found[0]

    def delete(self, *ids: int) -> None:
        """Move to the project's trash. Nothing is erased until that is emptied."""
        self._database.run_many(f"UPDATE {self._NAME} SET deleted = 1 WHERE id = ?", [(i,) for i in ids])

    def restore(self, *ids: int) -> None:
        self._database.run_many(f"UPDATE {self._NAME} SET deleted = 0 WHERE id = ?", [(i,) for i in ids])


class FileRecords(Records[Row]):
    """Rows with a file each. The project's own files lie in a folder named as the table is."""

    @property
    def folder(self) -> Path:
        return self._database.folder / self._NAME

    def _stored(self, path: Path) -> str:
        inside = path.is_relative_to(self._database.folder)
        return (path.relative_to(self._database.folder) if inside else path).as_posix()

    def _free_path(self, name: str, suffix: str) -> Path:
        """Call while writing, and insert the row in the same transaction: that reserves the path."""
        make_folder(self.folder)

        def taken(stem: str) -> bool:
            path = self.folder / f"{stem}{suffix}"
            query = f"SELECT 1 FROM {self._NAME} WHERE path = ? COLLATE NOCASE"
            return path.is_symlink() or path.exists() or bool(self._database.rows(query, self._stored(path)))

        return self.folder / f"{unused(safe_name(name), taken)}{suffix}"

    def _erase(self, path: Path) -> None:
        """Only in the project's own folder, whatever a database from elsewhere says."""
        if path.parent.resolve() == self.folder:
            with suppress(OSError):
                path.unlink()
