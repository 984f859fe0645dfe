"""The XInput 2, XKB and XTEST requests that python-xlib lacks, or builds too slowly for typing."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from Xlib import X
from Xlib.ext import xinput, xtest
from Xlib.protocol import rq

from .connection import Connection

# XInput 1's event numbers, which XTEST takes in order to name a device.
KEY_DOWN, KEY_UP, BUTTON_DOWN, BUTTON_UP, _MOTION = range(1, 6)
_MORE_EVENTS = 0x80
_STATE = 2
_SYNC_DEVICE, _REPLAY_DEVICE = 1, 2


class Locks(NamedTuple):
    held: int = 0
    modifiers: int = 0
    group: int = 0


class _Packed(rq.Request):  # type: ignore[misc]
    def __init__(self, connection: Connection, major: int, minor: int, body: bytes) -> None:
        body += bytes(-len(body) % 4)
        self._errorhandler = None
        self._binary = struct.pack("=BBH", major, minor, 1 + len(body) // 4) + body
        connection.display.display.send_request(self, False)


class _Asked(rq.ReplyRequest):  # type: ignore[misc]
    """Its reply is left as bytes."""

    _request = rq.Struct(rq.Card8("major"), rq.Card8("minor"), rq.RequestLength(), rq.Binary("body"))
    _reply = rq.Struct(rq.Pad(2), rq.Card16("sequence_number"), rq.Pad(4), rq.Binary("body", pad=0))


def ask(connection: Connection, major: int, minor: int, body: bytes = b"", *, wait: bool = True) -> Any:
    return _Asked(connection.display.display, not wait, major=major, minor=minor, body=body)


def tell(connection: Connection, major: int, minor: int, body: bytes) -> None:
    _Packed(connection, major, minor, body)


def use_xkb(connection: Connection) -> int:
    """Gives the extension's opcode."""
    opcode: int = connection.display.query_extension("XKEYBOARD").major_opcode
    ask(connection, opcode, 0, struct.pack("=HH", 1, 0))
    return opcode


def send_event(connection: Connection, window: int, event: bytes, mask: int = 0) -> None:
    """Without a mask it goes to the client that made the window, and to no window manager."""
    tell(connection, 25, 0, struct.pack("=II", window, mask) + event.ljust(32, b"\0"))


def input_event(kind: int, detail: int, time: int, root: int, window: int, at: tuple[int, ...], state: int) -> bytes:
    """`at` is x and y on the screen, then in the window."""
    return struct.pack("=BBxxIIII4hHB", kind, detail, time, root, window, X.NONE, *at, state, True)


def focus_event(kind: int, window: int, detail: int = X.NotifyNonlinear) -> bytes:
    return struct.pack("=BBxxIB", kind, detail, window, X.NotifyNormal)


