"""The master pointer and keyboard that the agent uses: its own, or where that is unsafe the person's."""

import os
from typing import NamedTuple

from Xlib import X, error
from Xlib.ext import xinput

from ..failure import Failure
from .connection import Connection
from .requests import DeviceRequests
from .tree import resource_id

# The X server's first pair, which cannot be removed.
PERSONS_POINTER, PERSONS_KEYBOARD = 2, 3
PAIR_PREFIX = "halohand "


class Pair(NamedTuple):
    pointer: int
    keyboard: int
    # XTEST feeds the masters through these.
    buttons: int
    keys: int


# An event that is fed to a master itself names the master as its source, as none of the person's does.
_SHARED = Pair(PERSONS_POINTER, PERSONS_KEYBOARD, PERSONS_POINTER, PERSONS_KEYBOARD)


def pair_name() -> str:
    return f"{PAIR_PREFIX}{os.getpid()}"


class Seat:
    """Core requests on its connection mean the agent's devices, as those on any other mean the person's."""

    def __init__(self) -> None:
        self.connection = Connection()
        if not all(map(self.connection.display.has_extension, (xinput.extname, "XTEST"))):
            self.connection.close()
            raise Failure("unsupported_capability", "the X server lacks the XInput or XTEST extension", "none")
        self.requests = DeviceRequests(self.connection)
        self._pair: Pair | None = None
        self._unmapped = self.connection.hidden_window()
        # Where both devices rest, so that they are in no app's window and the pointer does not show.
        self._perch = self.connection.hidden_window()
        blank = self.connection.root.create_pixmap(1, 1, 1)
        blank.fill_rectangle(blank.create_gc(foreground=0), 0, 0, 1, 1)
        self._perch.change_attributes(cursor=blank.create_cursor(blank, (0, 0, 0), (0, 0, 0), 0, 0))
        self.perch: int = self._perch.id

    @property
    def exists(self) -> bool:
        return self._pair is not None

    @property
    def shared(self) -> bool:
        return self._pair == _SHARED

    @property
    def pair(self) -> Pair:
        if self._pair is None:
            raise Failure("unsupported_capability", "the agent's keyboard and pointer have been removed")
        return self._pair

    def owns(self, device: int) -> bool:
        return not self.shared and device in (self._pair or ())

    def share(self) -> None:
        self._pair = _SHARED

    def create(self) -> None:
        with self.connection.alone():
            # A new pointer is born in the middle of the screen, where it must not enter some app that is not asked
            # before the pointer goes.
            screen = self.connection.root.get_geometry()
            self._perch.configure(x=screen.width // 2, y=screen.height // 2, stack_mode=X.Above)
            self._perch.map()
            self.requests.add_pair(pair_name())
            if not self.adopt(pair_name()):
                self._perch.unmap()
                raise Failure("unsupported_capability", "the X server made no second keyboard and pointer", "none")
            self.park_pointer()
            self.requests.set_focus_quietly(self.pair.keyboard, self.perch)

    def adopt(self, name: str | None) -> bool:
        """False if there is no pair of that name."""
        found = {device.name: device.deviceid for device in self.requests.devices()}
        names = [f"{name} {kind}" for kind in ("pointer", "keyboard", "XTEST pointer", "XTEST keyboard")]
        if not found.keys() >= set(names):
            return False
        self._pair = Pair(*map(found.__getitem__, names))
        self.requests.set_client_pointer(X.NONE, self.pair.pointer)
        self._perch.map()
        return True

    def remove(self) -> None:
        if self.shared:
            self._pair = None
        elif self._pair:
            self.requests.remove_pair(self._pair.pointer)
            self._perch.unmap()
            self.connection.display.sync()
            self._pair = None

    def is_intact(self) -> bool:
        """Anyone can remove a device, and the server then gives this connection the person's."""
        return self._pair is not None and self.requests.client_pointer() == self._pair.pointer

    def forget(self) -> None:
        self._pair = None

    def park_pointer(self) -> None:
        """The very corner is left to the person, who can hit it blind."""
        screen = self.connection.root.get_geometry()
        self.requests.grab(self.pair.pointer, self.perch)
        self.requests.fake_motion(self.pair.buttons, screen.width - 2, screen.height - 2)
        # With several monitors, the pointer stops at the edge of the nearest.
        x, y = self.pointer_place()
        self._perch.configure(x=x, y=y, stack_mode=X.Above)
        self.requests.ungrab(self.pair.pointer)

    def pointer_place(self) -> tuple[int, int]:
        place = self.connection.root.query_pointer()
        return place.root_x, place.root_y

    def under_pointer(self) -> list[int]:
        """From the root's child down to the innermost window."""
        found = [self.connection.root.id]
        while child := resource_id(self.connection.window(found[-1]).query_pointer().child):
            found.append(child)
        return found[1:]

    def is_grabbed(self) -> bool:
        return self.is_keyboard_grabbed() or self._is_grabbed(self.pair.pointer)

    def is_keyboard_grabbed(self) -> bool:
        return self._is_grabbed(self.pair.keyboard)

    def _is_grabbed(self, device: int) -> bool:
        """A grab on an unmapped window always fails, and the reason tells whether another client holds one."""
        return bool(self.requests.outcome(self.requests.grab(device, self._unmapped.id)) == X.AlreadyGrabbed)

    def is_shortcut(self, keycode: int, modifiers: int) -> bool:
        """Whether another client, such as the window manager, has grabbed this key for the whole desktop."""
        refusal = error.CatchError(error.BadAccess)
        root = self.connection.root
        root.grab_key(keycode, modifiers, False, X.GrabModeAsync, X.GrabModeAsync, onerror=refusal)
        root.ungrab_key(keycode, modifiers)
        return self.requests.is_key_grabbed(self.pair.keyboard, keycode, modifiers) or bool(refusal.get_error())
