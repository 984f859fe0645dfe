"""The input primitives. Each goes to the window that has the focus, so that is checked before each event."""

import asyncio
import itertools
import os
import shutil
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack

from ..dialogs import require_no_dialog
from ..drag_path import drag_path
from ..failure import Failure
from ..input_method import is_composing
from ..keysyms import keysym_of
from ..parts import Action, Data
from ..processes import working_threads
from ..rectangles import contains
from ..toolkit import Toolkit, toolkit_by_files
from .arrange import Arrangement
from .backend import Input, Point, Selection
from .clipboard import Lender, text_content
from .pointer import Pointer
from .windows import WaylandWindows

_BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112}
_MOST_NOTCHES = 1000
# No more events than this wait in the app's queue. A stop cannot reach them, and a full queue ends the app.
_BURST = 16
_AT_WORK_S = 0.1
_BETWEEN_CLICKS_S = 0.003
_DRAG_STEP_S = 0.015
# Long enough for a tooltip to open and be read.
_HOVER_S = 3.0
# Without the flag, asking would start it.
_FCITX = ("fcitx5-remote", "--check")


async def reach(windows: WaylandWindows, action: Action) -> None:
    await windows.layout.catch_up()
    surface = windows.require(action.window.id)
    if surface.focused and surface.shown:
        return
    if action.foreground:
        await Arrangement(windows, action).focus()
    elif surface.elsewhere:
        raise Failure("window_on_other_space", "the window is on another workspace", "none")
    else:
        raise Failure("window_not_focused", "on Wayland, input reaches only the window that has the focus", "none")


async def _while(at_work: Callable[[], object]) -> None:
    deadline = asyncio.get_running_loop().time() + _AT_WORK_S
    while at_work() and asyncio.get_running_loop().time() < deadline:
        await asyncio.sleep(0.001)


