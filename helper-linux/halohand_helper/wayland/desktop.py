"""Makes the helper's parts of a compositor's back end."""

import math
import os

from ..accessibility import Atspi
from ..control.person import Person
from ..desktop import Desktop, NoDisplay
from ..overlay.cards import Cards
from .choice import choose
from .hand import WaylandHand
from .windows import WaylandWindows
from .wire import Display, Gone


class _Blind:
    """The watcher of a desktop that tells nothing of the person."""

    lost = False

    def report_to(self, person: Person) -> None: ...
    def poll(self) -> None: ...
    def catch_up(self) -> None: ...
    def watch(self, *, presses: bool, motion: bool) -> None: ...
    def swallow(self, *, escape: bool, stop_key: bool) -> None: ...
    def pointer(self) -> None: ...

    def idle_ms(self) -> tuple[float, float]:
        return math.inf, math.inf


async def open_wayland() -> Desktop:
    try:
        backend = await choose(await Display.open())
    except (OSError, Gone) as error:
        raise NoDisplay(f"cannot open {os.environ['WAYLAND_DISPLAY']} ({error})") from error
    watcher = backend.watcher or _Blind()
    accessibility = Atspi(lambda: os.environ.get("AT_SPI_BUS_ADDRESS"))
    cards = Cards(watcher.catch_up, backend.card, backend.card_env)
    windows = WaylandWindows(backend, cards)
    hand = WaylandHand(backend, windows, accessibility.ping)

    async def close() -> None:
        await hand.close()
        await backend.close()

    return Desktop(
        windows=windows,
        hand=hand,
        accessibility=accessibility,
        watcher=watcher,
        cards=cards,
        canvas=lambda: backend.canvas,
        capabilities=backend.capabilities,
        consent=backend.consent,
        refresh=backend.layout.catch_up,
        ping_window_manager=backend.layout.catch_up,
        ended=backend.ended,
        close=close,
    )
