"""A small window whose controls are rebuilt, reordered and recycled on command, and which logs what reaches them.

Each control stands for a key that is never used twice. Times are milliseconds on the monotonic clock.
"""

import itertools
import json
import sys
import threading
import time
from dataclasses import dataclass
from functools import partial

KINDS = ["button", "checkbox", "field", "row"]
LABELS = {"button": "Send", "checkbox": "Flag", "field": "Note", "row": "Order"}
EACH = 3
# A stubborn field keeps this much of a text, and a stubborn check box stays off.
STUBBORN_LENGTH = 3
TITLE = sys.argv[1]


def record(event, **facts):
    print(json.dumps({"event": event, "time": time.monotonic() * 1000, **facts}), flush=True)


def sent_at(stamp):
    """When the X server took an event, however late the app gets to it. Its stamps are that clock's low 32 bits."""
    now = time.monotonic() * 1000
    return now - (int(now) - stamp + 1000) % 2**32 + 1000


@dataclass
class Control:
    kind: str
    key: str = ""
    stubborn: bool = False
    widget: object = None
    # What is put in the window, where that is more than the widget.
    outer: object = None

    @property
    def label(self):
        return f"{LABELS[self.kind]} {self.key}"


class Churn:
    """A toolkit adds `create`, `dress`, `arrange`, `discard`, `uncheck`, `focus`, `say` and `when_drawn`."""

    def __init__(self):
        self.numbers = itertools.count(1)
        self.controls = {}
        self.churning = False
        self.presses = 0
        # What makes it reuse the control that it happens to, once.
        self.reuses_when = None

    def start(self, deliver):
        for kind in KINDS:
            self.controls[kind] = [self.fresh(kind) for _ in range(EACH)]
            self.arrange(kind)

        def read():
            for line in sys.stdin:
                deliver(json.loads(line))

        threading.Thread(target=read, daemon=True).start()

    def fresh(self, kind):
        control = Control(kind)
        self.create(control)
        return self.assign(control)

    def assign(self, control):
        number = next(self.numbers)
        control.key, control.stubborn = f"{TITLE}n{number}z", number % 32 == 14
        self.churning = True
        self.dress(control)
        self.churning = False
        return control

    def pressed(self, control):
        record("press", key=control.key)
        self.presses += 1
        self.say(f"Sent {control.key} {self.presses}")

    def toggled(self, control, on):
        if self.churning:
            return
        if control.stubborn:
            self.churning = True
            self.uncheck(control)
            self.churning = False
        record("toggle", key=control.key, value=on and not control.stubborn)
        self.met("toggled", control)

    def met(self, happening, control):
        if happening == self.reuses_when:
            self.reuses_when = None
            self.assign(control)

    def edited(self, control, text):
        if not self.churning:
            record("text", key=control.key, value=text)

    def key_down(self, name, stamp, focused):
        """F9 is the person's key and F5 the agents'."""
        control = next((each for each in self.controls["field"] if focused(each.widget)), None)
        if name == "F9":
            record("touch")
        elif name == "F5":
            record("key", key=control.key if control else "")
            self.presses += 1
            self.say(f"Refreshed {self.presses}")
        elif name == "Q":
            record("stroke", time=sent_at(stamp))

    def obey(self, command):
        if command["do"] == "reuse":
            self.reuses_when = command["when"]
        elif command["do"] != "sync":
            self.change(command)
        done = partial(record, "done", id=command["id"])
        if command.get("drawn"):
            self.when_drawn(done)
        else:
            done()

    def change(self, command):
        """The control is given by its index or its key. If that key has gone, nothing changes."""
        controls = self.controls[command["kind"]]
        before = [control.key for control in controls]
        if "index" not in command and command["key"] not in before:
            return
        index = command["index"] if "index" in command else before.index(command["key"])
        if command["do"] == "refocus":
            self.focus(controls[index - 1])
        elif command["do"] == "recycle":
            self.assign(controls[index])
        elif command["do"] == "rebuild":
            old, controls[index] = controls[index], self.fresh(command["kind"])
            self.discard(old)
            self.arrange(command["kind"])
        else:
            controls[index], controls[index - 1] = controls[index - 1], controls[index]
            self.arrange(command["kind"])
        keys = [key for key, control in zip(before, controls, strict=True) if key != control.key] or [before[index]]
        record("churn", how=command["do"], keys=keys, racing=command.get("racing", False))
