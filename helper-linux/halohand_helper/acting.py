"""Runs an action's steps behind its gates, and keeps count of how much has reached the app."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from .client import Request
from .clock import now_ms
from .control.charge import Charge
from .control.fence import ANYWHERE
from .failure import Delivery, Failure
from .last_look import LastLook
from .overlay.marks import Marks
from .parts import Accessibility, Data, Hand, Window, Windows
from .scope import Scopes, require_running
from .settling import Changes, Settling

_BY_ACCESSIBILITY = ("action", "focus", "setText", "insertText", "selectText", "setNumber", "select", "reveal")
# These only lead up to the steps after them. If those send nothing, the action has not happened and can be retried.
_PREPARING = ("attend", "focus", "reveal")
# While anyone listens, a GTK 3 app reports each key on the bus and waits for the answer, which doubles its work.
_MOST_KEYS_HEARD = 100


class _Action:
    def __init__(self, request: Request, scopes: Scopes, charge: Charge, accessibility: Accessibility) -> None:
        self._request = request
        self._scopes = scopes
        self._charge = charge
        self.window = scopes.window(request.args)
        self.foreground: bool = request.args["foreground"]
        self.known_dialogs = frozenset(request.args.get("knownDialogs", ()))
        self.last_look = LastLook(
            request.args.get("premises", []), lambda each: accessibility.confirm(self.window, each)
        )
        # A drag also lands in the window where it ends.
        ends = (scopes.reachable(step["toWindow"]) for step in request.args["steps"] if step["do"] == "drag")
        self.pids = {self.window.pid, *(window.pid for window in ends)}
        self.fenced_by = {ANYWHERE} if request.args.get("anyInput") else self.pids

    def check(self) -> None:
        agent = self._charge.take(self._request)
        for pid in self.fenced_by:
            if self._charge.fence.verdict(pid, agent.rules["fenceMs"])[0] == "fenced":
                raise Failure("user_active", f"the person is using the {'computer' if pid == ANYWHERE else 'app'}")
        for pid in self.pids:
            require_running(pid)
        self.window = self._scopes.window(self._request.args)

    def sending(self) -> None:
        self.check()
        if not self.last_look.preparing:
            self._request.delivery = "maybe"


class Actor:
    def __init__(
        self,
        scopes: Scopes,
        charge: Charge,
        windows: Windows,
        hand: Hand,
        accessibility: Accessibility,
        marks: Marks,
        ping_window_manager: Callable[[], Awaitable[None]],
    ) -> None:
        self._scopes = scopes
        self._charge = charge
        self._windows = windows
        self._hand = hand
        self._accessibility = accessibility
        self._marks = marks
        self._ping_window_manager = ping_window_manager

    async def control(self, request: Request) -> bool:
        """Whether the person was using the app."""
        # A window that is gone or is our own takes no control.
        window = self._scopes.window(request.args["in"]) if "in" in request.args else None
        agent = self._charge.take(request)
        if window:
            self._marks.halo(window.id)
        pid = ANYWHERE if request.args.get("anyInput") else window.pid if window else None
        if pid is None:
            return False
        until = now_ms() + request.args["waitMs"]
        fenced = False
        while True:
            verdict, wait_ms = self._charge.fence.verdict(pid, agent.rules["fenceMs"])
            if verdict == "open":
                return fenced
            fenced |= verdict == "fenced"
            if now_ms() >= until:
                return True
            await asyncio.sleep(min(wait_ms, until - now_ms()) / 1000)
            self._charge.take(request)

    async def act(self, request: Request) -> None:
        args = request.args
        action = _Action(request, self._scopes, self._charge, self._accessibility)
        agent = self._charge.take(request)
        self._marks.halo(action.window.id)
        for pid in action.fenced_by:
            verdict, wait_ms = self._charge.fence.verdict(pid, agent.rules["fenceMs"])
            if verdict == "unsure":
                await asyncio.sleep(wait_ms / 1000)
        async with self._charge.turn, contextlib.AsyncExitStack() as stack:
            action.check()
            pid = action.window.pid
            changes = Changes(self._windows, self._accessibility, pid)
            unheard = sum(len(step["text"]) for step in args["steps"] if step["do"] == "type") > _MOST_KEYS_HEARD
            if unheard:
                self._accessibility.hush()
            else:
                await stack.enter_async_context(changes)
            settling = Settling(changes, pid, self._accessibility.ping, self._ping_window_manager)
            await settling.prepare()
            if "clipboard" in args:
                await stack.enter_async_context(self._hand.own_clipboard(request.client, args["clipboard"], action))
            if "point" in args:
                self._marks.point(agent.label, args["point"]["x"], args["point"]["y"])
            await self._run(request, action)
            if unheard:
                await stack.enter_async_context(changes)
                changes.note()
            if any(step["do"] == "wheel" or step.get("key") in ("PageUp", "PageDown") for step in args["steps"]):
                await self._accessibility.catch_up_on_scrolling(pid)
            await settling.wait(args["settle"])
            if request.ended:
                raise request.ended
            # The app may have been stopped with our events still in its queue.
            request.delivery = "maybe"
            require_running(pid)
            request.delivery = "performed"

    async def _run(self, request: Request, action: _Action) -> None:
        steps = request.args["steps"]
        for index, step in enumerate(steps):
            last = index == len(steps) - 1
            preparing = step["do"] in _PREPARING and not last
            action.last_look.begin_step(preparing)
            before = request.delivery
            try:
                await self._perform(action, step)
            except Failure as failure:
                request.delivery = _delivery(before, failure.delivery or request.delivery, preparing, last)
                if failure.code == "user_active" and self._hand.stop_lag_s:
                    # A stop ends this wait, and is then what the agent hears of.
                    await asyncio.sleep(self._hand.stop_lag_s)
                raise
        request.delivery = "performed"

    async def _perform(self, action: _Action, step: Data) -> None:
        action.check()
        if step["do"] not in ("window", "attend"):
            await self._require_free(action.window)
        if step["do"] == "drag":
            await self._require_free(self._scopes.reachable(step["toWindow"]))
        if step["do"] in _BY_ACCESSIBILITY:
            await self._accessibility.perform(action, step)
        elif step["do"] == "window":
            await self._windows.manage(action, step)
        else:
            await self._hand.perform(action, step)

    async def _require_free(self, window: Window) -> None:
        if window.modality_unknown and await self._accessibility.is_behind_dialog(window):
            cause = "another window of the app is a modal dialog, which list_windows shows"
            raise Failure("element_not_clickable", cause, "none")


def _delivery(before: Delivery, step: Delivery, preparing: bool, last: bool) -> Delivery:
    """Of the whole action, from that of the earlier steps and that of the step that failed."""
    if preparing or step == "none":
        return before
    return step if last else "maybe"
