"""Importing a label file, with a choice of its tiers."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lingoscope.annotations.formats import read_tiers
from lingoscope.annotations.tiers import Tier, TierChoice, likely_choice
from lingoscope.errors import UsageError
from lingoscope.project.importing import Imported, import_tiers
from lingoscope.project.records import Recording
from lingoscope.wording import counted
from lingoscope_app.gui.widgets.basics import ElidedLabel, column
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.forms import FormDialog

if TYPE_CHECKING:
    from lingoscope_app.gui.context import AppContext

SUFFIXES = (".textgrid", ".eaf", ".rttm", ".txt", ".lab")
FILTER = "Labels (*.TextGrid *.textgrid *.eaf *.rttm *.txt *.lab);;All files (*)"


def import_file(context: "AppContext", recording: Recording, path: Path) -> None:
    project = context.project

    def ask(tiers: list[Tier]) -> None:
        if not any(tier.intervals for tier in tiers):
            context.notify(f"{path} has no labelled stretches.", "warning")
        elif project is context.project:
            ImportDialog(context, recording, path, [tier for tier in tiers if tier.intervals]).open()

    context.jobs.start(lambda _: read_tiers(path, recording.path), title="Reading labels", on_done=ask)


class ImportDialog(FormDialog):
    def __init__(
        self, context: "AppContext", recording: Recording, path: Path, tiers: Sequence[Tier]
    ) -> None:
        text = f"Each chosen tier of {path.name} replaces its kind in “{recording.name}”. You can undo this."
        super().__init__(context.window, "Import labels", text, "Import")
        self._context, self._recording, self._tiers = context, recording, tiers
        self.choices: list[Choice] = []
        for title, likely in zip(
            ("Languages", "Speakers", "Notes"), likely_choice(tiers, recording.name), strict=True
        ):
            choice = Choice(title, {None: "Do not import", **{tier.name: tier.name[:60] for tier in tiers}})
            sample = ElidedLabel(role="small")
            sample.setMaximumWidth(330)
            choice.currentIndexChanged.connect(
                lambda _, c=choice, s=sample: s.setText(self._sample(c.currentData()))
            )
            choice.show_value(likely)
            self.form.addRow(title, column(choice, sample, spacing=3))
            self.choices.append(choice)

    def apply(self) -> None:
        choice = TierChoice(*(choice.currentData() for choice in self.choices))
        if all(name is None for name in choice):
            raise UsageError("Choose at least one tier.")
        context, project, recording, tiers = (
            self._context,
            self._context.project,
            self._recording,
            self._tiers,
        )

        def tell(done: Imported) -> None:
            text = f"“{recording.name}” now has {counted(len(done.labels), 'segment')}."
            context.notify(" ".join([text, *done.warnings]), "warning" if done.warnings else "info")

        context.jobs.start(
            lambda _: import_tiers(project, recording.id, tiers, choice),
            cancellable=False,
            on_done=tell,
            on_finished=context.project_edited.emit,
        )

    def _sample(self, name: str | None) -> str:
        texts = [interval.text for tier in self._tiers if tier.name == name for interval in tier.intervals]
        shown = ", ".join(" ".join(text[:40].split()) for text in list(dict.fromkeys(texts))[:8])
        return f"{counted(len(texts), 'label')}: {shown}" if texts else ""
