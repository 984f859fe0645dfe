"""Takes the clipboard at Ctrl+C, and ends at once."""

import os

from PyQt5.QtWidgets import QApplication, QLineEdit


class Field(QLineEdit):
    def keyPressEvent(self, event):
        if event.text() == "\x03":
            app.clipboard().setText("the agent's")
            os._exit(0)


app = QApplication([])
field = Field(windowTitle="Dying copier")
field.show()
app.exec()
