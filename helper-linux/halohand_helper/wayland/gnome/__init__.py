"""GNOME 45 and later: input through the portal, and all else through a Shell extension."""

import asyncio

from ...parts import Data
from ..backend import Backend
from ..portal import Portal
from ..portal_ei import is_installed
from ..wire import Display
from .camera import GnomeCamera
from .canvas import GnomeCanvas
from .clipboard import GnomeClipboard
from .input import GnomeInput
from .installation import Installation
from .layout import GnomeLayout
from .link import Link
from .watcher import GnomeWatcher

_CAPABILITIES = {
    "desktop": "GNOME on Wayland",
    "input": "the person's keyboard and pointer, for the window in front (RemoteDesktop portal)",
    "capture": "one window, also when covered (Shell extension)",
    "fence": "the person's keys, clicks and scrolling, per app",
    "stop": "Esc, a shake of the mouse, Ctrl+Alt+Shift+., or GNOME's remote control indicator",
    "halo": "drawn by the Shell extension",
    "card": "a GTK window (XWayland)",
}
_LIBEI = {
    "what": "libei, which sends keys and moves the pointer",
    "fix": "Run `sudo apt-get install libei1`, `sudo dnf install libei` or `sudo pacman -S libei`.",
}
# An extension that the Shell had loaded starts as soon as it is turned on.
_STARTING_S = 0.5


class _Consent:
    def __init__(self, installation: Installation, link: Link, portal: Portal) -> None:
        self._installation = installation
        self._link = link
        self._portal = portal

    async def missing(self) -> list[Data]:
        extension = [] if await self._link.connect() else [await self._installation.diagnose()]
        library = [] if is_installed() else [_LIBEI]
        return [*extension, *library, *await self._portal.missing()]

    async def permit(self) -> None:
        if not await self._link.connect():
            await self._installation.install()
            await asyncio.sleep(_STARTING_S)
        await self._portal.permit()


async def start(display: Display) -> Backend:
    installation, portal = Installation(), Portal("gnome")
    link = Link(display.pid, installation)
    layout = GnomeLayout(link, display.pid)
    watcher = GnomeWatcher(display, link, layout)
    seat = GnomeInput(portal, link, watcher.session_ended)
    clipboard = GnomeClipboard(link)
    await link.connect()

    async def close() -> None:
        seat.close()
        clipboard.close()
        link.close()

    return Backend(
        layout=layout,
        camera=GnomeCamera(link),
        input=seat,
        clipboard=clipboard,
        watcher=watcher,
        canvas=GnomeCanvas(display, link, layout),
        card="x11",
        capabilities=_CAPABILITIES,
        ended=display.lost.wait,
        close=close,
        consent=_Consent(installation, link, portal),
    )
