"""Each operation of the protocol, as the method of that name."""

import asyncio
import os

from .acting import Actor
from .client import Request
from .clock import now_ms
from .control.charge import Charge
from .desktop import Desktop
from .overlay.marks import Marks
from .parts import Data, Window
from .scope import Scopes, require_running
from .service import Service
from .settling import Changes

# These have to answer also when the compositor does not, and a stop must not wait for it.
_WITHOUT_WINDOWS = ("hello", "stop", "retire", "join", "status", "permit", "relay", "release", "interrupt", "ask")


class Operations:
    def __init__(
        self,
        version: str,
        service: Service,
        scopes: Scopes,
        charge: Charge,
        actor: Actor,
        desktop: Desktop,
        marks: Marks,
    ) -> None:
        self._version = version
        self._service = service
        self._scopes = scopes
        self._charge = charge
        self._actor = actor
        self._desktop = desktop
        self._windows = desktop.windows
        self._accessibility = desktop.accessibility
        self._cards = desktop.cards
        self._marks = marks

    async def perform(self, request: Request) -> Data:
        if self._desktop.refresh and request.op not in _WITHOUT_WINDOWS:
            await self._desktop.refresh()
        result: Data = await getattr(self, request.op)(request)
        return result

    async def hello(self, _: Request) -> Data:
        return {"version": self._version, "pid": os.getpid(), "capabilities": self._desktop.capabilities}

    async def stop(self, _: Request) -> Data:
        return {"agents": self._charge.interrupt("command")}

    async def retire(self, request: Request) -> Data:
        alone = self._service.clients == {request.client}
        if alone:
            # After the reply, which is this task's first callback.
            request.task.add_done_callback(lambda _: self._service.leave())
        return {"retiring": alone}

    async def join(self, request: Request) -> Data:
        self._accessibility.hung_ms = request.args["rules"]["hungMs"]
        return self._charge.join(request.client, request.args["label"], request.args["rules"])

    async def status(self, request: Request) -> Data:
        missing = await self._desktop.consent.missing() if self._desktop.consent else []
        holder = self._charge.holder
        return ({"missing": missing} if missing else {}) | (
            {"controller": holder.label, "mine": holder.client is request.client} if holder else {"mine": False}
        )

    async def permit(self, _: Request) -> Data:
        if self._desktop.consent:
            await self._desktop.consent.permit()
        return {}

    async def relay(self, request: Request) -> Data:
        self._service.relay.send(request.client, request.args["message"], request.args.get("to"))
        return {}

    async def control(self, request: Request) -> Data:
        return {"fenced": await self._actor.control(request)}

    async def release(self, request: Request) -> Data:
        return {"epoch": self._charge.release(request.client)}

    async def interrupt(self, _: Request) -> Data:
        return {"agents": self._charge.interrupt("pause")}

    async def ask(self, request: Request) -> Data:
        arm_ms = self._charge.agent(request.client).rules["cardArmMs"]
        with self._charge.asking():
            return {"button": await self._cards.ask(request.args, arm_ms)}

    async def windows(self, _: Request) -> Data:
        self._charge.catch_up()
        listing = self._windows.listing()
        fence = self._charge.fence
        fence.keep({process["pid"] for process in listing["processes"]})

        def marked(process: Data) -> Data:
            touched = fence.touched_at(process["pid"])
            own = {"own": True} if self._scopes.own(process["pid"]) else {}
            return process | own | ({} if touched is None else {"touchedAt": touched})

        return {
            "windows": listing["windows"],
            "processes": [marked(process) for process in listing["processes"]],
            "ancestors": [agent.ancestors for agent in self._charge.agents],
            "now": now_ms(),
        }

    async def screen(self, _: Request) -> Data:
        return await self._windows.screen()

    async def installed(self, _: Request) -> Data:
        from .programs.entries import installed

        return {"apps": await asyncio.to_thread(installed)}

    async def launch(self, request: Request) -> Data:
        from .programs.launch import launch, require_started

        self._charge.take(request)
        child = await launch(request.args)
        if request.args["background"]:
            self._windows.keep_focus_from(child.pid)
        await require_started(child)
        return {}

    async def read(self, request: Request) -> Data:
        window = self._readable(request)
        result = await self._accessibility.read(window, request.args)
        if request.args["glance"]:
            self._marks.glance(window.id)
        return result

    async def inspect(self, request: Request) -> Data:
        return await self._accessibility.inspect(self._readable(request), request.args)

    async def text(self, request: Request) -> Data:
        return await self._accessibility.text(self._readable(request), request.args)

    async def rows(self, request: Request) -> Data:
        return await self._accessibility.rows(self._readable(request), request.args)

    async def cell(self, request: Request) -> Data:
        return await self._accessibility.cell(self._readable(request), request.args)

    async def capture(self, request: Request) -> Data:
        window = self._scopes.window(request.args)
        result = await self._windows.capture(window, request.args)
        self._marks.glance(window.id)
        return result

    async def act(self, request: Request) -> Data:
        await self._actor.act(request)
        return {}

    async def change(self, request: Request) -> Data:
        async with Changes(self._windows, self._accessibility, request.args.get("pid")) as changes:
            await changes.next(request.args["waitMs"])
        return {}

    def _readable(self, request: Request) -> Window:
        window = self._scopes.window(request.args)
        require_running(window.pid)
        return window
