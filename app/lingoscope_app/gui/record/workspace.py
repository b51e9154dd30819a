"""Record and label: the project's recordings beside the recorder or the label editor."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QStackedWidget

from lingoscope.languages import display_name
from lingoscope.project.records import Recording
from lingoscope.tiers import SPEAKER
from lingoscope.wording import clock, counted
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.place import go_to, place_in, return_to
from lingoscope_app.gui.project import recordings
from lingoscope_app.gui.record import importing
from lingoscope_app.gui.record.capture.panel import CapturePanel
from lingoscope_app.gui.record.commands import RecordingCommands, export_button, follow_selection, show_menu
from lingoscope_app.gui.record.editor import EditorPage
from lingoscope_app.gui.record.key_bar import DIGITS
from lingoscope_app.gui.record.many import ManyPage
from lingoscope_app.gui.record.palette import Palette
from lingoscope_app.gui.record.recording_list import ListedRecording, RecordingList, read_entries
from lingoscope_app.gui.settings import stored_text
from lingoscope_app.gui.widgets.basics import button, label, literal, row
from lingoscope_app.gui.widgets.panels import Panel
from lingoscope_app.gui.workspace import State, Workspace

if TYPE_CHECKING:
    from lingoscope.statistics.passages import Passage
    from lingoscope_app.gui.record.statistics.page import StatisticsPage

_SIDEBAR = 236
_AROUND_A_PASSAGE_SECONDS = 5.0
_ANNOUNCE_AFTER_MS = 400


class RecordWorkspace(Workspace):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._wanted: Sequence[int] | None = None
        self._used: set[str] | None = None
        self.digits = Palette(context)
        self._on_recordings = RecordingCommands(
            context, self._chosen, self.show_recordings, lambda: self.editor.text_box.save()
        )
        self.commands = self.add_actions(self._rows())
        self.list = RecordingList()
        self.capture = CapturePanel(context, self.digits)
        self.editor = EditorPage(context, self.digits, self.commands, export_button(self.commands))
        self.many = ManyPage(context, self.digits, self.commands, export_button(self.commands), self._chosen)
        self.pages = QStackedWidget()
        for page in (self.capture, self.editor, self.many):
            self.pages.addWidget(page)
        self.setLayout(row(self._sidebar(), self.pages, spacing=0))
        # Other workspaces read the whole project again when told, so a run of edits is told once.
        self._announcing = QTimer(self, interval=_ANNOUNCE_AFTER_MS, singleShot=True)
        self._connect()
        self._show_digits()
        self._start()

    @cached_property
    def statistics(self) -> "StatisticsPage":
        from lingoscope_app.gui.record.statistics.page import StatisticsPage

        page = StatisticsPage(self.context, self._chosen)
        page.closed.connect(self.commands["statistics"].trigger)
        page.examples.opened.connect(self._open_passage)
        self.pages.addWidget(page)
        return page

    def open_paths(self, paths: Sequence[Path]) -> bool:
        if len(paths) == 1 and paths[0].suffix.lower() in importing.SUFFIXES:
            self._on_recordings.import_labels(paths[0])
        else:
            recordings.add(self.context, paths, self.show_recordings, copy=True)
        return True

    def saved_state(self) -> State:
        return {"paths": [str(each.path) for each in self._chosen()], "place": place_in(self.editor.stack)}

    def restore_state(self, state: State) -> None:
        paths, place = state["paths"], [float(state["place"][number]) for number in range(5)]
        return_to(place, self.editor.stack, lambda: paths == [str(each.path) for each in self._chosen()])

    def can_close(self) -> bool:
        self.editor.text_box.save()
        self.editor.stack.transport.stop()
        return self.capture.can_close()

    def shut_down(self) -> None:
        self._announcing.stop()
        self.capture.shut_down()

    def show_recordings(self, ids: Sequence[int]) -> None:
        """Select recordings, which may be new to the list."""
        if ids and not self.capture.busy:
            self._wanted = ids
            self.search.clear()
        self._reload()

    def press_digit(self, digit: int) -> None:
        session = self.editor.session
        if self.commands["statistics"].isChecked():
            return
        if session.recording and session.tier == SPEAKER:
            self.editor.press_speaker_digit(digit)
            return
        if digit > len(self.digits.languages):
            if not self.capture.busy:  # a slip of the finger must not put a dialog over a take
                selected = session.axis.selection or self.pages.currentWidget() is self.many
                self.digits.edit(self._give if selected else None)
            return
        self.digits.keep()
        self._give(self.digits.languages[digit - 1] if digit else None)

    def _give(self, language: str | None) -> None:
        if self.pages.currentWidget() is self.capture:
            self.capture.mark(language)
        elif self.pages.currentWidget() is self.editor:
            self.editor.session.assign(language)
        elif language:
            recordings.label(self.context, self._chosen(), language)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While the list has the keys, Select all and Delete are about recordings."""
        if isinstance(event, QKeyEvent):
            deleting = (
                event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and not self.editor.session.chosen
            )
            stepping = (
                event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)
                and event.modifiers() == Qt.KeyboardModifier.ShiftModifier
            )
            if event.type() == QEvent.Type.ShortcutOverride and (
                deleting or stepping or event.matches(QKeySequence.StandardKey.SelectAll)
            ):
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress and deleting:
                self.commands["delete_recordings"].trigger()
                return True
        return False

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._reload()  # another window may have the same project open
        return super().event(event)

    def _connect(self) -> None:
        context, capture = self.context, self.capture
        context.project_changed.connect(self._start)
        context.project_edited.connect(self._reload)
        self._announcing.timeout.connect(context.project_edited)
        self.editor.session.saved.connect(self._announcing.start)
        self.digits.changed.connect(self._show_digits)
        self.list.picked.connect(self._show_chosen)
        self.list.installEventFilter(self)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(
            lambda place: show_menu(self.list, place, self.commands, len(self.digits.languages))
        )
        self.search.textChanged.connect(self.list.search)
        self.search.returnPressed.connect(self.list.setFocus)
        for page in (self.editor, self.many):
            page.keys.pressed.connect(self.press_digit)
            page.speaker.chosen.connect(self._on_recordings.set_speaker)
        capture.take_saved.connect(lambda number, show: self.show_recordings([number] if show else []))
        capture.recordings_changed.connect(self._reload)
        capture.busy_changed.connect(self._hold)
        capture.keys.pressed.connect(self.press_digit)
        self.editor.speaker_keys.pressed.connect(self.press_digit)
        for signal in (self.editor.session.tier_changed, self.editor.cast.changed):
            signal.connect(self._show_digits)

    def _sidebar(self) -> Panel:
        self._total = label(role="small")
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search recordings by name, language or speaker")
        self.search.setToolTip("By name, language or speaker, or type “unlabelled” or “review”")
        new = button("New take", self.commands["new_recording"].trigger, icon="microphone")
        add = button("Add files…", self.commands["add_recordings"].trigger)
        self._browser = Panel(
            "left",
            row(label("Recordings", "heading"), None, self._total),
            row(new, add),
            self.search,
            self.list,
            button("Statistics", self.commands["statistics"].trigger, icon="table"),
        )
        self._browser.setFixedWidth(_SIDEBAR)
        return self._browser

    def _rows(self) -> list[Action]:
        step, ask = partial(Action, section="recording"), partial(Action, section="suggestions")
        return [
            Action(
                "new_recording",
                "File",
                "New take",
                self._new_recording,
                QKeySequence.StandardKey.New,
                section="open",
            ),
            *self._on_recordings.rows(),
            step("statistics", "View", "Statistics", lambda _: self._show_chosen(), "Ctrl+T", checked=False),
            step("next_recording", "View", "Next recording", lambda: self.list.step(1), "Alt+Down"),
            step("previous_recording", "View", "Previous recording", lambda: self.list.step(-1), "Alt+Up"),
            *(
                Action(
                    f"digit_{n}",
                    "Label/Digits",
                    f"Language {n}" if n else "No language",
                    partial(self.press_digit, n),
                    str(n),
                    sheet_text={0: None, 1: "Language or speaker 1, and so on to 9"}.get(n, ""),
                )
                for n in (*range(1, DIGITS + 1), 0)
            ),
            Action("edit_digits", "Label/Digits", "Choose the languages…", self.digits.edit),
            ask(
                "suggest",
                "Label",
                "Suggest languages",
                lambda: self.editor.suggestions.suggest(self._chosen()),
                "G",
            ),
            ask(
                "find_speakers",
                "Label",
                "Find speakers",
                lambda: self.editor.suggestions.find_speakers(self._chosen()),
                "Shift+G",
            ),
        ]

    def _chosen(self) -> list[Recording]:
        return [entry.recording for entry in self.list.chosen]

    def _start(self) -> None:
        """Go on with the recording that was last open in this project."""
        self.editor.show_recording(None)
        self.list.choose([])
        self.list.set_entries([])
        self._used = None
        self.digits.load()
        self._show_chosen()
        folder, _, last = stored_text("label/recording").rpartition("#")
        self._wanted = [int(last)] if folder == str(self.context.project.folder) and last.isdecimal() else []
        self._reload()

    def _reload(self) -> None:
        project = self.context.project
        self.context.jobs.start(
            lambda _: read_entries(project), key=self.list, owner=self, on_done=self._show_entries
        )

    def _show_entries(self, entries: list[ListedRecording]) -> None:
        had, place = bool(self.list.chosen), self.list.currentIndex().row()
        self.list.set_entries(entries)
        wanted, self._wanted = self._wanted, None
        if wanted is not None and not self.capture.busy:
            self.list.choose(wanted)
        if (had or wanted is not None) and not self.list.chosen and self.list.shown and not self.capture.busy:
            self.list.choose([self.list.shown[min(max(place, 0), len(self.list.shown) - 1)].recording.id])
        seconds = sum(entry.recording.seconds for entry in entries)
        self._total.setText(f"{counted(len(entries), 'file')}, {clock(seconds)}" if entries else "")
        used = dict.fromkeys(language for entry in entries for language in entry.summary.seconds)
        if self._used is not None or not self.digits.chosen:  # a language that the user took off stays off
            self.digits.adopt(language for language in used if language not in (self._used or ()))
        self._used = set(used)
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen = self._chosen()
        counting = self.commands["statistics"].isChecked()
        single = self.list.chosen[0] if len(chosen) == 1 else None
        self.editor.show_recording(
            single.recording if single else None, changed=bool(single and single.changed)
        )
        self.many.describe()
        page = (self.capture, self.editor, self.many)[min(len(chosen), 2)]
        if counting:
            self.statistics.count()
            self.pages.setCurrentWidget(self.statistics)
        elif page is not self.pages.currentWidget():
            # Left to Qt, the keys would go to the page's first button, where Space would press it.
            browsing = self.list.hasFocus() or self.search.hasFocus()
            self.pages.setCurrentWidget(page)
            if self.isVisible() and not browsing:
                (self.capture, self.editor.lane.plot, self.list)[min(len(chosen), 2)].setFocus()
        follow_selection(self.commands, len(chosen))
        if len(chosen) == 1:
            self.context.settings.setValue("label/recording", f"{self.context.project.folder}#{chosen[0].id}")

    def _show_digits(self) -> None:
        cast, speakers = self.editor.cast, self.editor.session.tier == SPEAKER
        names = list(map(cast.name, cast.ids) if speakers else map(display_name, self.digits.languages))
        for digit, name in enumerate(
            ["No speaker" if speakers else "No language", *names, *["Choose…"] * DIGITS][: DIGITS + 1]
        ):
            self.commands[f"digit_{digit}"].setText(literal(name))

    def _hold(self, busy: bool) -> None:
        """The recorder stays on screen while it records."""
        self._browser.setEnabled(not busy)
        for name in ("next_recording", "previous_recording", "statistics"):
            self.commands[name].setEnabled(not busy)

    def _open_passage(self, passage: "Passage") -> None:
        """From the statistics to the editor, with the passage selected."""
        number, stack, margin = passage.recording.id, self.editor.stack, _AROUND_A_PASSAGE_SECONDS
        place = (passage.start - margin, passage.end + margin, passage.start, passage.start, passage.end)
        self.commands["statistics"].setChecked(False)
        if [each.id for each in self._chosen()] == [number]:
            go_to(place, stack)
        else:
            return_to(place, stack, lambda: [each.id for each in self._chosen()] == [number])
        self.show_recordings([number])

    def _new_recording(self) -> None:
        self.commands["statistics"].setChecked(False)
        self._wanted = None
        self.list.choose([])
        self._show_chosen()
        self.capture.setFocus()
