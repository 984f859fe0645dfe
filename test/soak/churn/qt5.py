from churn import KINDS, STUBBORN_LENGTH, TITLE, Churn, record
from PyQt5 import QtWidgets as Q
from PyQt5.QtCore import QEvent, QObject, Qt, QTimer, pyqtSignal

KEYS = {Qt.Key_F5: "F5", Qt.Key_F9: "F9", Qt.Key_Q: "Q"}


class Listener(QObject):
    command = pyqtSignal(dict)

    def eventFilter(self, _, event):
        if event.type() == QEvent.KeyPress:
            churn.key_down(KEYS.get(event.key()), event.timestamp(), lambda it: it is churn.window.focusWidget())
        return False


class Hoverable(Q.QPushButton):
    renames = False

    def enterEvent(self, _):
        if self.renames:
            self.setAccessibleName("Undo")

    def leaveEvent(self, _):
        self.setAccessibleName("")


class QtChurn(Churn):
    def run(self):
        self.window = Q.QWidget(windowTitle=TITLE)
        self.window.setFixedSize(480, 280)
        self.status = Q.QLabel("Sent nothing")
        self.boxes = {kind: Q.QVBoxLayout() if kind == "row" else Q.QHBoxLayout() for kind in KINDS}
        column = Q.QVBoxLayout(self.window)
        column.addWidget(self.status)
        for box in self.boxes.values():
            column.addLayout(box)
        listener = Listener()
        listener.command.connect(self.obey)
        app.focusChanged.connect(lambda _, widget: self.field_met("focused", widget))
        app.clipboard().dataChanged.connect(lambda: self.field_met("offered text", self.window.focusWidget()))
        self.start(listener.command.emit)
        self.window.show()
        self.window.windowHandle().installEventFilter(listener)
        QTimer.singleShot(0, lambda: record("ready"))
        app.exec()

    def change(self, command):
        if command["do"] == "rename on hover":
            Hoverable.renames = True
        else:
            super().change(command)

    def field_met(self, happening, widget):
        for control in self.controls["field"]:
            if control.widget is widget:
                self.met(happening, control)

    def create(self, control):
        if control.kind == "checkbox":
            control.outer = control.widget = Q.QCheckBox()
            control.widget.toggled.connect(lambda on: self.toggled(control, on))
        elif control.kind == "field":
            control.outer = control.widget = Q.QLineEdit()
            control.widget.textChanged.connect(lambda text: self.edited(control, text))
        else:
            control.outer = control.widget = Hoverable("Ship")
            control.widget.clicked.connect(lambda: self.pressed(control))
        if control.kind == "row":
            # As many apps make a list: plain boxes, with nothing that says that they are rows.
            control.outer, control.caption = Q.QWidget(), Q.QLabel()
            line = Q.QHBoxLayout(control.outer)
            line.setContentsMargins(0, 0, 0, 0)
            line.addWidget(control.caption)
            line.addWidget(control.widget)

    def dress(self, control):
        if control.kind == "field":
            control.widget.setAccessibleName(control.label)
            control.widget.clear()
            control.widget.setMaxLength(STUBBORN_LENGTH if control.stubborn else 32767)
        else:
            getattr(control, "caption", control.widget).setText(control.label)
        if control.kind == "checkbox":
            self.uncheck(control)

    def arrange(self, kind):
        for control in self.controls[kind]:
            self.boxes[kind].removeWidget(control.outer)
            self.boxes[kind].addWidget(control.outer, 1)
            control.outer.show()
        self.window.layout().activate()

    def discard(self, control):
        self.boxes[control.kind].removeWidget(control.outer)
        control.outer.hide()
        control.outer.deleteLater()

    def uncheck(self, control):
        control.widget.setChecked(False)

    def focus(self, control):
        control.widget.setFocus()

    def say(self, text):
        self.status.setText(text)

    def when_drawn(self, then):
        app.sendPostedEvents(None, QEvent.LayoutRequest)
        then()


app = Q.QApplication([])
app.setCursorFlashTime(0)
churn = QtChurn()
churn.run()
