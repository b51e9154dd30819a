"""Importing a label file, with a choice of its tiers."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QHeaderView, QTreeWidgetItem

from lingoscope.annotations.formats import LabelFile, read_label_file
from lingoscope.annotations.tiers import Tier, TierChoice, families, likely_choice
from lingoscope.errors import UsageError
from lingoscope.project import importing
from lingoscope.project.records import Recording
from lingoscope.tiers import LANGUAGE, SPEAKER, TEXT, TIERS
from lingoscope.wording import counted
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.forms import FormDialog
from lingoscope_app.gui.widgets.items import boxed_table

SUFFIXES = (".textgrid", ".eaf", ".rttm", ".txt", ".lab")
FILTER = "Labels (*.TextGrid *.textgrid *.eaf *.rttm *.txt *.lab);;All files (*)"
_KINDS = {LANGUAGE: "Languages", SPEAKER: "Speakers", TEXT: "Text"}
_MOST_OFFERED = 200


def import_file(context: AppContext, recording: Recording, path: Path) -> None:
    project = context.project

    def ask(file: LabelFile) -> None:
        if not families(file.tiers):
            context.notify(f"{path} has no labelled stretches.", "warning")
        elif project is context.project:
            ImportDialog(context, recording, file).open()

    context.jobs.start(lambda _: read_label_file(path, recording.path), title="Reading labels", on_done=ask)


class ImportDialog(FormDialog):
    """A row for each family of tiers, such as `lang@A` and `lang@B`."""

    def __init__(self, context: AppContext, recording: Recording, file: LabelFile) -> None:
        text = (
            f"What you import from {file.path.name} replaces its kind in “{recording.name}”, and can be "
            "undone. Several tiers of one kind are taken to be different speakers'."
        )
        super().__init__(context.window, "Import labels", text, "Import")
        self._context, self._recording, self._file = context, recording, file
        likely = {
            name: kind
            for kind, names in likely_choice(file.tiers, recording.name).names().items()
            for name in names
        }
        found = sorted(families(file.tiers).items(), key=lambda family: family[0] not in likely)[
            :_MOST_OFFERED
        ]
        table = boxed_table("Tiers", "Tiers", "What they hold", "Import as")
        table.setMinimumSize(680, min(len(found), 8) * 38 + 44)
        table.setSelectionMode(table.SelectionMode.NoSelection)
        table.header().setSectionResizeMode(2, QHeaderView.ResizeMode.Fixed)
        table.setColumnWidth(2, 170)
        unused = "Keep for export" if file.original else "Do not import"
        self.choices: dict[str, Choice] = {}
        for name, tiers in found:
            titles = ", ".join(dict.fromkeys(tier.name for tier in tiers))
            self.choices[name] = choice = Choice(f"Import {titles} as", {None: unused, **_KINDS})
            choice.show_value(likely.get(name))
            table.setItemWidget(QTreeWidgetItem(table, [titles, _sample(tiers)]), 2, choice)
        self.body.addWidget(table)

    def apply(self) -> None:
        chosen = {name: choice.currentData() for name, choice in self.choices.items()}
        choice = TierChoice(*(tuple(name for name in chosen if chosen[name] == kind) for kind in TIERS))
        if not any(choice):
            raise UsageError("Choose at least one tier.")
        context, project, recording, file = self._context, self._context.project, self._recording, self._file

        def tell(done: importing.Imported) -> None:
            text = f"Imported {file.path.name} into “{recording.name}”."
            context.notify(" ".join([text, *done.warnings]), "warning" if done.warnings else "info")

        context.jobs.start(
            lambda _: importing.import_file(project, recording.id, file, choice),
            cancellable=False,
            on_done=tell,
            on_finished=context.project_edited.emit,
        )


def _sample(tiers: Sequence[Tier]) -> str:
    texts = [interval.text for tier in tiers for interval in tier.intervals]
    shown = ", ".join(" ".join(text[:40].split()) for text in list(dict.fromkeys(texts))[:8])
    return f"{counted(len(texts), 'label')}: {shown}"
