"""The portal's keyboard and pointer, with the extension as the witness that each event has arrived."""

import asyncio
import itertools
from collections.abc import Callable, Sequence

from ...failure import Failure
from ...parts import Data
from ..keycodes import Event
from ..portal import Portal
from ..portal_input import PortalInput
from .link import Link

_HELD_S = 2.0
# The pointer is put back after control has ended.
_LINGER_S = 1.0
_REFUSALS = {
    "held": ("user_active", "the person is holding a modifier key or a mouse button"),
    "covered": ("window_not_focused", "a part of GNOME Shell, such as a notification, covers the point"),
    "layout": ("user_active", "the keyboard's layout or Caps Lock has changed"),
    "unwatched": ("cancelled", "control has ended"),
}


class GnomeInput(PortalInput):
    def __init__(self, portal: Portal, link: Link, ended: Callable[[], None]) -> None:
        super().__init__(portal, ended)
        self._link = link
        self._held: set[tuple[str, int]] = set()
        self._layout = (0, False)
        self._batches = itertools.count()
        self._ending: asyncio.TimerHandle | None = None

    async def open(self) -> None:
        keyboard = await self._keyboard_at_rest()
        self._layout = (keyboard["group"], keyboard["caps"])
        if self._ending:
            self._ending.cancel()
        await super().open()

    async def layout(self) -> tuple[int, bool]:
        return self._layout

    def rest(self) -> None:
        if self._ending:
            self._ending.cancel()
        self._ending = asyncio.get_running_loop().call_later(0 if self._held else _LINGER_S, self.close)

    def close(self) -> None:
        self._held.clear()
        super().rest()

    async def deliver(self, events: Sequence[Event]) -> None:
        # What follows a press that was refused.
        if all(
            kind in ("key", "button") and not down and (kind, code) not in self._held for kind, code, down in events
        ):
            return
        batch = next(self._batches)
        try:
            await self._announce(batch, events)
            self.send(events)
        except BaseException:
            self._link.tell("retract", batch=batch)
            raise
        for kind, code, down in events:
            if kind in ("key", "button"):
                (self._held.add if down else self._held.discard)((kind, code))
        if not (await self._link.ask("arrived"))["arrived"]:
            raise Failure(
                "action_timeout", "GNOME did not pass the input on; an input method may have kept it", "maybe"
            )

    async def _announce(self, batch: int, events: Sequence[Event]) -> None:
        reply = await self._link.ask("expect", batch=batch, events=events, layout=self._layout, alone=not self._held)
        if reply.get("refused") == "held":
            # It may be the stop key, which the agent must hear of. After a wait, the gates are stale.
            await self._keyboard_at_rest()
        if "refused" in reply:
            raise Failure(*_REFUSALS[reply["refused"]])

    async def _keyboard_at_rest(self) -> Data:
        """Once the person holds nothing, or has not let go in time."""
        deadline = asyncio.get_running_loop().time() + _HELD_S
        while (keyboard := await self._link.ask("keyboard"))["held"] and asyncio.get_running_loop().time() < deadline:
            await asyncio.sleep(0.02)
        return keyboard
