"""A back end from the wlroots protocols, and a compositor's own layout and bindings."""

import contextlib
from collections.abc import Awaitable, Callable

from ...keysyms import keysym_of
from ..activity import Activity
from ..backend import Backend
from ..data_control import DataControl
from ..layer_canvas import LayerCanvas
from ..wire import Display
from .devices import PROTOCOLS, VirtualDevices
from .polled import PolledLayout
from .probe import Probe
from .screencopy import PROTOCOL, ScreenCopy
from .watcher import Bindings, CoarseWatcher


def assemble(
    name: str, display: Display, layout: PolledLayout, bindings: Bindings, warp: Callable[[int, int], Awaitable[None]]
) -> Backend:
    """A compositor can withhold any protocol, as Sway does from a sandbox."""
    canvas = LayerCanvas(display, layout) if display.version("zwlr_layer_shell_v1") else None
    camera = ScreenCopy(layout, canvas, Probe(canvas.shell)) if canvas and display.version(PROTOCOL) else None
    activity = Activity(display) if Activity.offered_by(display) else None
    devices = watcher = None
    if activity and all(map(display.version, PROTOCOLS)):
        devices = VirtualDevices(display, layout, activity, bindings)

    async def pass_escape() -> None:
        if devices:
            await devices.open()
            await devices.strike(keysym_of("Escape"), ())

    async def put_pointer(x: int, y: int) -> None:
        with activity.ours() if activity else contextlib.nullcontext():
            await display.roundtrip()
            await warp(x, y)

    async def close() -> None:
        await bindings.close()
        display.close()

    fence = "none, as this compositor does not tell of the person's input"
    if activity:
        watcher = CoarseWatcher(display, layout, activity, bindings, pass_escape)
        fence = "any input of the person's, pointer movement too, counts for the app in front"
        fence += "; while an app keeps the screen awake, nothing is sent to it" if activity.inhibitable else ""
    capabilities = {
        "desktop": f"Wayland ({name})",
        "accessibility": "AT-SPI",
        "input": "only to the window that has the focus, else pass restore_window" if devices else "refused",
        "capture": "what shows of one window: covered parts are grey" if camera else "none",
        "fence": fence,
        "stop": "Esc or Ctrl+Alt+Shift+., but no shake" if watcher else "only halohand stop and the panel",
        "halo": "on the layer shell" if canvas else "none",
        "card": "a GTK window on the layer shell" if canvas else "none",
    }
    return Backend(
        layout=layout,
        camera=camera,
        input=devices,
        clipboard=DataControl(display) if DataControl.offered_by(display) else None,
        watcher=watcher,
        canvas=canvas,
        card="layer" if canvas else None,
        capabilities=capabilities,
        ended=display.lost.wait,
        close=close,
        put_pointer=put_pointer,
        captures_the_screen=True,
    )
