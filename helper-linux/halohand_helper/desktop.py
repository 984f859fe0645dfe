"""What X11 or a Wayland compositor supplies to the rest of the helper."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from .accessibility import Atspi
from .control.person import Watcher
from .overlay.canvas import Canvas
from .overlay.cards import Cards
from .parts import Consent, Hand, Windows


class NoDisplay(Exception):
    pass


@dataclass
class Desktop:
    windows: Windows
    hand: Hand
    accessibility: Atspi
    watcher: Watcher
    cards: Cards
    canvas: Callable[[], Canvas | None]
    capabilities: dict[str, str]
    ping_window_manager: Callable[[], Awaitable[None]]
    # Returns when the display has gone.
    ended: Callable[[], Awaitable[object]]
    close: Callable[[], Awaitable[None]]
    consent: Consent | None = None
    # Makes `windows` current, where it cannot see to that itself.
    refresh: Callable[[], Awaitable[None]] | None = None


async def open_desktop(path: str) -> Desktop:
    """Loads the code of one kind of desktop. A WAYLAND_DISPLAY can outlive its session, as in tmux."""
    name = os.environ.get("WAYLAND_DISPLAY")
    if name and os.path.exists(os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), name)):
        from .wayland.desktop import open_wayland

        return await open_wayland()
    if not os.environ.get("DISPLAY"):
        raise NoDisplay("DISPLAY is not set, and WAYLAND_DISPLAY names no socket")
    from .x11.desktop import open_x11

    return open_x11(path)
