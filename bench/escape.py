"""Presses Esc once an agent is typing, and prints the milliseconds from then to the agent's last key event.

Raw events carry the X server's own time, so an app that lags behind its keys adds nothing.
"""

import random
import select
import struct
import time

from Xlib import XK, X, display
from Xlib.ext import xinput, xtest

screen = display.Display()
screen.xinput_query_version()
screen.screen().root.xinput_select_events(
    [(xinput.AllMasterDevices, xinput.RawKeyPressMask | xinput.RawKeyReleaseMask)]
)
escape = screen.keysym_to_keycode(XK.XK_Escape)
screen.sync()
print("watching", flush=True)


def next_key(timeout: float) -> int | None:
    """The time of the next key event that is not Esc."""
    while screen.pending_events() or select.select([screen], [], [], timeout)[0]:
        event = screen.next_event()
        if getattr(event, "evtype", None) in (xinput.RawKeyPress, xinput.RawKeyRelease):
            _, moment, key = struct.unpack_from("=HII", event.data)
            if key != escape:
                return int(moment)
    return None


for _ in range(random.randrange(100, 400)):
    if (moment := next_key(20)) is None:
        raise SystemExit("No agent typed.")
pressed = last = int(time.monotonic() * 1000) % 2**32
if moment is None or not 0 <= pressed - moment < 1000:
    raise SystemExit("This X server's time is not the monotonic clock's.")
xtest.fake_input(screen, X.KeyPress, escape)
xtest.fake_input(screen, X.KeyRelease, escape)
screen.flush()
while (moment := next_key(0.5)) is not None:
    last = max(last, moment)
print(last - pressed)