class Steps:
    """Those of one action."""

    def __init__(
        self,
        windows: WaylandWindows,
        devices: Input,
        pointer: Pointer,
        lender: Callable[[], Lender],
        ping: Callable[[int], Awaitable[None]],
        action: Action,
    ) -> None:
        self._windows = windows
        self._devices = devices
        self._pointer = pointer
        self._lender = lender
        self._ping = ping
        self._action = action
        self._window = action.window.id
        self._toolkit = toolkit_by_files(action.window.pid, action.window.start) or Toolkit()
        self._typed = 0

    async def perform(self, step: Data, first: bool) -> None:
        # Once an action has begun, a window that has lost the focus does not get it back.
        if first:
            await reach(self._windows, self._action)
            await self._taken()
        await self._run(step)
        await self._taken()

    async def _run(self, step: Data) -> None:
        kind = step["do"]
        if kind == "attend":
            await self._sending()
        elif kind == "key":
            await self._key(step["key"], step["modifiers"])
        elif kind == "type":
            await self._type(step["text"].replace("\r\n", "\n"))
        elif kind == "paste":
            await self._paste(step["text"], step["key"], step["modifiers"])
        else:
            await self._pointer.borrow()
            try:
                await self._point(step)
            finally:
                if kind == "move":
                    self._pointer.go_home_after(_HOVER_S)
                else:
                    await asyncio.shield(self._pointer.go_home())

    async def _point(self, step: Data) -> None:
        at = await self._aim(step.get("at") or step.get("from") or step["to"])
        if step["do"] == "click":
            await self._click(at, step["button"], step["count"], step["modifiers"])
        elif step["do"] == "wheel":
            async with self._devices.holding(step.get("modifiers", ())):
                await self._wheel(at, step["dx"], step["dy"])
        elif step["do"] == "drag":
            async with self._devices.holding(()):
                await self._drag(at, step["to"], step["toWindow"])
        await self._taken()

    async def _sending(self, at: Point | None = None) -> None:
        await self._action.last_look.take()
        await self._windows.layout.catch_up()
        surface = self._windows.require(self._window)
        if not surface.focused:
            raise Failure("window_not_focused", "another window took the focus")
        if not at:
            dialogs, owners = self._windows.modal_dialogs(surface), self._windows.owners(surface)
            require_no_dialog(self._action, self._toolkit, dialogs, owners, surface.modal)
        if at and not self._is_at(self._window, at):
            raise Failure("window_not_focused", "another window covers the point")
        self._action.sending()

    async def _taken(self) -> None:
        """No compositor tells when an app has read its events, but its main loop and its threads do."""
        pid = self._action.window.pid
        if self._toolkit.reads_ahead:
            await self._windows.layout.catch_up()
            await _while(lambda: working_threads(pid))
        try:
            await self._ping(pid)
        except Failure as failure:
            # The last event may have closed it.
            if failure.code != "window_not_found":
                raise
        await _while(lambda: f"/proc/{pid}/task/{pid}" in working_threads(pid))

    async def _key(self, key: str, modifiers: Sequence[str]) -> None:
        if key == "F4" and list(modifiers) == ["alt"]:
            await Arrangement(self._windows, self._action).perform("close", {})
        elif not await self._lacks(key, modifiers):
            async with AsyncExitStack() as stack:
                if key == "Insert" and list(modifiers) == ["shift"]:
                    await self._hide_primary(stack)
                await self._strike(keysym_of(key), modifiers)
                if key == "Insert":
                    await self._taken()
        elif len(key) == 1 and not modifiers:
            await self._type(key)
        else:
            raise Failure("unsupported_capability", "the keyboard's layout has no such key", "none")

    async def _lacks(self, key: str, modifiers: Sequence[str]) -> bool:
        return bool(await self._devices.learn([keysym_of(key)], shortcut=bool(set(modifiers) - {"shift"})))

    async def _strike(self, keysym: int, modifiers: Sequence[str]) -> None:
        await self._sending()
        await self._devices.strike(keysym, modifiers)

    async def _type(self, text: str) -> None:
        lacking = await self._devices.learn([keysym_of(character) for character in text])
        composing = await is_composing(os.environ["WAYLAND_DISPLAY"], _FCITX if shutil.which(_FCITX[0]) else None)

        def unfit(character: str) -> bool:
            """What the app would not take from a key is pasted."""
            narrow = self._toolkit.narrow_keys and ord(character) > 0xFFFF
            return character not in "\n\t" and (composing or narrow or keysym_of(character) in lacking)

        if any(map(unfit, text)) and (not self._toolkit.pastes or self._is_terminal()):
            cause = "an input method would change the text" if composing else "the layout lacks some of the characters"
            raise Failure("unsupported_capability", cause, "none")
        try:
            for breaks, characters in itertools.groupby(text, lambda character: character in "\n\t"):
                run = "".join(characters)
                # One paste serves the rest of a line.
                fit = len(run) if breaks else next((at for at, each in enumerate(run) if unfit(each)), len(run))
                if breaks and self._typed:
                    await self._taken()
                for character in run[:fit]:
                    await self._strike(keysym_of(character), ())
                    self._typed += 1
                    # Enter can close the window, and the gates must see that before the next key.
                    if breaks or self._typed % _BURST == 0:
                        await self._taken()
                if run[fit:]:
                    await self._paste(run[fit:], "v", ["ctrl"])
                    self._typed += len(run) - fit
        except Failure as failure:
            failure.message += f", after {self._typed} of {len(text)} characters were sent"
            raise

    async def _paste(self, text: str, key: str, modifiers: Sequence[str]) -> None:
        lender = self._lender()
        selections: list[Selection] = ["clipboard", "primary"] if key == "Insert" else ["clipboard"]
        if await self._lacks(key, modifiers):
            raise Failure("unsupported_capability", "the keyboard's layout has no key to paste with")
        async with AsyncExitStack() as stack:
            loans = [await stack.enter_async_context(lender.lending(each, text_content(text))) for each in selections]
            # Some apps enable their Paste only once they have seen what the clipboard holds.
            await self._taken()
            before = sum(loan.fetches for loan in loans)
            await self._sending()
            for loan in loans:
                loan.pasting = self._action.window.pid
            await self._devices.strike(keysym_of(key), modifiers)
            await lender.require_fetched(loans, before, self._action.window.pid, prefetches=self._toolkit.prefetches)
            await self._taken()

    def _is_terminal(self) -> bool:
        process = next(one for one in self._windows.listing()["processes"] if one["pid"] == self._action.window.pid)
        return "TerminalEmulator" in process["categories"]

    async def _hide_primary(self, stack: AsyncExitStack) -> None:
        """What the person has selected is not the agent's to paste."""
        loan = await stack.enter_async_context(self._lender().lending("primary", {}))
        await self._taken()
        loan.pasting = self._action.window.pid

    def _is_at(self, window: int, at: Point) -> bool:
        if not any(contains(monitor.area, *at) for monitor in self._windows.layout.monitors()):
            raise Failure("element_not_clickable", "the point is on no monitor")
        top, surface = self._windows.at(*at), self._windows.require(window)
        listed = (surface, *self._windows.popups(surface))
        return top is not None and top.id == window and any(contains(each.bounds, *at) for each in listed)

    async def _aim(self, point: Data) -> Point:
        """A point that cannot be reached is refused before anything counts as sent."""
        await self._windows.layout.catch_up()
        at = self._on_screen(self._window, point)
        if self._action.foreground and not self._is_at(self._window, at):
            await Arrangement(self._windows, self._action).focus()
        await self._sending(at)
        # A pointer that enters a window makes no motion there, and GTK 3 finds the widget under it only by one.
        await self._pointer.move(at[0] + (1 if point["x"] <= 0 else -1), at[1])
        await self._pointer.move(*at)
        return at

    def _on_screen(self, window: int, point: Data) -> Point:
        bounds = self._windows.require(window).bounds
        return bounds.x + point["x"], bounds.y + point["y"]

    async def _click(self, at: Point, button: str, count: int, modifiers: Sequence[str]) -> None:
        async with AsyncExitStack() as stack:
            if button == "middle":
                await self._hide_primary(stack)
            await stack.enter_async_context(self._devices.holding(modifiers))
            for index in range(count):
                await asyncio.sleep(_BETWEEN_CLICKS_S if index else 0)
                await self._sending(at)
                try:
                    await self._devices.button(_BUTTONS[button], True)
                finally:
                    await asyncio.shield(self._devices.button(_BUTTONS[button], False))
            if button == "middle":
                await self._taken()

    async def _wheel(self, at: Point, dx: int, dy: int) -> None:
        _, _, width, height = self._action.window.bounds
        for pixels, length, across in ((dy, height, False), (dx, width, True)):
            notch = 1 if pixels > 0 else -1
            for done in range(1, min(self._toolkit.notches(pixels, length), _MOST_NOTCHES) + 1):
                await self._sending(at)
                await self._devices.wheel(*((notch, 0) if across else (0, notch)))
                if done % _BURST == 0:
                    await self._taken()

    async def _drag(self, start: Point, end: Data, to_window: int) -> None:
        """One that is cut short goes back first, so that nothing is dropped on the way."""
        to = self._on_screen(to_window, end)

        def require_open() -> None:
            if not self._is_at(to_window, to):
                raise Failure("window_not_focused", "another window covers the point where the drag ends")

        require_open()
        await self._sending(start)
        try:
            await self._devices.button(_BUTTONS["left"], True)
            for point in drag_path(start, to):
                await asyncio.sleep(_DRAG_STEP_S)
                await self._taken()
                # While a drag lasts, a compositor may give no window the focus.
                self._action.sending()
                await self._pointer.move(*point)
            await asyncio.sleep(_DRAG_STEP_S)
            await self._taken()
            await self._windows.layout.catch_up()
            require_open()
            self._action.sending()
        except BaseException:
            await asyncio.shield(self._pointer.move(*start))
            raise
        finally:
            await asyncio.shield(self._devices.button(_BUTTONS["left"], False))