class DeviceRequests:
    """Each names its device, so that none can fall through to the person's if ours has gone."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._xinput = connection.xinput
        self._first_event: int = connection.display.query_extension(xinput.extname).first_event
        self._xtest: int = connection.display.display.get_extension_major(xtest.extname)
        self._xkb = use_xkb(connection)
        self._xkb_event: int = connection.display.query_extension("XKEYBOARD").first_event

    def devices(self) -> list[Any]:
        return list(self._connection.display.xinput_query_device(xinput.AllDevices).devices)

    def add_pair(self, name: str) -> None:
        label = name.encode() + bytes(-len(name) % 4)
        self._input(43, struct.pack("=B3xHHH??", 1, 1, 2 + len(label) // 4, len(name), True, True) + label)

    def remove_pair(self, pointer: int) -> None:
        """The server lets go of its keys and buttons."""
        floating = 2
        self._input(43, struct.pack("=B3xHHHBxHH", 1, 2, 3, pointer, floating, 0, 0))

    def set_client_pointer(self, window: int, pointer: int) -> None:
        self._input(44, struct.pack("=IH", window, pointer))

    def client_pointer(self) -> int:
        return int(struct.unpack_from("=xxH", ask(self._connection, self._xinput, 45, bytes(4)).body)[0])

    def focus(self, keyboard: int) -> int:
        reply = ask(self._connection, self._xinput, 50, struct.pack("=H", keyboard))
        return int(struct.unpack_from("=I", reply.body)[0])

    def set_focus_quietly(self, keyboard: int, window: int) -> None:
        """Moves the focus under a grab for the arrival. Apps follow such a move, and window managers ignore it."""
        with self._passive_grab(keyboard, window, xinput.GrabtypeFocusIn, 0, xinput.AnyModifier):
            # Only XInput 1 can say that the focus must not pass to the parent when the window closes.
            self._input(21, struct.pack("=IIBB", window, X.CurrentTime, X.RevertToNone, keyboard))
        self.ungrab(keyboard)

    def is_key_grabbed(self, keyboard: int, keycode: int, modifiers: int) -> bool:
        with self._passive_grab(keyboard, self._connection.root.id, xinput.GrabtypeKeycode, keycode, modifiers) as grab:
            return self.outcome(grab) != 0

    def grab(self, device: int, window: int, *, freeze: bool = False) -> Any:
        """`outcome` waits for the answer."""
        body = struct.pack("=IIIHBB?xHI", window, X.CurrentTime, X.NONE, device, not freeze, 1, False, 1, 0b111100)
        return ask(self._connection, self._xinput, 51, body, wait=False)

    @staticmethod
    def outcome(grab: Any) -> int:
        grab.reply()
        return int(grab.body[0])

    def ungrab(self, device: int) -> None:
        self._input(52, struct.pack("=IH", X.CurrentTime, device))

    def fake(self, slave: int, kind: int, detail: int) -> None:
        tell(self._connection, self._xtest, 2, struct.pack("=BB29xB", self._first_event + kind, detail, slave))

    def fake_past_grabs(self, master: int, slave: int, kind: int, detail: int, window: int) -> None:
        """A replayed press skips the passive grabs on the window and its ancestors: shortcuts, and click to focus."""
        self.grab(master, window, freeze=True)
        self._allow(master, _SYNC_DEVICE)
        self.fake(slave, kind, detail)
        self._allow(master, _REPLAY_DEVICE)
        self.ungrab(master)

    def fake_motion(self, slave: int, x: int, y: int) -> None:
        motion = struct.pack("=B30xB", self._first_event + _MOTION, slave | _MORE_EVENTS)
        valuators = struct.pack("=BB4xBBii16x", self._first_event, slave, 2, 0, x, y)
        tell(self._connection, self._xtest, 2, motion + valuators)

    def locks(self, keyboard: int) -> Locks:
        return Locks(
            *struct.unpack_from("=xBxBxB", ask(self._connection, self._xkb, 4, struct.pack("=H", keyboard)).body)
        )

    def tell_state(self, keyboard: int, window: int) -> None:
        """Sends an app the keyboard's state as it is, which makes GTK load its keymap."""
        state = ask(self._connection, self._xkb, 4, struct.pack("=H", keyboard)).body
        modifiers, group, locked_group, base_and_latched = state[:4], state[4], state[5], state[6:10]
        event = struct.pack(
            "=BB6xB4sB4sB", self._xkb_event, _STATE, keyboard, modifiers, group, base_and_latched, locked_group
        )
        send_event(self._connection, window, event)

    def announce_anew(self, keyboard: int) -> None:
        """Has the server tell of a new keyboard. It does for any other range of keycodes, and never shrinks one."""
        tell(self._connection, self._xkb, 9, struct.pack("=3H2B24x", keyboard, 0, 0, 9, 255))

    def lock(self, keyboard: int, modifiers: int, group: int) -> None:
        body = struct.pack("=HBB?BBBx?h", keyboard, 0xFF, modifiers, True, group, 0xFF, 0, True, 0)
        tell(self._connection, self._xkb, 5, body)

    @contextmanager
    def _passive_grab(self, device: int, window: int, kind: int, detail: int, modifiers: int) -> Iterator[Any]:
        grab = struct.pack(
            "=4I3H3B?xxI", X.CurrentTime, window, X.NONE, detail, device, 1, 0, kind, 1, 1, False, modifiers
        )
        try:
            yield ask(self._connection, self._xinput, 54, grab, wait=False)
        finally:
            self._input(55, struct.pack("=IIHHB3xI", window, detail, device, 1, kind, modifiers))

    def _allow(self, device: int, mode: int) -> None:
        self._input(53, struct.pack("=IHBxII", X.CurrentTime, device, mode, 0, 0))

    def _input(self, minor: int, body: bytes) -> None:
        tell(self._connection, self._xinput, minor, body)
