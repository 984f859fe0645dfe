"""An app that is all green. `restless.py wander` keeps its window and a popup on the move, `dock` is a taskbar,
and `mute` has a window that it never paints."""

import itertools
import sys
import time

from Xlib import X, Xatom, display

(manner,) = sys.argv[1:]
connection = display.Display()
screen = connection.screen()


def window(*place, **attributes):
    ground = {} if manner == "mute" else {"background_pixel": 0x00FF00}
    return screen.root.create_window(*place, 0, screen.root_depth, **ground, **attributes)


main = window(0, 0, 300, 40 if manner == "dock" else 200)
main.set_wm_name(f"Secret {manner}")
if manner == "dock":
    kind = connection.get_atom("_NET_WM_WINDOW_TYPE_DOCK")
    main.change_property(connection.get_atom("_NET_WM_WINDOW_TYPE"), Xatom.ATOM, 32, [kind])
main.map()
for turn in itertools.count():
    if manner == "wander":
        popup = window(turn * 53 % 700, turn * 31 % 500, 160, 90, override_redirect=True)
        popup.map()
        main.configure(x=turn * 37 % 700, y=turn * 17 % 500, stack_mode=X.Above if turn % 2 else X.Below)
    connection.sync()
    time.sleep(0.03)
    if manner == "wander":
        popup.destroy()
