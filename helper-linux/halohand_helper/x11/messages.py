"""Messages to the window manager and to apps."""

from Xlib import X
from Xlib.protocol import event

from .connection import Connection

# A request that says it comes from a pager is the person's wish, and passes focus stealing prevention.
PAGER = 2


def _message(connection: Connection, window: int, name: str, data: tuple[int, ...]) -> event.ClientMessage:
    words = [word & 0xFFFFFFFF for word in (*data, 0, 0, 0, 0, 0)[:5]]
    return event.ClientMessage(window=window, client_type=connection.atom(name), data=(32, words))


def tell_window_manager(connection: Connection, window: int, name: str, *data: int) -> None:
    mask = X.SubstructureRedirectMask | X.SubstructureNotifyMask
    connection.root.send_event(_message(connection, window, name, data), event_mask=mask)


def activate(connection: Connection, window: int, time: int) -> None:
    tell_window_manager(connection, window, "_NET_ACTIVE_WINDOW", PAGER, time)


def tell_app(connection: Connection, window: int, protocol: str, *data: int) -> None:
    message = _message(connection, window, "WM_PROTOCOLS", (connection.atom(protocol), *data))
    connection.window(window).send_event(message)
