"""Picks the back end by the program at the other end of the socket, as variables outlive their session."""

import importlib
from pathlib import Path

from .backend import Backend
from .unknown import unknown
from .wire import Display

# Each is a module beside this one, with `async def start(display: Display) -> Backend`.
_BY_PROGRAM = {"gnome-shell": "gnome", "kwin_wayland": "kwin", "sway": "wlroots.sway", "Hyprland": "wlroots.hyprland"}


async def choose(display: Display) -> Backend:
    # KWin's socket is opened by `kwin_wayland_wrapper`, and Nix calls its programs `.sway-wrapped`.
    program = Path(f"/proc/{display.pid}/comm").read_text().strip().lstrip(".")
    for name, module in _BY_PROGRAM.items():
        if program.startswith(name):
            backend: Backend = await importlib.import_module(f".{module}", __package__).start(display)
            return backend
    return unknown(display, program)
