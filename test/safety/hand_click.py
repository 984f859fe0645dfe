"""Clicks at X and Y with the pointer that is named. The helper itself refuses to aim its hand at a card."""

import subprocess
import sys

from Xlib import X, display

pointer, x, y = sys.argv[1:]
connection = display.Display()
window = connection.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
connection.sync()
subprocess.run(["xinput", "set-cp", str(window.id), pointer], check=True)
connection.xtest_fake_input(X.MotionNotify, x=int(x), y=int(y))
connection.xtest_fake_input(X.ButtonPress, 1)
connection.xtest_fake_input(X.ButtonRelease, 1)
connection.sync()
