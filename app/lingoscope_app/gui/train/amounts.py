"""A corpus by language, speaker and clip. Each number opens out to the audio behind it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from lingoscope.segments import Clip
from lingoscope.training.targets import label_name, label_of
from lingoscope.wording import duration_text
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.theme import faded, theme
from lingoscope_app.gui.train.listing import clip_name, open_clip
from lingoscope_app.gui.widgets.basics import tooltip
from lingoscope_app.gui.widgets.items import (
    RIGHT,
    Index,
    set_up_table,
)

if TYPE_CHECKING:
    from lingoscope.training.audit import Audit, LabelAmounts

_BAR, _NUMBERS, _AUDIO = 1, (2, 3, 4), 5
_NARROWEST_BAR = 130
_COLUMNS = {
    "Language": 136,
    "Main speaker, others": 0,
    "Length": 70,
    "Clips": 54,
    "Speakers": 74,
    "Audio": 118,
}
_MOST_CHILDREN = 300


class _Bar(NamedTuple):
    label: str
    seconds: float
    main_speaker: float


class _Row(QTreeWidgetItem):
    def __init__(self, cells: Sequence[str], bar: _Bar | None, content: "LabelAmounts | Clip | None") -> None:
        super().__init__([cells[0], "", *cells[1:]])
        self.bar, self.content = bar, content
        self.setToolTip(0, tooltip(str(content.path) if isinstance(content, Clip) else cells[0]))
        self.setToolTip(_AUDIO, tooltip(self.text(_AUDIO)))
        for column in _NUMBERS:
            self.setTextAlignment(column, RIGHT)
        if content and not isinstance(content, Clip):
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class AmountsTree(QTreeWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._report: Audit | None = None
        self.longest = 1.0
        set_up_table(self, "Speech in the corpus", _COLUMNS, _NUMBERS)
        self.setRootIsDecorated(True)
        self.setIndentation(16)
        self.setItemDelegateForColumn(_BAR, _BarDelegate(self))
        self.itemExpanded.connect(self._open_out)
        self.itemActivated.connect(self._activate)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setColumnHidden(_AUDIO, self.width() < sum(_COLUMNS.values()) + _NARROWEST_BAR)
        super().resizeEvent(event)

    def show_report(self, report: "Audit | None", target: str) -> None:
        self._report = report
        self.clear()
        self.headerItem().setText(0, target.title())
        if report and report.labels:
            theme().show_together(report.labels)
            self.longest = max(summary.amount.seconds for summary in report.labels.values()) or 1.0
            named = sorted((label_name(label, target), label) for label in report.labels)
            self.addTopLevelItems([_summary_row(name, label, report.labels[label]) for name, label in named])

    @property
    def clip(self) -> Clip | None:
        """The chosen clip, or the first one of the chosen language or speaker."""
        content = getattr(self.currentItem(), "content", None)
        return content if content is None or isinstance(content, Clip) else content.clips[0]

    def _open_out(self, item: Any) -> None:
        if item.childCount() or self._report is None:
            return
        summary, label, survey = item.content, item.bar.label, self._report.survey
        speakers = list(summary.speakers.items())
        unnamed = [clip for clip in summary.clips if not (speakers and label_of(clip, "speaker"))]
        rows = [_summary_row(name, label, part) for name, part in speakers[:_MOST_CHILDREN]]
        for clip in unnamed[:_MOST_CHILDREN]:
            rows.append(_Row([clip_name(clip), duration_text(survey.seconds(clip))], None, clip))
        if more := len(speakers) + len(unnamed) - len(rows):
            rows.append(_Row([f"and {more:,} more"], None, None))
        item.addChildren(rows)

    def _activate(self, item: Any) -> None:
        if isinstance(item.content, Clip):
            open_clip(self._context, item.content)


def _summary_row(name: str, label: str, summary: "LabelAmounts") -> _Row:
    seconds, clips, speakers = summary.amount
    cells = [name, duration_text(seconds), f"{clips:,}", f"{speakers:,}" if speakers else "–", summary.form]
    main = next(iter(summary.speakers.values()), summary)
    return _Row(cells, _Bar(label, seconds, main.amount.seconds), summary)


class _BarDelegate(QStyledItemDelegate):
    """A bar as long as the speech, solid for the share of the speaker who says most."""

    def __init__(self, tree: AmountsTree) -> None:
        super().__init__(tree)
        self._tree = tree

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if (bar := getattr(self._tree.itemFromIndex(index), "bar", None)) is None:
            return
        cell = QRectF(option.rect).adjusted(4, 0, -4, 0)
        scale, top = cell.width() / self._tree.longest, cell.center().y() - 5
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for seconds, opacity in ((bar.seconds, 0.45), (bar.main_speaker, 1)):
            painter.setBrush(faded(theme().language_color(bar.label), opacity))
            painter.drawRoundedRect(QRectF(cell.left(), top, max(seconds * scale, 2), 10), 2, 2)
        painter.restore()
