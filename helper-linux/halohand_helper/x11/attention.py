"""Makes a window believe that it has the focus, while the person and the window manager keep theirs."""

import struct
from collections.abc import Callable

from Xlib import X
from Xlib.ext import ge, xinput

from .connection import Connection, Event
from .pointer import Pointer
from .requests import focus_event, send_event
from .seat import PERSONS_KEYBOARD, PERSONS_POINTER, Seat
from .tree import Identity
from .windows import X11Windows


class Attention:
    def __init__(self, windows: X11Windows, seat: Seat, pointer: Pointer, person_arrived: Callable[[], None]) -> None:
        self._windows = windows
        self._seat = seat
        self._pointer = pointer
        self._own: Connection = seat.connection
        self._person_arrived = person_arrived
        self.window: int | None = None
        self._identity: Identity | None = None
        # The part of that window that takes its keys.
        self._keyed = 0
        self.borrower: int | None = None
        self._own.subscribe(self._notice)

    def needs_pointer(self, window: int) -> bool:
        """Whether the keyboard must stay on the frame, from where its keys go to the window under the pointer."""
        framed = self._windows.top(window) != window
        return framed and not self._seat.shared and self._windows.hints.window_manager().follows_every_keyboard

    def is_elsewhere(self, window: int) -> bool:
        return self.window is not None and self._identity != self._windows.tree.identity(window)

    def attend(self, window: int) -> None:
        if self.window is None or self.is_elsewhere(window):
            self.leave()
            self._identity = self._windows.tree.identity(window)
            self.window, self._keyed = window, self._keyed_part(window)
            self._own.window(window).xinput_select_events([(PERSONS_KEYBOARD, xinput.FocusInMask)])
        if not self._seat.shared:
            self._bring_devices(window)
        # Chromium takes no notice of a quiet arrival.
        send_event(self._own, self._keyed, focus_event(X.FocusIn, self._keyed))
        self._own.display.sync()

    def _keyed_part(self, window: int) -> int:
        """Java ignores keys and focus on all but one unseen child of its window."""
        children = self._windows.tree.children(window)
        return next((child for child in children if self._windows.hints.title(child) == "FocusProxy"), window)

    def _bring_devices(self, window: int) -> None:
        requests, pair, tree = self._seat.requests, self._seat.pair, self._windows.tree
        if self.borrower is None:
            # The grabs of the app's menus, and its questions about the pointer, now mean the agent's devices.
            self.borrower = window
            requests.set_client_pointer(window, pair.pointer)
        place = tree.lineage(window)[1] if self.needs_pointer(window) else self._keyed
        if place not in tree.lineage(requests.focus(pair.keyboard)):
            requests.set_focus_quietly(pair.keyboard, place)
        if self.needs_pointer(window):
            self._pointer.enter(window)

    def take_devices_back(self) -> None:
        if self.borrower and self._seat.exists:
            # The window may have closed, and any id of the same client names that client.
            client = self._windows.tree.client(self.borrower)
            tops = self._windows.tree.children(self._windows.tree.root)
            others = (one for one in (*self._windows.managed(), *tops) if self._windows.tree.client(one) == client)
            self._seat.requests.set_client_pointer(next(others, self.borrower), PERSONS_POINTER)
        self.borrower = None

    def leave(self) -> None:
        self.take_devices_back()
        window, self.window = self.window, None
        if window is None:
            return
        self._own.window(window).xinput_select_events([(PERSONS_KEYBOARD, 0)])
        if self._seat.exists and not self._seat.shared:
            self._seat.requests.set_focus_quietly(self._seat.pair.keyboard, self._seat.perch)
        focused = self._windows.focused_window()
        if focused != window:
            send_event(self._own, self._keyed, focus_event(X.FocusOut, self._keyed))
        tree = self._windows.tree
        if focused and tree.client(focused) == tree.client(window) and not self._seat.shared:
            self._remind(focused)
        self._own.display.sync()

    def _remind(self, focused: int) -> None:
        """An app keeps one focus for all keyboards, and has just lost it. A grab's end gives it the person's again."""
        self._seat.requests.grab(PERSONS_KEYBOARD, self._own.root.id)
        self._seat.requests.ungrab(PERSONS_KEYBOARD)
        keyed = self._keyed_part(focused)
        send_event(self._own, keyed, focus_event(X.FocusIn, keyed))

    def _notice(self, event: Event) -> None:
        if event.type != ge.GenericEventCode or event.evtype != xinput.FocusIn or self._seat.shared:
            return
        mode, detail, window = struct.unpack_from("=8xBB4xI", event.data)
        if window != self.window or mode not in (X.NotifyNormal, X.NotifyWhileGrabbed) or detail == X.NotifyInferior:
            return
        # The server sends no core event when a second keyboard enters a window, and the window manager waits for one.
        for one in reversed(self._windows.tree.lineage(window)):
            detail = X.NotifyNonlinear if one == window else X.NotifyNonlinearVirtual
            send_event(self._own, one, focus_event(X.FocusIn, one, detail), X.FocusChangeMask)
        self._person_arrived()
