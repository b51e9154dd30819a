"""The banner above the table: the one thing that most needs the user, with a button that does it."""

from collections.abc import Callable

from lingoscope.archive.filters import Filter
from lingoscope.tables import printable
from lingoscope.wording import counted
from lingoscope_app.gui.archive.commands import ArchiveCommands
from lingoscope_app.gui.archive.rows import WAITING, ArchiveRows
from lingoscope_app.gui.archive.run import ArchiveRun
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets.basics import button, reword
from lingoscope_app.gui.widgets.panels import Banner


class Advice(Banner):
    def __init__(
        self, context: AppContext, run: ArchiveRun, rows: ArchiveRows, commands: ArchiveCommands
    ) -> None:
        self.button = button("Identify again", lambda: self._act and self._act(), kind="flat")
        super().__init__(self.button)
        self._context, self._run, self._rows, self._commands = context, run, rows, commands
        self._act: Callable[[], None] | None = None

    def refresh(self, wanted: Filter | None) -> None:
        text, kind, verb, self._act = self._advice(wanted)
        self.say(text, kind)
        self.button.setVisible(self._act is not None)
        if verb:
            reword(self.button, verb)

    def _advice(self, wanted: Filter | None) -> tuple[str | None, str, str, Callable[[], None] | None]:
        run, archive, commands = self._run, self._run.archive, self._commands
        if run.error or not archive or run.listing:
            return run.error or None, "danger", "", None
        if run.lost:
            text = f"The folder {printable(archive.root)} is not there. Connect its disk, or locate it."
            return text, "warning", "Locate…", commands.locate
        if wanted and wanted.needs_all and (sampled := self._rows.states["sampled"]):
            text = f"This list may be incomplete: {counted(sampled, 'recording')} had only a quick hearing."
            busy = run.running and self._rows.states[WAITING]
            return text, "warning", "Listen to all of them", None if busy else commands.hear_in_full
        setup, applied = archive.setup, archive.applied
        if setup.model != applied.model:
            old, new = (self._context.models.name(each.model) for each in (applied, setup))
            text = f"This table is from the model {old}, and {new} is chosen now."
        elif setup.languages != applied.languages:
            text = "The candidate languages have changed since this table was made."
        else:
            return None, "info", "", None
        return f"{text} Your decisions will stand.", "info", "Identify again", commands.identify_all_again
