from PySide6.QtCore import QPoint, Qt

from lingoscope.evaluation.tables import ReportTable
from lingoscope_app.gui.evaluate.table_view import TableView


def test_a_click_on_a_heading_does_not_sort_the_next_table_of_a_view_that_is_not_sortable(qtbot):
    view, table = TableView("Figures"), ReportTable("", ["Figure"], [["Clips"], ["Accuracy"], ["Cavg"]])
    qtbot.addWidget(view)
    view.set_table(table)
    qtbot.mouseClick(view.horizontalHeader().viewport(), Qt.LeftButton, pos=QPoint(20, 5))
    assert view.horizontalHeader().sortIndicatorSection() == 0
    view.set_table(table)
    assert [view.model().index(row, 0).data() for row in range(3)] == ["Clips", "Accuracy", "Cavg"]
