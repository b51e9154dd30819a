"""A project's models and saved results."""

import os
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from lingoscope.errors import UsageError
from lingoscope.languages import tidy
from lingoscope.methods.registry import BUILT_IN
from lingoscope.project.names import checked_name, unused
from lingoscope.project.records import LibraryModel, SavedResult
from lingoscope.project.table import FileRecords, Records

if TYPE_CHECKING:
    from lingoscope.methods.model import Model


class Models(FileRecords[LibraryModel]):
    _NAME = "models"

    def add(self, model: "Model | str | os.PathLike[str]", name: str) -> LibraryModel:
        """Keep a model, or a checked copy of a model file. A name that is taken gets a number."""
        from lingoscope.methods import model_file

        name = checked_name(name, "model")
        parts = (
            model_file.read(Path(model))
            if isinstance(model, str | os.PathLike)
            else (model.info, model.tensors())
        )
        with self._database.writing():
            name = unused(name, self._taken)
            path = self._free_path(name, model_file.SUFFIX)
            number = self._database.run(
                "INSERT INTO models (name, path) VALUES (?, ?)", name, self._stored(path)
            )
            model_file.write(path, *parts)
            return self.get(number)

    def rename(self, model_id: int, name: str) -> None:
        """The file keeps its path."""
        name = checked_name(name, "model")
        with self._database.writing():
            if tidy(name) != tidy(self.get(model_id).name) and self._taken(name):
                raise UsageError(f"There is already a model called “{name}”.")
            self._database.run("UPDATE models SET name = ? WHERE id = ?", name, model_id)

    def restore(self, *ids: int) -> None:
        with self._database.writing():
            for model in self.deleted():
                if model.id in ids:
                    name = unused(model.name, self._taken)
                    self._database.run("UPDATE models SET name = ?, deleted = 0 WHERE id = ?", name, model.id)

    def erase_deleted(self) -> None:
        with self._database.writing():
            gone = self.deleted()
            self._database.run("DELETE FROM models WHERE deleted")
        for model in gone:
            self._erase(model.path)

    def _taken(self, name: str) -> bool:
        return tidy(name) in {*BUILT_IN, *(tidy(model.name) for model in self.all())}

    def _select(self, condition: str, *values: object) -> list[LibraryModel]:
        query = f"SELECT id, name, path, created FROM models WHERE {condition} ORDER BY id"
        return [
            LibraryModel(number, name, self._database.folder / path, datetime.fromisoformat(created))
            for number, name, path, created in self._database.rows(query, *values)
        ]


class SavedResults(Records[SavedResult]):
    _NAME = "results"

    def add(self, kind: str, name: str, content: bytes) -> SavedResult:
        statement = "INSERT INTO results (kind, name, content) VALUES (?, ?, ?)"
        return self.get(self._database.run(statement, kind, checked_name(name, "result"), content))

    def of_kind(self, kind: str) -> list[SavedResult]:
        return self._select("kind = ? AND NOT deleted", kind)

    def content(self, result_id: int) -> bytes:
        query = "SELECT CAST(content AS BLOB) FROM results WHERE id = ?"
        return bytes(self._database.value(query, self.get(result_id).id))

    def erase_deleted(self) -> None:
        self._database.run("DELETE FROM results WHERE deleted")

    def _select(self, condition: str, *values: object) -> list[SavedResult]:
        query = f"SELECT id, kind, name, created FROM results WHERE {condition} ORDER BY id"
        return [
            SavedResult(number, kind, name, datetime.fromisoformat(created))
            for number, kind, name, created in self._database.rows(query, *values)
        ]
