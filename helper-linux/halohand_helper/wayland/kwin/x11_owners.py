"""Whose each XWayland window is. KWin only repeats the app's own claim, which in a Flatpak is pid 2 or so."""

import contextlib
import os

from Xlib import X, display, error
from Xlib.ext import res

from ...log import log

_UNREACHABLE = (error.DisplayError, error.ConnectionClosedError, error.XauthError, OSError)


def x11_owners() -> dict[int, int]:
    """The pid of each managed window, as the X server knows it from the client's socket. It blocks."""
    try:
        with contextlib.closing(display.Display(os.environ.get("DISPLAY", ""))) as server:
            listed = server.screen().root.get_full_property(server.get_atom("_NET_CLIENT_LIST"), X.AnyPropertyType)
            return {
                window: int(found.value[0])
                for window in (listed.value if listed else ())
                for found in server.res_query_client_ids([(window, res.LocalClientPIDMask)]).ids
                if found.value
            }
    except _UNREACHABLE as cause:
        log.warning("XWayland cannot be asked whose its windows are: %s", cause)
        return {}
