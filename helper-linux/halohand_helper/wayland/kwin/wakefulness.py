"""Whether a window keeps the screen awake. Meanwhile KWin 6.3 tells of no input, and gives no sign of that."""

from ..wire import Display

# A timer that is due fires within this many turns of KWin's loop.
_TURNS = 4


class Wakefulness:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._notifier, self._seat = display.bind("ext_idle_notifier_v1", 1), display.bind("wl_seat", 1)

    async def is_kept_awake(self) -> bool:
        """Otherwise a notification with no time to wait is idle at once."""
        idled: list[bool] = []
        probe = self._display.create(
            self._notifier, 1, "uu", 0, self._seat, events={0: ("", lambda: idled.append(True))}
        )
        try:
            for _ in range(_TURNS):
                await self._display.roundtrip()
                if idled:
                    return False
            return True
        finally:
            self._display.send(probe, 0)
