"""GNOME's windows and monitors."""

import asyncio
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from ...clock import now_ms
from ...parts import Data, Rect
from ...rectangles import overlap
from ..backend import Monitor, Point, Surface
from .link import Link

_SHELL_TYPES = ("DESKTOP", "DOCK", "NOTIFICATION")
_POPUP_TYPES = ("DROPDOWN_MENU", "POPUP_MENU", "TOOLTIP", "COMBO", "DND", "OVERRIDE_OTHER")
_DIALOG_TYPES = ("DIALOG", "MODAL_DIALOG")
_STATES: tuple[Literal["minimized", "fullscreen", "maximized"], ...] = ("minimized", "fullscreen", "maximized")
# Mutter's own ids are far below this.
_SHELL_ID = 1 << 51
_STEP_S = 1.0


class GnomeLayout:
    lists_popups = True
    knows_modality = True

    def __init__(self, link: Link, shell: int) -> None:
        self._link = link
        self._shell = shell
        self._surfaces: list[Surface] = []
        self._monitors: list[Monitor] = []
        self._listeners: list[Callable[[], None]] = []
        self._active_at = -math.inf
        self.place: Point | None = None
        # The stage's units to one of an app's.
        self.scale = 1
        link.on("layout", self._hear)
        link.on("up", lambda _: self._follow())
        link.on("down", lambda _: self._show([]))

    def surfaces(self) -> Sequence[Surface]:
        return self._surfaces

    def monitors(self) -> Sequence[Monitor]:
        return self._monitors

    def idle_ms(self) -> float:
        return now_ms() - self._active_at

    async def catch_up(self) -> None:
        await self._link.ask("layout")

    def listen(self, changed: Callable[[], None]) -> Callable[[], None]:
        def stop() -> None:
            self._listeners.remove(changed)
            if not self._listeners:
                self._follow()

        self._listeners.append(changed)
        if len(self._listeners) == 1:
            self._follow()
        return stop

    async def arrange(self, surface: Surface, action: str, bounds: Rect) -> None:
        if action in ("maximize", "move", "resize", "restore") and surface.state == "minimized":
            surface = await self._change(surface, "unminimize")
            if action == "restore":
                return
        if action in ("move", "resize") and surface.state != "normal":
            surface = await self._change(surface, "loosen")
        if action in ("move", "resize"):
            action = "move" if bounds[2:] == surface.bounds[2:] else "resize"
        frame = [new + outer - inner for new, outer, inner in zip(bounds, surface.frame, surface.bounds, strict=True)]
        await self._ask(surface, "loosen" if action == "restore" else action, frame)

    async def pointer(self) -> Point | None:
        await self.catch_up()
        return self.place

    async def _change(self, surface: Surface, action: str) -> Surface:
        """A Wayland window changes only once its app has drawn it so."""
        await self._ask(surface, action, [])
        deadline = asyncio.get_running_loop().time() + _STEP_S
        while True:
            await self.catch_up()
            now = next((other for other in self._surfaces if other.id == surface.id), surface)
            resized = action != "loosen" or now.bounds != surface.bounds
            if (now.state != surface.state and resized) or asyncio.get_running_loop().time() > deadline:
                return now
            await asyncio.sleep(0.01)

    async def _ask(self, surface: Surface, action: str, frame: list[int]) -> None:
        await self._link.ask("arrange", fails="window_not_found", window=surface.id, action=action, frame=frame)

    def _follow(self) -> None:
        self._link.tell("follow", on=bool(self._listeners))

    def _hear(self, told: Data) -> None:
        self.place, self.scale = (told["pointer"][0], told["pointer"][1]), told["scale"]
        self._active_at = now_ms() - told["idleMs"]
        ranked = sorted(enumerate(told["monitors"]), key=lambda pair: not pair[1]["main"])
        self._monitors = [
            Monitor(str(index + 1), Rect(*one["area"]), one["scale"] / self.scale) for index, one in ranked
        ]
        surfaces = _surfaces_of(told, self._shell)
        if told["shell"]:
            area = Rect(*told["shell"])
            surfaces.insert(0, Surface(_SHELL_ID, self._shell, "", ("gnome-shell",), area, area, area, "shell"))
        self._show(surfaces)

    def _show(self, surfaces: list[Surface]) -> None:
        if surfaces != self._surfaces:
            self._surfaces = surfaces
            for changed in list(self._listeners):
                changed()


def _surfaces_of(told: Data, shell: int) -> list[Surface]:
    surfaces = {one["id"]: _surface(one, told["workspace"]) for one in told["windows"] if min(one["frame"][2:]) > 0}
    # No agent may use the Shell, so nothing of its process may pass for an app or an app's dialog. Nor may a prompt.
    for one in told["windows"]:
        if (one["prompt"] or one["pid"] == shell) and one["id"] in surfaces:
            surfaces[one["id"]] = replace(
                surfaces[one["id"]], pid=shell, names=("gnome-shell",), kind="shell", owner=None
            )
    focus = surfaces.get(told["focus"])
    while focus and focus.kind == "popup" and focus.owner in surfaces:
        focus = surfaces[focus.owner]
    return [replace(surface, focused=True) if surface is focus else surface for surface in surfaces.values()]


def _surface(window: Data, workspace: int) -> Surface:
    frame, buffer, kind = Rect(*window["frame"]), Rect(*window["buffer"]), window["type"]
    return Surface(
        id=window["id"],
        pid=window["pid"],
        title=window["title"],
        names=tuple(dict.fromkeys(window["names"])),
        # The frame has Mutter's title bar, and the buffer has the app's shadows.
        bounds=overlap(frame, buffer) or frame,
        frame=frame,
        buffer=buffer,
        kind=(
            "popup"
            if window["unmanaged"] or kind in _POPUP_TYPES
            else "shell"
            if kind in _SHELL_TYPES
            else "dialog"
            if kind in _DIALOG_TYPES or window["owner"]
            else "normal"
        ),
        state=next((state for state in _STATES if window[state]), "normal"),
        shown=not (window["hidden"] or window["minimized"]),
        workspace=window["workspace"],
        elsewhere=window["workspace"] not in (None, workspace),
        modal=kind == "MODAL_DIALOG",
        owner=window["owner"],
        xwayland=window["xwayland"],
    )
