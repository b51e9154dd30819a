"""Choosing some languages from a list, and typing one."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCompleter,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QStyle,
    QStyleOptionButton,
    QWidget,
    QWidgetAction,
)

from lingoscope.errors import Cancelled, UsageError
from lingoscope.languages import all_languages, choose, display_name, known_languages, match
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets.basics import button, column, label, literal, row, tooltip
from lingoscope_app.gui.widgets.new_label import checked_labels

_CODE = Qt.ItemDataRole.UserRole


class LanguageChooser(QPushButton):
    """Some of a set of languages. `chosen` is None while none is ticked, which means all.

    An `open_ended` chooser also takes any name or code that is typed.
    """

    changed = Signal()

    def __init__(
        self,
        name: str = "Candidate languages",
        empty: str = "All languages",
        reset: str = "Use all",
        *,
        open_ended: bool = False,
    ) -> None:
        super().__init__()
        self._empty, self._open_ended = empty, open_ended
        self.setAccessibleName(name)
        self.setProperty("kind", "field")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._available: tuple[str, ...] = ()
        self._ticked: set[str] = set()
        self._signalled: tuple[str, ...] | None = None
        self.search = QLineEdit(placeholderText="Search, or type en, fr and Enter")
        self.search.setAccessibleName("Search languages")
        self.list = QListWidget()
        self.list.setAccessibleName("Languages")
        self.list.setProperty("role", "bare")
        self._count = label(role="small")
        popup = QWidget()
        everything = button(reset, self._untick_all, kind="flat")
        popup.setLayout(column(self.search, self.list, row(self._count, None, everything), margins=6))
        popup.setFixedSize(260, 360)
        popup.setFocusProxy(self.search)
        menu = QMenu(self)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(popup)
        menu.addAction(holder)
        self.setMenu(menu)
        menu.aboutToShow.connect(self._open)
        menu.aboutToHide.connect(self._signal)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._tick_typed)
        self.list.itemChanged.connect(self._note_tick)
        self.list.itemPressed.connect(self._note_press)
        self.list.itemClicked.connect(self._tick_clicked)
        self._describe()

    @property
    def chosen(self) -> tuple[str, ...] | None:
        return tuple(code for code in self._listed() if code in self._ticked) or None

    @property
    def ticked(self) -> list[str]:
        """Also those that are not available now."""
        return sorted(self._ticked)

    def set_available(self, labels: Sequence[str]) -> None:
        """Ticks on other languages are kept for when they are available again. Does not signal."""
        self._available = tuple(labels)
        self._signalled = self.chosen
        self._describe()

    def set_chosen(self, labels: Iterable[str] | None) -> None:
        self._ticked = set(labels or ())
        self._signal()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt ignores the padding of a button that has a menu, so the text is drawn here."""
        option = QStyleOptionButton()
        self.initStyleOption(option)
        option.text = ""
        room = self.rect().adjusted(10, 0, -24, 0)
        text = self.fontMetrics().elidedText(
            self.text().replace("&&", "&"), Qt.TextElideMode.ElideRight, room.width()
        )
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)
            painter.setPen(theme().colors.text if self.isEnabled() else theme().colors.faint)
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)

    def _listed(self) -> list[str]:
        typed = sorted(self._ticked.difference(self._available)) if self._open_ended else []
        return [*self._available, *typed]

    def _signal(self) -> None:
        self._describe()
        if self.chosen != self._signalled:
            self._signalled = self.chosen
            self.changed.emit()

    def _describe(self) -> None:
        names = sorted(map(display_name, self.chosen or ()))
        listed = ", ".join(names)
        brief = listed if len(listed) <= 22 else f"{len(names)} language{'s' * (len(names) > 1)}"
        self.setText(literal(brief) or self._empty)
        self.setToolTip(tooltip(listed))
        self._count.setText(f"{len(names)} of {len(self._available)}" if names else self._empty)

    def _open(self) -> None:
        self.list.clear()
        for code in sorted(self._listed(), key=lambda code: (code not in self._ticked, display_name(code))):
            item = QListWidgetItem(display_name(code))
            item.setData(_CODE, code)
            item.setCheckState(Qt.CheckState.Checked if code in self._ticked else Qt.CheckState.Unchecked)
            self.list.addItem(item)
        self.search.clear()
        self.search.setFocus()

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(index) for index in range(self.list.count())]

    def _filter(self, text: str) -> None:
        typed = text.rpartition(",")[2].strip()
        exact = match(typed, self._available)
        for item in self._items():
            item.setHidden(typed.casefold() not in item.text().casefold() and item.data(_CODE) != exact)

    def _tick_typed(self) -> None:
        names = [name for name in self.search.text().split(",") if name.strip()]
        try:
            codes = choose(self.search.text(), self._available)
        except UsageError as error:
            shown = [item.data(_CODE) for item in self._items() if not item.isHidden()]
            if not names:
                self.menu().close()
                return
            if self._open_ended:  # "Ma" may be a language of its own, and not the start of Malay
                try:
                    codes = tuple(checked_labels(self, names, self._listed()).values())
                except Cancelled:
                    return
                if not self.menu().isVisible():  # the question closed it
                    self.set_chosen([*self._ticked, *codes])
                    return
            elif shown and "," not in self.search.text():
                codes = (shown[0],)
            else:
                self._count.setText("Not in this list")
                self._count.setToolTip(tooltip(str(error)))
                return
        self._ticked.update(codes)
        self._open()
        self._describe()

    def _note_tick(self, item: QListWidgetItem) -> None:
        ticked = item.checkState() == Qt.CheckState.Checked
        (self._ticked.add if ticked else self._ticked.discard)(item.data(_CODE))
        self._describe()

    def _note_press(self, item: QListWidgetItem) -> None:
        self._was_ticked = item.data(_CODE) in self._ticked

    def _tick_clicked(self, item: QListWidgetItem) -> None:
        """The whole row ticks, not just its box."""
        item.setCheckState(Qt.CheckState.Unchecked if self._was_ticked else Qt.CheckState.Checked)

    def _untick_all(self) -> None:
        self._ticked.clear()
        self.menu().close()
        self._signal()


def language_completer(field: QWidget) -> QCompleter:
    """Offers all of ISO 639-3, which is loaded at the first letter so that start-up does not wait for it."""
    completer = _LanguageCompleter(field)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    return completer


class _LanguageCompleter(QCompleter):
    def __init__(self, field: QWidget) -> None:
        super().__init__(field)
        self._names, self._filled = QStringListModel(sorted(known_languages().values()), self), False
        self.setModel(self._names)

    def splitPath(self, path: str) -> list[str]:
        if path and not self._filled:
            self._filled = True
            common = self._names.stringList()
            self._names.setStringList([*common, *sorted(set(all_languages().values()) - set(common))])
        return [path]
