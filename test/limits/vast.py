"""A window with ten times as much of one thing as halohand reads. It takes the kind and the size."""

import sys
import time

from PyQt5 import QtWidgets as Q
from PyQt5.QtCore import QAbstractTableModel, Qt

KIND, SIZE = sys.argv[1], int(sys.argv[2])


class Rows(QAbstractTableModel):
    def rowCount(self, _=None):
        return SIZE if KIND == "table" else 2

    def columnCount(self, _=None):
        return 1 if KIND == "table" else SIZE

    def data(self, index, role):
        return f"Row {index.row() + 1}" if role == Qt.DisplayRole else None


def table():
    view = Q.QTableView(accessibleName="Rows")
    view.setModel(Rows(view))
    return view


def document():
    view = Q.QPlainTextEdit(accessibleName="Text", lineWrapMode=Q.QPlainTextEdit.NoWrap, undoRedoEnabled=False)
    view.setPlainText("".join(f"Line {number:08}".ljust(3999, ".") + "\n" for number in range(SIZE // 4000)))
    return view


def faces():
    view = Q.QPlainTextEdit(accessibleName="Text")
    view.setPlainText("".join(f"👍{number}👍\n" for number in range(SIZE)))
    return view


def controls():
    window = Q.QWidget()
    for row in range(SIZE // 100):
        line = Q.QWidget(window)
        line.setGeometry(0, 2 * row, 400, 2)
        for column in range(100):
            Q.QLabel(f"Label {row} {column}", line).setGeometry(4 * column, 0, 4, 2)
    window.setFixedSize(400, 2 * (SIZE // 100))
    return window


def scrolled():
    area = Q.QScrollArea()
    area.setWidget(controls())
    area.setFixedSize(440, 20)
    return area


class Slow(Q.QLineEdit):
    def keyPressEvent(self, event):
        time.sleep(SIZE / 1e6)
        super().keyPressEvent(event)


def slow():
    """It takes that many microseconds over each key."""
    return Slow(accessibleName="Text")


def width():
    label = Q.QLabel("wide " * 1200)
    label.setFixedSize(SIZE, 200)
    return label


app = Q.QApplication([])
shown = Q.QWidget(windowTitle=KIND)
Q.QVBoxLayout(shown).addWidget(table() if KIND == "columns" else globals()[KIND]())
shown.show()
app.exec()
