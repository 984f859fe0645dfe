"""Turns what the script tells into surfaces."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal

from ...parts import Data, Rect
from ...rectangles import around
from ..backend import Monitor, Surface

X11 = "X11Window"
_APPS = ("XdgToplevelWindow", "XdgPopupWindow", X11)
# Stands for an overview or the lock screen, which are over everything.
_VEIL = 1


def number(uuid: str) -> int:
    """Its first bits are random, and give the same window the same id under the next helper."""
    return int(uuid[1:9], 16) // 2 + _VEIL + 1


def rect(sides: Sequence[float]) -> Rect:
    return Rect(*(round(side) for side in sides))


def monitors(state: Data) -> list[Monitor]:
    return [Monitor(name, rect(area), scale) for name, area, scale in state["monitors"]]


def surfaces(state: Data, x11_pids: Mapping[str, int], locked: bool) -> list[Surface]:
    """From front to back. An X11 window is left out until `x11_pids` has the X server's word on whose it is."""
    windows: list[Data] = [
        window
        for window in reversed(state["windows"])
        if window["type"] == X11 or window["pid"] != os.getpid()
        if window["type"] != X11 or window["popup"] or window["id"] in x11_pids
    ]
    owners = {window["id"]: _owner(window, windows) for window in windows}
    pids = {
        window["id"]: x11_pids.get(window["id"], 0) if window["type"] == X11 else window["pid"] for window in windows
    }
    for window in windows:
        if window["type"] == X11 and window["popup"]:
            pids[window["id"]] = pids.get(owners[window["id"]], 0)
    veiled = locked or state["overview"]
    focus = None if veiled else _focus(windows, pids)
    found = [_surface(window, max(0, pids[window["id"]]), owners[window["id"]], window is focus) for window in windows]
    if veiled and state["monitors"]:
        screen = around(monitor.area for monitor in monitors(state))
        found.insert(0, Surface(_VEIL, 0, "", ("kwin",), screen, screen, screen, kind="shell"))
    return found


def _owner(window: Data, windows: Sequence[Data]) -> str | None:
    """KWin knows no owner of an X11 menu. It is taken for that of the front window that makes the same claims."""
    if window["owner"] or window["type"] != X11 or not window["popup"]:
        return window["owner"] or None
    alike = [
        other
        for other in windows
        if other["type"] == X11 and not other["popup"] and other["pid"] == window["pid"]
        if not window["names"][0] or other["names"][0] == window["names"][0]
    ]
    return next((other["id"] for other in sorted(alike, key=lambda other: not other["active"])), None)


def _focus(windows: Sequence[Data], pids: Mapping[str, int]) -> Data | None:
    """The active window gets no keys while the person drags one, or while another program's menu is open."""
    active = next((window for window in windows if window["active"]), None)
    if active is None or any(window["dragged"] for window in windows):
        return None
    menus = (window for window in windows if window["popup"] and window["type"] != X11)
    foreign = any(pids[menu["id"]] != pids[active["id"]] for menu in menus if not (menu["passive"] or menu["hidden"]))
    return None if foreign else active


def _surface(window: Data, pid: int, owner: str | None, focused: bool) -> Surface:
    kind: Literal["normal", "dialog", "shell", "popup"] = "dialog" if window["dialog"] or owner else "normal"
    if window["popup"]:
        kind = "popup"
    elif window["shell"] or window["type"] not in _APPS:
        kind = "shell"
    state: Literal["normal", "minimized", "maximized", "fullscreen"] = "normal"
    for each in ("maximized", "fullscreen", "minimized"):
        if window[each]:
            state = each
    # Under Wayland the second is only the name of the executable, such as `python3`.
    names = window["names"] if window["type"] == X11 else window["names"][::2]
    return Surface(
        id=number(window["id"]),
        pid=pid,
        title=window["title"],
        names=tuple(dict.fromkeys(filter(None, names))),
        bounds=rect(window["bounds"]),
        frame=rect(window["frame"]),
        buffer=rect(window["buffer"]),
        kind=kind,
        state=state,
        shown=not (window["minimized"] or window["hidden"] or window["elsewhere"]),
        workspace=window["desktop"],
        elsewhere=window["elsewhere"],
        focused=focused,
        modal=window["modal"],
        owner=number(owner) if owner else None,
        xwayland=window["type"] == X11,
        opened=window["opened"],
    )
