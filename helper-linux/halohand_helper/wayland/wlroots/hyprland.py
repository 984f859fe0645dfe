"""Hyprland, through its IPC. With a configuration in Lua it refuses these commands, and so no input is sent."""

import asyncio
import itertools
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from ...failure import Failure
from ...parts import Data, Rect
from ...rectangles import contains
from ..backend import Backend, Monitor, Point, Surface
from ..layer import NAMESPACE
from ..wire import Display, Gone
from .assembly import assemble
from .polled import PolledLayout
from .watcher import Bindings, Bound

# By their place, since `unbind` would also drop the person's own bindings of the same name.
_KEYS: dict[Bound, str] = {"escape": ",code:9", "stop_key": "CTRL ALT SHIFT,code:60"}
_STOWED = "special:minimized"
_STATES: tuple[Literal["normal", "maximized", "fullscreen"], ...] = ("normal", "maximized", "fullscreen", "fullscreen")
_COVER = 1 << 30
_ABOVE_WINDOWS = ("3", "2")
_LAUNCHERS = re.compile("launcher|menu|[rtw]ofi|walker|anyrun")
# Its default animations take half of this.
_ANIMATION_S = 1.0
_QUESTIONS = "[[BATCH]]j/clients;j/monitors;j/activewindow;j/layers;j/locked"


class _Ipc:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    async def ask(self, request: str) -> str:
        try:
            reader, writer = await asyncio.open_unix_connection(self._folder / ".socket.sock")
            writer.write(request.encode())
            try:
                return (await reader.read()).decode(errors="replace")
            finally:
                writer.close()
        except OSError as error:
            raise Gone() from error

    async def run(self, *commands: str) -> None:
        """Nothing comes between them, and each runs also if another fails."""
        if set((reply := await self.ask(f"[[BATCH]]{';'.join(commands)}")).split()) != {"ok"}:
            raise Failure("unsupported_capability", f"Hyprland refused: {reply[:120]}")

    async def bind(self, key: Bound, on: bool) -> None:
        await self.run(f"keyword bindp {_KEYS[key]},event,halohand {key}" if on else f"keyword unbind {_KEYS[key]}")

    def undoing(self) -> Sequence[str]:
        commands = ";".join(f"keyword unbind {keys}" for keys in _KEYS.values())
        return ["hyprctl", "--instance", self._folder.name, "--batch", commands]


