"""A virtual keyboard and pointer on the person's seat."""

import contextlib
import os
from collections.abc import AsyncIterator, Iterator, Sequence

from ...clock import now_ms
from ...failure import Failure
from ...keysyms import keysym_of
from ...rectangles import around
from ..activity import Activity
from ..backend import Layout
from ..wire import Display
from .keymap import AMERICAN, MODIFIERS, Key, keys_for, source
from .watcher import Bindings

PROTOCOLS = ("zwp_virtual_keyboard_manager_v1", "zwlr_virtual_pointer_manager_v1")
_XKB = 1
_WHEEL = 0
_NOTCH = 15
# The pointer goes to the middle of a pixel's first quarter, which no rounding moves into a neighbour.
_FINE = 8


class VirtualDevices:
    def __init__(self, display: Display, layout: Layout, activity: Activity, bindings: Bindings) -> None:
        self._display = display
        self._layout = layout
        self._activity = activity
        self._bindings = bindings
        self._seat = display.bind("wl_seat", 1)
        self._makers = [display.bind(name, 1) for name in PROTOCOLS]
        self._keyboard = self._pointer = 0
        self._keys: dict[int, Key] = {}
        self._coming: Sequence[int] = ()

    async def open(self) -> None:
        await self._bindings.require_bound()
        await self._display.roundtrip()
        if self._activity.blind:
            cause = "an app keeps the screen awake, and meanwhile this compositor does not tell of the person's input"
            raise Failure("unsupported_capability", cause, "none")
        if not self._keyboard:
            self._keyboard, self._pointer = self._display.new(), self._display.new()
            for maker, device in zip(self._makers, (self._keyboard, self._pointer), strict=True):
                self._display.send(maker, 0, "uu", self._seat, device)
            self._load(AMERICAN)
            await self._display.roundtrip()

    async def learn(self, keysyms: Sequence[int], shortcut: bool = False) -> set[int]:
        self._coming = keysyms
        return set()

    async def strike(self, keysym: int, modifiers: Sequence[str]) -> None:
        if modifiers and keysym in AMERICAN:
            self._load(AMERICAN)
        elif keysym not in self._keys:
            self._coming = self._coming[self._coming.index(keysym) :] if keysym in self._coming else [keysym]
            self._load(keys_for(self._coming))
        key = self._keys[keysym]
        held = list(dict.fromkeys([*modifiers, *(["shift"] if key.shifted else [])]))
        async with self._bindings.sparing() if keysym == keysym_of("Escape") else contextlib.nullcontext():
            with self._sending() as time:
                self._hold(held, time)
                for down in (1, 0):
                    self._display.send(self._keyboard, 1, "uuu", time, key.code, down)
                self._let_go(held, time)
            await self._display.roundtrip()

    @contextlib.asynccontextmanager
    async def holding(self, modifiers: Sequence[str]) -> AsyncIterator[None]:
        with self._sending() as time:
            # A click goes with the modifiers of the keyboard that last changed them, which may be the person's.
            self._mask(["shift"])
            self._mask([])
            self._hold(modifiers, time)
        try:
            yield
        finally:
            with self._sending() as time:
                self._let_go(modifiers, time)

    async def move(self, x: int, y: int) -> None:
        left, top, width, height = around(monitor.area for monitor in self._layout.monitors())
        place = ((x - left) * _FINE + 1, (y - top) * _FINE + 1, width * _FINE, height * _FINE)
        with self._sending() as time:
            self._display.send(self._pointer, 1, "uuuuu", time, *place)
            self._display.send(self._pointer, 4)
        await self._display.roundtrip()

    async def button(self, code: int, down: bool) -> None:
        with self._sending() as time:
            self._display.send(self._pointer, 2, "uuu", time, code, down)
            self._display.send(self._pointer, 4)
        await self._display.roundtrip()

    async def wheel(self, dx: int, dy: int) -> None:
        with self._sending() as time:
            for axis, notches in enumerate((dy, dx)):
                if notches:
                    self._display.send(self._pointer, 7, "uufi", time, axis, notches * _NOTCH, notches)
                    self._display.send(self._pointer, 5, "u", _WHEEL)
            self._display.send(self._pointer, 4)
        await self._display.roundtrip()

    def rest(self) -> None:
        """The devices stay: without a keyboard on the seat, a compositor shows new windows no keymap and no focus."""
        self._coming = ()
        if self._keyboard:
            self._load(AMERICAN)

    @contextlib.contextmanager
    def _sending(self) -> Iterator[int]:
        with self._activity.ours():
            yield int(now_ms()) & 0xFFFFFFFF

    def _hold(self, modifiers: Sequence[str], time: int) -> None:
        """Wayland apps go by the mask, and XWayland by the keys."""
        for count, name in enumerate(modifiers, 1):
            self._display.send(self._keyboard, 1, "uuu", time, MODIFIERS[name][0], 1)
            self._mask(modifiers[:count])

    def _let_go(self, modifiers: Sequence[str], time: int) -> None:
        for count, name in reversed(list(enumerate(modifiers))):
            self._display.send(self._keyboard, 1, "uuu", time, MODIFIERS[name][0], 0)
            self._mask(modifiers[:count])

    def _mask(self, modifiers: Sequence[str]) -> None:
        self._display.send(self._keyboard, 2, "uuuu", sum(MODIFIERS[name][1] for name in set(modifiers)), 0, 0, 0)

    def _load(self, keys: dict[int, Key]) -> None:
        if keys != self._keys:
            self._keys, text = keys, source(keys)
            with open(os.memfd_create("halohand"), "wb", buffering=0) as file:
                file.write(text)
                self._display.send(self._keyboard, 0, "uhu", _XKB, file.fileno(), len(text))
