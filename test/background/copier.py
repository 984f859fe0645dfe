"""Copies as the person's app would. Its arguments are pairs of a format and a file."""

import sys
from pathlib import Path

from PyQt5.QtCore import QMimeData
from PyQt5.QtGui import QGuiApplication

app = QGuiApplication([])
content = QMimeData()
for kind, file in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    content.setData(kind, Path(file).read_bytes())
app.clipboard().setMimeData(content)
print("copied", flush=True)
app.exec()
