"""KDE Plasma 6: a KWin script, its screenshot service, its fake input and its global shortcuts."""

import contextlib

from ...desktop import NoDisplay
from ...failure import Failure
from ..backend import Backend
from ..data_control import DataControl
from ..layer_canvas import LayerCanvas
from ..wire import Display
from .bus import Bus, Remote
from .camera import KWinCamera
from .grant import Grant
from .input import KWinInput
from .keymap import Keymap
from .layout import KWinLayout
from .script import KWIN, Script
from .watcher import KWinWatcher

_EFFECTS = Remote(KWIN, "/Effects", "org.kde.kwin.Effects")
_CAPABILITIES = {
    "desktop": "Wayland (KWin)",
    "accessibility": "AT-SPI",
    "input": "only to the window that has the focus, else pass restore_window",
    "capture": "one window, also when covered (KWin's screenshot service)",
    "fence": "any key, click or scrolling, for the app in front",
    "stop": "Esc, a shake of the mouse, or Ctrl+Alt+Shift+.",
    "halo": "on the layer shell",
    "card": "a GTK window on the layer shell",
}


async def start(display: Display) -> Backend:
    try:
        return await _assemble(display)
    except Failure as failure:
        raise NoDisplay(failure.message) from failure


async def _assemble(display: Display) -> Backend:
    bus = await Bus.open()
    script, grant, keymap = Script(bus), Grant(), Keymap(display)
    layout = KWinLayout(script)
    await script.load(display.pid)
    await layout.follow_lock_screen(bus)
    await display.roundtrip()
    watcher = KWinWatcher(display, bus, script, layout, keymap)
    await watcher.shortcuts.clear()
    camera, keys_and_pointer = KWinCamera(grant, layout), KWinInput(grant, bus, keymap, watcher)
    watcher.pass_escape_on = keys_and_pointer.pass_escape_on

    capabilities = dict(_CAPABILITIES)
    if watcher.activity.inhibitable:
        capabilities["fence"] += "; while an app keeps the screen awake, nothing is sent to the one in front"
    if await bus.call(_EFFECTS, "isEffectSupported", "s", "screenshot") == (False,):
        capabilities["capture"] = "none: KWin takes screenshots only when it draws with OpenGL"

    async def close() -> None:
        camera.close()
        keys_and_pointer.close()
        # KWin may have gone first.
        with contextlib.suppress(Failure):
            await watcher.shortcuts.clear()
            await script.unload()

    return Backend(
        layout=layout,
        camera=camera,
        input=keys_and_pointer,
        clipboard=DataControl(display),
        watcher=watcher,
        canvas=LayerCanvas(display, layout),
        card="layer",
        capabilities=capabilities,
        ended=display.lost.wait,
        close=close,
        consent=grant,
    )
