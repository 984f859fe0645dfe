"""The helper's end of script.js."""

import asyncio
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...failure import Failure
from ...parts import Data
from ...processes import ancestors
from .bus import DAEMON, Bus, Remote, Reply

KWIN = "org.kde.KWin"
_SCRIPTING = Remote(KWIN, "/Scripting", "org.kde.kwin.Scripting")
_NAME = "org.halohand.Helper"
_TEXT = '<arg type="s"/>'
_METHODS = f"""<node><interface name="{_NAME}">
  <method name="Next">{_TEXT}{_TEXT}<arg type="s" direction="out"/></method>
  <method name="Changed">{_TEXT}</method>
  <method name="Moved">{_TEXT}</method>
</interface></node>"""
_PATIENCE_S = 10
# Qt gives a call up after 25 s, and the script is not told.
_KEEP_ALIVE_S = 5
_DO_NOT_QUEUE, _PRIMARY_OWNER = 4, 1

_Order = tuple[list[object], asyncio.Future[Any]]


class Script:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._waiting: Reply | None = None
        self._queued: list[_Order] = []
        self._sent: list[_Order] = []
        self._keep_alive: asyncio.TimerHandle | None = None
        self.pointer = (0, 0)
        self.on_state: Callable[[Data], None] = lambda _: None
        # With how many times the pointer has moved, and where it is.
        self.on_moves: Callable[[int, int, int], None] = lambda *_: None

    async def load(self, compositor: int) -> None:
        (owner,) = await self._bus.call(DAEMON, "GetNameOwner", "s", KWIN)
        (pid,) = await self._bus.call(DAEMON, "GetConnectionUnixProcessID", "s", owner)
        if compositor not in (pid, *ancestors(pid)[:1]):
            raise Failure("computer_use_unavailable", "the KWin on the session bus is not that of WAYLAND_DISPLAY")
        (about,) = await self._bus.call(Remote(KWIN, "/KWin", KWIN), "supportInformation")
        if "KWin version: 5." in about:
            raise Failure("computer_use_unavailable", "on Wayland, halohand needs Plasma 6. Log in to Plasma (X11)")
        if await self._bus.call(DAEMON, "RequestName", "su", _NAME, _DO_NOT_QUEUE) != (_PRIMARY_OWNER,):
            raise Failure("computer_use_unavailable", "another helper is using this KWin")
        # A killed helper's script may not have noticed yet.
        await self.unload()
        while await self._bus.call(_SCRIPTING, "isScriptLoaded", "s", "halohand") == (True,):
            await asyncio.sleep(0.005)
        self._bus.serve(_METHODS, owner, self._called)
        await self._bus.call(_SCRIPTING, "loadScript", "ss", str(Path(__file__).with_suffix(".js")), "halohand")
        # Not the script's own `run`: KWin can give a new script the object path of one that still runs.
        await self._bus.call(_SCRIPTING, "start")
        await self.ask("look")

    async def unload(self) -> None:
        await self._bus.call(_SCRIPTING, "unloadScript", "s", "halohand")

    def tell(self, *order: object) -> asyncio.Future[Any]:
        done: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._queued.append((list(order), done))
        self._send()
        return done

    async def ask(self, *order: object) -> Any:
        """When it returns, all that happened until the order was carried out has been told."""
        try:
            return await asyncio.wait_for(self.tell(*order), _PATIENCE_S)
        except asyncio.TimeoutError:
            raise Failure("action_timeout", "KWin does not answer") from None

    def _send(self) -> None:
        if self._waiting:
            reply, self._waiting = self._waiting, None
            # An order whose caller has been stopped must not run.
            self._sent, self._queued = [order for order in self._queued if not order[1].done()], []
            reply(json.dumps([words for words, _ in self._sent]))

    def _called(self, method: str, texts: tuple[str, ...], reply: Reply) -> None:
        if method == "Next":
            self._next(texts[0], json.loads(texts[1]), reply)
            return
        reply()
        if method == "Changed":
            self.on_state(json.loads(texts[0]))
        else:
            count, x, y = json.loads(texts[0])
            self.pointer = (x, y)
            self.on_moves(count, x, y)

    def _next(self, state: str, answer: Data, reply: Reply) -> None:
        sent, self._sent, self._waiting = self._sent, [], reply
        self.pointer = tuple(answer["pointer"])
        for index, (_, done) in enumerate(sent):
            if done.done():
                continue
            if index < len(answer["results"]):
                done.set_result(answer["results"][index])
            else:
                done.set_exception(Failure("unsupported_capability", "this version of KWin refused the request"))
        if self._keep_alive:
            self._keep_alive.cancel()
        self._keep_alive = asyncio.get_running_loop().call_later(_KEEP_ALIVE_S, self._send)
        if self._queued:
            self._send()
        if state:
            self.on_state(json.loads(state))
