"""The seat's keyboard and pointer, through the RemoteDesktop portal. A session lasts while an agent has control."""

import asyncio
from collections.abc import Callable, Sequence

from ..failure import Failure
from .keycodes import Event, KeycodeInput
from .portal import Portal
from .portal_ei import Ei
from .portal_keymap import Keys, keys_of

_CAPS_LOCK = 2


class PortalInput(KeycodeInput):
    """A back end that knows more of its compositor overrides `layout` and `deliver`."""

    def __init__(self, portal: Portal, ended: Callable[[], None]) -> None:
        """`ended` is called when the desktop ends the session, as when the person turns off its indicator."""
        self._portal = portal
        self._ended = ended
        self._ei: Ei | None = None

    async def open(self) -> None:
        if self._ei is None or self._ei.closed:
            self._ei = Ei(await self._portal.open(), self._ended)
        await self._ei.ready()

    async def move(self, x: int, y: int) -> None:
        if not self.ei.reaches(x, y):
            raise Failure("window_not_focused", "the point is beyond the screen's edge")
        await self.deliver([Event("move", x, y)])

    def rest(self) -> None:
        if self._ei:
            self._ei.close()
            self._ei = None
        self._portal.close()

    @property
    def ei(self) -> Ei:
        if self._ei is None or self._ei.closed:
            raise Failure("permission_denied", "the desktop has ended halohand's remote control")
        return self._ei

    async def layout(self) -> tuple[int, bool]:
        """The index of the active layout, and whether Caps Lock is on."""
        return self.ei.group, bool(self.ei.locked & _CAPS_LOCK)

    async def deliver(self, events: Sequence[Event]) -> None:
        self.send(events)
        await asyncio.sleep(0)

    def send(self, events: Sequence[Event]) -> None:
        ei = self.ei
        for kind, first, second in events:
            if kind in ("key", "button"):
                (ei.key if kind == "key" else ei.button)(first, bool(second))
            else:
                (ei.move if kind == "move" else ei.wheel)(first, second)

    async def keys(self) -> Keys:
        group, caps = await self.layout()
        await self.ei.ready()
        return keys_of(self.ei.keymap, group, caps)
