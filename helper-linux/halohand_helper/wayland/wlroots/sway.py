"""Sway, through its IPC."""

import asyncio
import json
import os
import struct
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from ...failure import Failure
from ...parts import Rect
from ..backend import Backend, Monitor, Point, Surface
from ..layer_canvas import LayerCanvas
from ..wire import Display, Gone
from .assembly import assemble
from .polled import PolledLayout
from .probe import Probe
from .sway_tree import read_tree
from .unmanaged import Unmanaged, beneath
from .watcher import Bindings, Bound

_HEAD = struct.Struct("=6sII")
_COMMAND, _SUBSCRIBE, _TREE = 0, 2, 4
_EVENT = 1 << 31
# `--inhibited` keeps them apart from the person's own bindings of those keys, and heard over a virtual machine.
# The full stop is bound by its place too, as a French keyboard has it on a second level.
_KEYS: dict[Bound, tuple[tuple[str, str], ...]] = {
    "escape": (("sym", "Escape"),),
    "stop_key": (("sym", "Ctrl+Mod1+Shift+period"), ("code", "Ctrl+Mod1+Shift+60")),
}


class _Ipc:
    def __init__(self, path: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._path = path
        self._writer = writer
        self._replies: deque[asyncio.Future[Any]] = deque()
        self._reading = asyncio.create_task(self._read(reader))
        self.announced: Callable[[Any], None] = lambda _: None

    async def ask(self, kind: int, text: str = "") -> Any:
        if self._reading.done():
            raise Gone()
        self._replies.append(reply := asyncio.get_running_loop().create_future())
        self._writer.write(_HEAD.pack(b"i3-ipc", len(text), kind) + text.encode())
        return await reply

    async def run(self, command: str) -> None:
        for outcome in await self.ask(_COMMAND, command):
            if not outcome["success"]:
                raise Failure("unsupported_capability", f"Sway refused: {outcome.get('error')}")

    async def bind(self, key: Bound, on: bool) -> None:
        for kind, keys in _KEYS[key]:
            binding = f"bind{kind} --no-warn --no-repeat --inhibited {keys} nop halohand {key}"
            await self.run(f"mode default {binding}" if on else _unbinding(kind, keys))

    def undoing(self) -> Sequence[str]:
        # Sway skips what follows a command that fails.
        commands = [_unbinding(*each) for bindings in _KEYS.values() for each in bindings]
        return ["/bin/sh", "-c", 'for each; do swaymsg -s "$0" -- "$each"; done', self._path, *commands]

    async def _read(self, reader: asyncio.StreamReader) -> None:
        try:
            while True:
                _, size, kind = _HEAD.unpack(await reader.readexactly(_HEAD.size))
                message = json.loads((await reader.readexactly(size)).decode(errors="replace"))
                if kind & _EVENT:
                    self.announced(message)
                elif not (reply := self._replies.popleft()).done():
                    reply.set_result(message)
        except (asyncio.IncompleteReadError, ConnectionError):
            for reply in self._replies:
                if not reply.done():
                    reply.set_exception(Gone())


def _unbinding(kind: str, keys: str) -> str:
    return f"mode default unbind{kind} --inhibited {keys}"


class _Layout(PolledLayout):
    def __init__(self, ipc: _Ipc, unmanaged: Unmanaged) -> None:
        super().__init__()
        self._ipc = ipc
        self._unmanaged = unmanaged
        self.probe: Probe | None = None

    async def ask(self) -> tuple[Sequence[Surface], Sequence[Monitor]]:
        strays = await self._unmanaged.windows()
        surfaces, monitors = read_tree(await self._ipc.ask(_TREE))
        return beneath(strays, surfaces, monitors), monitors

    async def arrange(self, surface: Surface, action: str, bounds: Rect) -> None:
        if action == "maximize":
            raise Failure("unsupported_capability", "Sway has no maximized windows", "none")
        frame, before = surface.frame, surface.bounds
        size = f"{bounds.width + frame.width - before.width} px {bounds.height + frame.height - before.height} px"
        place = f"{bounds.x + frame.x - before.x} px {bounds.y + frame.y - before.y} px"
        command = {
            "focus": "focus",
            "close": "kill",
            "minimize": "move scratchpad",
            "restore": "focus" if surface.state == "minimized" else "fullscreen disable",
        }.get(action, f"floating enable, resize set {size}, move absolute position {place}")
        await self._ipc.run(f"[con_id={surface.id}] {command}")

    async def pointer(self) -> Point | None:
        return await self.probe.pointer(self.monitors()) if self.probe else None

    async def put_pointer(self, x: int, y: int) -> None:
        await self._ipc.run(f"seat - cursor set {x} {y}")


async def start(display: Display) -> Backend:
    usual = f"{os.environ.get('XDG_RUNTIME_DIR')}/sway-ipc.{os.getuid()}.{display.pid}.sock"
    path = usual if os.path.exists(usual) else os.environ.get("SWAYSOCK", usual)
    ipc = _Ipc(path, *await asyncio.open_unix_connection(path))
    layout, bindings = _Layout(ipc, Unmanaged(display.pid)), Bindings(ipc)

    def announced(event: Any) -> None:
        if "binding" in event:
            for key in _KEYS:
                if event["binding"]["command"] == f"nop halohand {key}":
                    bindings.pressed(key)
        elif event.get("change") == "reload":
            bindings.dropped()
        layout.announce()

    ipc.announced = announced
    await ipc.ask(_SUBSCRIBE, '["window", "workspace", "binding"]')
    backend = assemble("Sway", display, layout, bindings, layout.put_pointer)
    if isinstance(backend.canvas, LayerCanvas):
        layout.probe = Probe(backend.canvas.shell)
        backend.capabilities["capture"] += ", but a notification over it shows"
    await display.roundtrip()
    await layout.catch_up()
    return backend
