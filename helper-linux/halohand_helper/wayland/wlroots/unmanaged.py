"""XWayland's override-redirect windows, which Sway shows above all others and leaves out of its tree.

One such as dmenu or rofi takes the keys, while the tree still says that a window has the focus.
"""

import asyncio
import contextlib
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ...clock import now_ms
from ...log import log
from ...parts import Rect
from ...rectangles import overlap
from ..backend import Monitor, Surface

# Above Sway's own ids. X11's have 29 bits.
_FIRST_ID = (1 << 30) + 1
# wlroots gives the keys to every other type.
_PASSIVE = ("COMBO", "DND", "DROPDOWN_MENU", "MENU", "NOTIFICATION", "POPUP_MENU", "SPLASH", "TOOLTIP", "UTILITY")
_CONNECTED = "03"
# No first client shows a window sooner, and the list of sockets is too long to read before every key.
_STARTING_MS = 20


class Stray(NamedTuple):
    id: int
    pid: int
    area: Rect
    takes_keys: bool


def beneath(strays: Sequence[Stray], surfaces: list[Surface], monitors: Sequence[Monitor]) -> list[Surface]:
    """The app in front keeps its own menus. Any other covers what is under it."""
    front = next((each.pid for each in surfaces if each.focused), None)
    foreign = [each for each in strays if each.pid != front and any(overlap(each.area, one.area) for one in monitors)]
    if any(each.takes_keys for each in foreign):
        surfaces = [replace(each, focused=False) for each in surfaces]
    covers = [Surface(_FIRST_ID + number, 0, "", (), area, area, area, "popup") for number, _, area, _ in foreign]
    return [*covers, *surfaces]


class Unmanaged:
    def __init__(self, compositor: int) -> None:
        self._number = _display_of(compositor)
        self._server: Any = None
        self._found: list[Stray] = []
        self._unused_until = 0.0
        self._turn = threading.Lock()

    async def windows(self) -> list[Stray]:
        if self._number is None or (self._server is None and now_ms() < self._unused_until):
            return []
        return await asyncio.to_thread(self._look)

    def _look(self) -> list[Stray]:
        with self._turn:
            if self._server is None and not self._has_clients():
                self._unused_until = now_ms() + _STARTING_MS
                return []
            from Xlib import X, display, error

            try:
                changed = self._server is None
                if changed:
                    self._server = display.Display(f":{self._number}")
                    self._server.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask)
                self._server.sync()
                while self._server.pending_events():
                    self._server.next_event()
                    changed = True
                if changed:
                    self._found = self._list()
            except (error.DisplayError, error.ConnectionClosedError, OSError) as cause:
                log.warning("XWayland cannot be asked for its windows: %s", cause)
                self._server, self._found = None, []
            return self._found

    def _has_clients(self) -> bool:
        """Connecting would start XWayland."""
        path = f"/tmp/.X11-unix/X{self._number}"
        lines = Path("/proc/net/unix").read_text(errors="replace").splitlines()
        return any(line.split()[5] == _CONNECTED for line in lines if line.endswith(path))

    def _list(self) -> list[Stray]:
        from Xlib import X, error
        from Xlib.ext import res

        server, found = self._server, []
        passive = {server.get_atom(f"_NET_WM_WINDOW_TYPE_{name}") for name in _PASSIVE}
        for window in reversed(server.screen().root.query_tree().children):
            # It may go at any moment.
            with contextlib.suppress(error.XError):
                told = window.get_attributes()
                if not told.override_redirect or told.map_state != X.IsViewable or told.win_class == X.InputOnly:
                    continue
                box = window.get_geometry()
                types = window.get_full_property(server.get_atom("_NET_WM_WINDOW_TYPE"), X.AnyPropertyType)
                owners = server.res_query_client_ids([(window.id, res.LocalClientPIDMask)]).ids
                pid = next((int(each.value[0]) for each in owners if each.value), 0)
                # Some toolkits keep a window of one pixel for their own ends.
                if box.width * box.height > 1:
                    area = Rect(box.x, box.y, box.width, box.height)
                    found.append(Stray(window.id, pid, area, passive.isdisjoint(types.value if types else ())))
        return found


def _display_of(compositor: int) -> str | None:
    """A compositor locks its XWayland's number in its own name."""
    for lock in Path("/tmp").glob(".X*-lock"):
        with contextlib.suppress(OSError):
            if lock.read_bytes().strip(b" \n\0") == b"%d" % compositor:
                return lock.name[2:-5]
    return None
