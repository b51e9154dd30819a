"""The side panel that describes one model of the library."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLabel, QWidget

from lingoscope.methods.registry import METHODS
from lingoscope.training.description import (
    data_text,
    held_out_accuracy,
    held_out_text,
    label_amounts,
    settings_text,
)
from lingoscope.training.targets import label_name
from lingoscope.wording import counted
from lingoscope_app.gui.train.catalog import CatalogModel
from lingoscope_app.gui.widgets.basics import column, label, row
from lingoscope_app.gui.widgets.panels import Frame, scrolling

if TYPE_CHECKING:
    from lingoscope.methods.model_file import ModelInfo

_MOST_LISTED = 20


class ModelDetails(Frame):
    def __init__(self, *buttons: QWidget) -> None:
        super().__init__("right")
        self.setFixedWidth(300)
        self._area = scrolling(QWidget())
        self.setLayout(column(self._area, row(*buttons, margins=(14, 8, 14, 12)), spacing=0))

    def show_entry(self, entry: CatalogModel | None) -> None:
        content = QWidget()
        content.setLayout(column(*(_lines(entry) if entry else ()), None, spacing=4, margins=14))
        self._area.setWidget(content)


def _lines(entry: CatalogModel) -> Iterator[QLabel | int]:
    yield _text(entry.name, "title")
    made = f"Added {entry.record.created.astimezone():%d %B %Y, %H:%M}" if entry.record else "Built in"
    yield _text(made, "small")
    if entry.info is None:
        yield _text(entry.problem, "danger")
        return
    if entry.record or held_out_accuracy(entry.info) is not None:
        yield from (10, label("Held-out score", "caption"), _text(held_out_text(entry.info)))
    for heading, text in _sections(entry.info):
        if text:
            yield from (10, label(heading, "caption"), _text(text))


def _sections(info: "ModelInfo") -> Iterator[tuple[str, str]]:
    known = METHODS.get(info.method)
    yield "Method", f"{info.method}: {known.summary}" if known else info.method
    yield "Training data", data_text(info)
    amounts = label_amounts(info)
    listed = len(info.labels) <= _MOST_LISTED
    lines = [f"{label_name(each, info.target)}: {text}" for each, text in amounts.items()]
    names = sorted(label_name(each, info.target) for each in info.labels)
    if "extends" in info.details:
        yield "Taught", "\n".join(sorted(lines))
    yield (
        counted(len(names), info.target),
        "\n".join(sorted(lines)) if listed and len(lines) == len(names) else ", ".join(names),
    )
    yield "Settings", settings_text({**info.settings, "seed": info.seed}, ", ")


def _text(text: str, role: str = "") -> QLabel:
    made = label(text, role, wrap=True)
    made.setMinimumWidth(60)  # a long word must not widen the panel
    return made
