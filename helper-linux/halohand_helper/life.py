"""Puts the parts together, serves, and takes them apart."""

import asyncio
import gc
import signal
import sys
from pathlib import Path

from .acting import Actor
from .control.charge import Charge
from .desktop import Desktop, NoDisplay, open_desktop
from .failure import Failure
from .log import log, start_log
from .operations import Operations
from .overlay.marks import Marks
from .scope import Scopes
from .service import Service


async def live(path: str, version: str) -> int:
    start_log()
    try:
        desktop = await open_desktop(path)
    except NoDisplay as cause:
        print(f"no display: {cause}", file=sys.stderr)
        return 1

    windows, hand, accessibility = desktop.windows, desktop.hand, desktop.accessibility
    marks = Marks(desktop.canvas, windows)
    charge = Charge(windows, hand, desktop.watcher, marks)
    scopes = Scopes(windows, desktop.cards.owns)
    service = Service(path, hand.holds_clipboard)
    actor = Actor(scopes, charge, windows, hand, accessibility, marks, desktop.ping_window_manager)
    operations = Operations(version, service, scopes, charge, actor, desktop, marks)

    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, service.leave)
    lost = asyncio.ensure_future(desktop.ended())
    lost.add_done_callback(lambda _: service.leave())
    preparing = asyncio.create_task(_prepare(desktop))

    # A full collection would otherwise go through every module, in the middle of some call.
    gc.freeze()
    await service.run(operations.perform, charge.leave)

    preparing.cancel()
    Path(path).unlink(missing_ok=True)
    await desktop.cards.close()
    await desktop.close()
    accessibility.close()
    return 0


async def _prepare(desktop: Desktop) -> None:
    """Does, while the agent has yet to call, what its first call would wait for."""
    try:
        await desktop.accessibility.enable()
    except Failure as failure:
        log.warning("accessibility is not available: %s", failure.message)
    desktop.windows.listing()
