"""The seat's keyboard and pointer, through KWin's fake input. KWin lets go of what is held when the helper goes."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Sequence

from ...failure import Failure
from ..keycodes import Event, KeycodeInput
from ..portal_keymap import Keys, keys_of
from ..wire import Display
from .bus import Bus, Remote
from .grant import FAKE_INPUT, KEY_STATE, Deputy, Grant
from .keymap import Keymap
from .script import KWIN
from .watcher import KWinWatcher

_LAYOUTS = Remote(KWIN, "/Layouts", "org.kde.KeyboardLayouts")
_AUTHENTICATE, _BUTTON, _AXIS, _MOVE, _KEY = 0, 2, 3, 9, 10
_CAPS_LOCK = 0
_MODIFIERS = {3: "alt", 4: "ctrl", 5: "shift", 6: "meta", 7: "level3"}
_ESCAPE = 0xFF1B
# What GTK 3, Qt, Chromium and XWayland take for one notch of the wheel. GTK 4 scrolls less far by it.
_NOTCH = 10
_LEAST = 1 / 256
_LET_GO_S = 2.0


class KWinInput(KeycodeInput):
    def __init__(self, grant: Grant, bus: Bus, keymap: Keymap, watcher: KWinWatcher) -> None:
        self._grant = grant
        self._bus = bus
        self._keymap = keymap
        self._shortcuts = watcher.shortcuts
        self._watcher = watcher
        self._granted: tuple[Display, Deputy] | None = None
        self._connecting = asyncio.Lock()
        self._device = 0
        self._caps = False
        self._unscrolled: tuple[int, int] | None = None
        self._down: set[str] = set()
        self._ours: set[str] = set()
        self._let_go = asyncio.Event()

    async def open(self) -> None:
        await self._connect()
        if not await self._shortcuts.can_stop():
            cause = "Esc and the stop key are taken by other global shortcuts, so no input is sent"
            raise Failure("unsupported_capability", cause, "none")
        if await self._watcher.is_deaf():
            cause = "an app keeps the screen awake, and meanwhile this KWin does not tell of the person's input"
            raise Failure("unsupported_capability", cause, "none")

    async def pass_escape_on(self) -> None:
        """Gives the app in front the Esc that KWin took from it for us."""
        await self._connect()
        await self.strike(_ESCAPE, [])

    async def keys(self) -> Keys:
        self._display.pump()
        group = (await self._bus.call(_LAYOUTS, "getLayout"))[0] if self._keymap.layouts > 1 else 0
        return keys_of(self._keymap.text, group, self._caps)

    async def strike(self, keysym: int, modifiers: Sequence[str]) -> None:
        if taker := await self._shortcuts.taker(keysym, modifiers):
            raise Failure(
                "shortcut_refused", f"that is a global shortcut of {taker}, and would not reach the app", "none"
            )
        async with self._shortcuts.without_escape() if keysym == _ESCAPE else contextlib.nullcontext():
            await super().strike(keysym, modifiers)

    @contextlib.asynccontextmanager
    async def holding(self, modifiers: Sequence[str]) -> AsyncIterator[None]:
        await self._refuse_to_mix()
        self._ours = set(modifiers)
        try:
            async with super().holding(modifiers):
                yield
        finally:
            self._ours = set()

    async def move(self, x: int, y: int) -> None:
        self._watcher.expect_pointer(x, y)
        self._unscrolled = (x, y)
        await self.deliver([Event("move", x, y)])

    async def wheel(self, dx: int, dy: int) -> None:
        """KWin passes these on as smooth scrolling, of which a GTK 4 app drops the first that it ever gets."""
        if place := self._unscrolled:
            self._unscrolled = None
            await self._refuse_to_mix()
            with self._watcher.activity.ours():
                self._display.send(self._device, _AXIS, "uf", int(not dy), math.copysign(_LEAST, dy or dx))
                # A move between them keeps GTK from joining it to the first notch.
                for aside in (_LEAST, 0):
                    self._watcher.expect_pointer(*place)
                    self._display.send(self._device, _MOVE, "ff", place[0] + aside, place[1])
        await super().wheel(dx, dy)

    async def deliver(self, events: Sequence[Event]) -> None:
        if any(kind == "wheel" or (kind != "move" and down) for kind, _, down in events):
            await self._refuse_to_mix()
        display = self._display
        with self._watcher.activity.ours():
            for kind, first, second in events:
                if kind == "move":
                    display.send(self._device, _MOVE, "ff", first, second)
                elif kind == "wheel":
                    for axis, notches in enumerate((second, first)):
                        if notches:
                            display.send(self._device, _AXIS, "uf", axis, notches * _NOTCH)
                else:
                    display.send(self._device, _KEY if kind == "key" else _BUTTON, "uu", first, second)
        await display.roundtrip()

    def rest(self) -> None:
        """There is no session to end, and the keymap is never changed."""

    def close(self) -> None:
        if self._granted:
            self._granted[0].close()
            self._granted[1].leave()

    @property
    def _display(self) -> Display:
        assert self._granted
        return self._granted[0]

    async def _refuse_to_mix(self) -> None:
        """Apps see one set of modifiers, so the person's would change ours."""
        self._display.pump()
        if self._down - self._ours:
            # They may be on their way to the stop key. After a wait the focus may be anywhere, so nothing is sent.
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self._let_go.wait(), _LET_GO_S)
            await self._watcher.hear_out()
            raise Failure("user_active", "the person is holding a modifier key", "none")

    async def _connect(self) -> None:
        self._grant.require()
        async with self._connecting:
            if self._granted:
                return
            self._granted = await self._grant.display()
            display = self._display
            self._device = display.bind(FAKE_INPUT, 4)
            display.send(self._device, _AUTHENTICATE, "ss", "halohand", "Lets agents work in apps")
            display.send(display.bind(KEY_STATE, 5, {0: ("uu", self._key_changed)}), 0)
            self._watcher.listen_on(display)
            await display.roundtrip()

    def _key_changed(self, key: int, state: int) -> None:
        if key == _CAPS_LOCK:
            self._caps = state != 0
        elif key in _MODIFIERS:
            (self._down.add if state else self._down.discard)(_MODIFIERS[key])
            (self._let_go.clear if self._down else self._let_go.set)()
            self._watcher.in_chord = bool(self._down - self._ours)