class Reading:
    """Turns Hyprland's answers into surfaces. It knows them by address, which a later one can get again."""

    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self.ids: dict[str, int] = {}

    def read(self, answers: str) -> tuple[list[Surface], list[Monitor]]:
        clients, monitors, active, layers, lock = _values(answers)
        above = [
            layer
            for level in _ABOVE_WINDOWS
            for monitor in layers.values()
            for layer in monitor["levels"].get(level, ())
            if (layer["namespace"], layer.get("pid", os.getpid())) != (NAMESPACE, os.getpid())
        ]
        self.ids = {each["address"]: self.ids.get(each["address"]) or next(self._numbers) for each in clients + above}
        shells = [self._shell(layer) for layer in above]
        showing = {monitor[kind]["id"] for monitor in monitors for kind in ("activeWorkspace", "specialWorkspace")}

        filled = {client["workspace"]["id"] for client in clients if client["fullscreen"]}
        screens = [_monitor(monitor) for monitor in monitors]
        launching = any(_LAUNCHERS.search(layer["namespace"]) for layer in above)

        def rank(client: Data) -> tuple[bool, ...]:
            return (
                client["workspace"]["id"] >= 0,
                bool(client["fullscreen"]) or not client["floating"],
                not client["fullscreen"],
            )

        windows = []
        front_first = clients[::-1]
        for client in sorted(front_first, key=rank):
            window = self._window(client, showing, clients)
            is_active = client["address"] == active.get("address")
            if client["workspace"]["id"] in filled and not (client["fullscreen"] or client["pinned"] or is_active):
                # It is under the window that fills the screen, or floats over it. Either way its place is not its own.
                if window.shown and client["floating"] and client.get("overFullscreen", True):
                    windows.append(replace(window, id=window.id + _COVER, pid=0, kind="popup", owner=None))
                window = replace(window, shown=False)
            # A launcher takes the keys and leaves the window active. It shows by its name, or by lying in the middle.
            middles = [(x + w // 2, y + h // 2) for x, y, w, h in (window.bounds, *(each.area for each in screens))]
            veiled = lock["locked"] or launching or any(contains(each.frame, *at) for each in shells for at in middles)
            windows.append(replace(window, focused=is_active and not veiled))
        return [*shells, *windows], screens

    def _shell(self, layer: Data) -> Surface:
        area = Rect(layer["x"], layer["y"], layer["w"], layer["h"])
        return Surface(self.ids[layer["address"]], max(layer.get("pid", 0), 0), "", (), area, area, area, "shell")

    def _window(self, client: Data, showing: set[int], clients: list[Data]) -> Surface:
        number, area, space = self.ids[client["address"]], Rect(*client["at"], *client["size"]), client["workspace"]
        stowed, here = space["name"] == _STOWED and space["id"] not in showing, space["id"] in showing
        # It names no parent. It floats the windows that have one, which an app's first window lacks.
        older = [self.ids[each["address"]] for each in clients if each["pid"] == client["pid"] and client["floating"]]
        owner = max((each for each in older if each < number), default=None)
        return Surface(
            id=number,
            pid=max(client["pid"], 0),
            title=client["title"],
            names=(client["class"], client["initialClass"]),
            bounds=area,
            frame=area,
            buffer=area,
            kind="dialog" if owner else "normal",
            state="minimized" if stowed else _STATES[client["fullscreen"]],
            shown=here and not client["hidden"],
            workspace=space["id"] - 1 if space["id"] > 0 else None,
            elsewhere=not here and not stowed,
            owner=owner,
            xwayland=client["xwayland"],
        )


def _values(text: str) -> Iterator[Any]:
    while text := text.lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        text = text[end:]
        yield value


def _monitor(told: Data) -> Monitor:
    size = [round(told[side] / told["scale"]) for side in ("width", "height")]
    width, height = size[::-1] if told["transform"] % 2 else size
    return Monitor(told["name"], Rect(told["x"], told["y"], width, height), told["scale"])


class _Layout(PolledLayout):
    def __init__(self, ipc: _Ipc) -> None:
        super().__init__()
        self._ipc = ipc
        self._reading = Reading()
        self._still_at = 0.0
        self.hearing: asyncio.Task[None]

    async def ask(self) -> tuple[Sequence[Surface], Sequence[Monitor]]:
        surfaces, monitors = self._reading.read(await self._ipc.ask(_QUESTIONS))
        if [each.frame for each in surfaces if each.shown] != [each.frame for each in self.surfaces() if each.shown]:
            self.changed()
        return surfaces, monitors

    def changed(self) -> None:
        self._still_at = asyncio.get_running_loop().time() + _ANIMATION_S

    async def still(self) -> bool:
        """It tells where windows will be, while others still slide or fade across that place."""
        awaited = self._still_at
        await asyncio.sleep(awaited - asyncio.get_running_loop().time())
        await self.catch_up()
        return awaited == self._still_at

    async def arrange(self, surface: Surface, action: str, bounds: Rect) -> None:
        window = next(f"address:{address}" for address, number in self._reading.ids.items() if number == surface.id)
        back = [f"movetoworkspace +0,{window}"] if surface.state == "minimized" else []
        focus = [*back, f"focuswindow {window}", f"alterzorder top,{window}"]
        place = [
            f"setfloating {window}",
            f"resizewindowpixel exact {bounds.width} {bounds.height},{window}",
            f"movewindowpixel exact {bounds.x} {bounds.y},{window}",
        ]
        commands = {
            "focus": focus,
            "close": [f"closewindow {window}"],
            "minimize": [f"movetoworkspacesilent {_STOWED},{window}"],
            "maximize": [*focus, *([] if surface.state == "maximized" else ["fullscreenstate 1 1"])],
            "restore": back or [*focus, "fullscreenstate 0 0"],
        }.get(action, place)
        await self._dispatch(*commands)

    async def pointer(self) -> Point:
        place = json.loads(await self._ipc.ask("j/cursorpos"))
        return place["x"], place["y"]

    async def put_pointer(self, x: int, y: int) -> None:
        """By default the focus goes along with it."""
        active = json.loads(await self._ipc.ask("j/activewindow"))
        await self._dispatch(f"movecursor {x} {y}", *([f"focuswindow address:{active['address']}"] if active else []))

    async def _dispatch(self, *commands: str) -> None:
        """Focusing would take the pointer to the window's middle."""
        before = json.loads(await self._ipc.ask("j/getoption cursor:no_warps")).get("int", 0)
        dispatches = (f"dispatch {command}" for command in commands)
        await self._ipc.run("keyword cursor:no_warps 1", *dispatches, f"keyword cursor:no_warps {before}")


async def start(display: Display) -> Backend:
    locks = Path(os.environ.get("XDG_RUNTIME_DIR", ""), "hypr").glob("*/hyprland.lock")
    folder = next((lock.parent for lock in locks if lock.read_text().split()[:1] == [str(display.pid)]), None)
    if folder is None:
        raise FileNotFoundError("Hyprland has no sockets in the runtime folder")
    ipc = _Ipc(folder)
    layout, bindings = _Layout(ipc), Bindings(ipc)
    events, writer = await asyncio.open_unix_connection(folder / ".socket2.sock")

    async def hear() -> None:
        async for line in events:
            for key in _KEYS:
                if line == f"custom>>halohand {key}\n".encode():
                    bindings.pressed(key)
            if line.startswith(b"configreloaded>>"):
                bindings.dropped()
            if line.startswith(b"workspace>>"):
                layout.changed()
            layout.announce()
        writer.close()

    layout.hearing = asyncio.create_task(hear())
    backend = assemble("Hyprland", display, layout, bindings, layout.put_pointer)
    await display.roundtrip()
    await layout.catch_up()
    return backend
