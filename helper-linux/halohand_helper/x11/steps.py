"""The input primitives."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext

from Xlib import XK, X

from ..dialogs import require_no_dialog
from ..failure import Failure
from ..keysyms import keysym_of
from ..parts import Action, Data, Window
from ..rectangles import contains, way_into
from .arrange import Arrangement
from .clipboard import Clipboard
from .connection import Connection
from .input_method import is_composing
from .keyboard import mask_of
from .pointer import Point
from .presence import Presence
from .receipt import require_handled, require_received
from .toolkit import toolkit_of
from .windows import X11Windows

_BUTTONS = {"left": X.Button1, "middle": X.Button2, "right": X.Button3}
_WHEEL_UP, _WHEEL_LEFT = 4, 6
_MOST_NOTCHES = 1000
_EDGE_PIXELS = 64
# No more strokes than this wait in the app's queue, where a stop could not reach them.
_BURST = 50
# Chromium takes two presses with one timestamp for the same press.
_BETWEEN_CLICKS_S = 0.003
_LATE_MENU_S = 0.15
# After a drop that nothing took, GTK slides the dragged picture back for half a second, and that takes the pointer.
_SLIDING_BACK_S = 1.5


class Steps:
    """Those of one action."""

    def __init__(
        self,
        connection: Connection,
        windows: X11Windows,
        presence: Presence,
        clipboard: Callable[[], Clipboard],
        action: Action,
    ) -> None:
        self._connection = connection
        self._windows = windows
        self._presence = presence
        self._clipboard = clipboard
        self._action = action
        self._window = action.window.id
        self._toolkit = toolkit_of(windows, self._window)
        self._shared = presence.shares_devices()
        self._sent_keys = self._toolkit.takes_sent_keys if self._shared else self._toolkit.needs_sent_keys
        self._needs_focus = action.foreground
        self._typed = 0

    async def perform(self, step: Data) -> None:
        await self._reach()
        self._presence.keyboard.forget_shortcuts()
        try:
            await self._run(step)
            await self._taken()
            if step["do"] == "click" and self._toolkit.opens_menus_late and self._presence.leaves_after_step():
                await asyncio.sleep(_LATE_MENU_S)
        finally:
            if step["do"] != "move":
                self._presence.end_step(self._window)

    async def _run(self, step: Data) -> None:
        kind = step["do"]
        if kind in ("move", "click", "wheel", "drag"):
            await self._connection.until(lambda: not self._windows.shows_drag(self._window), _SLIDING_BACK_S)
        if kind == "attend":
            await self._attend()
        elif kind == "move":
            await self._click(step["to"], None, 1, 0)
        elif kind == "click":
            async with self._hiding_primary(step["button"] == "middle"):
                await self._click(step["at"], _BUTTONS[step["button"]], step["count"], mask_of(step["modifiers"]))
        elif kind == "wheel":
            await self._wheel(step["at"], step["dx"], step["dy"], mask_of(step.get("modifiers", [])))
        elif kind == "drag":
            await self._drag(step["from"], step["to"], step["toWindow"])
        elif kind == "key":
            await self._key(step["key"], step["modifiers"])
        elif kind == "type":
            await self._type(step["text"].replace("\r\n", "\n"))
        else:
            await self._paste(step["text"], step["key"], step["modifiers"])

    async def _reach(self) -> None:
        hints = self._windows.hints
        if self._action.foreground:
            if self._windows.focused_window() != self._window or not hints.shown(self._window):
                await Arrangement(self._connection, self._windows, self._action).focus()
        elif hints.elsewhere(self._window):
            raise Failure("window_on_other_space", "the window is on another workspace", "none")
        elif not hints.shown(self._window):
            raise Failure("window_not_focused", "the window is minimized", "none")

    def _sending(self) -> None:
        if self._needs_focus and self._windows.focused_window() != self._window:
            raise Failure("window_not_focused", "another window took the focus")
        self._action.sending()
        if not self._action.window.shown:
            raise Failure("window_not_focused", "the window is no longer on the screen")

    async def _taken(self) -> None:
        await require_received(self._connection, self._windows, self._window)

    async def _attend(self) -> None:
        on_frame = self._windows.hints.window_manager().follows_every_keyboard
        doubts = self._toolkit.doubts_sent_focus if self._shared else on_frame and self._toolkit.doubts_frame_focus
        if doubts and self._windows.focused_window() != self._window:
            raise Failure(
                "window_not_focused", "on this desktop, this app tells its focused field only in front", "none"
            )
        async with self._presence.at(self._window, sent=self._sent_keys):
            self._sending()

    async def _key(self, key: str, modifiers: Sequence[str]) -> None:
        if key == "F4" and list(modifiers) == ["alt"]:
            # The window manager would close the person's window.
            await Arrangement(self._connection, self._windows, self._action).perform("close", {})
            return
        async with self._hiding_primary(self._pastes_primary(key, modifiers)):
            await self._strokes([keysym_of(key)], mask_of(modifiers))

    async def _type(self, text: str) -> None:
        keysyms = [keysym_of(character) for character in text]
        # What the app would not take from a key is pasted.
        unfit = "[\U00010000-\U0010ffff][^\n\t]*" if self._toolkit.narrow_keys else None
        if await is_composing(self._connection):
            unfit = "[^\n\t]+"
            if not self._toolkit.pastes or self._is_terminal():
                raise Failure("unsupported_capability", "an input method is active, and would change the text", "none")
        try:
            for run in re.finditer(unfit, text) if unfit else ():
                await self._strokes(keysyms[self._typed : run.start()], 0)
                await self._paste(run[0], "v", ["ctrl"])
                self._typed = run.end()
            await self._strokes(keysyms[self._typed :], 0)
        except Failure as failure:
            failure.message += f", after {self._typed} of {len(text)} characters were sent"
            raise

    async def _strokes(self, keysyms: Sequence[int], modifiers: int) -> None:
        keymap, keyboard = self._presence.keymap, self._presence.keyboard
        if self._shared and not self._sent_keys and not self._needs_focus:
            if self._windows.focused_window() != self._window:
                raise Failure("window_not_focused", "on this desktop, this app takes keys only while it has the focus")
            self._needs_focus = True
        done = 0
        while done < len(keysyms):
            first = done
            async with self._presence.at(self._window, sent=self._sent_keys):
                if not keymap.stroke(keysyms[done]):
                    await self._taken()
                    keymap.lend(keysyms[done:], unshifted=bool(modifiers))
                self._require_no_dialog()
                await self._action.last_look.take()
                time = self._presence.seat.connection.time()
                for keysym in keysyms[done : done + _BURST]:
                    if not (stroke := keymap.stroke(keysym)):
                        break
                    # A key that is tied to the window cannot go astray, so one round trip serves a whole burst.
                    with self._connection.hurried() if done > first and not self._needs_focus else nullcontext():
                        self._sending()
                    stroke = stroke._replace(modifiers=stroke.modifiers | modifiers)
                    if self._sent_keys:
                        keyboard.send(stroke, self._window, time)
                    else:
                        keyboard.press(stroke, self._window)
                    self._presence.seat.connection.display.flush()
                    done += 1
                    self._typed += not modifiers
                    # Enter can close the window, and the gates must see that before the next key.
                    if keysym == XK.XK_Return:
                        break
                if not self._sent_keys and keysym != XK.XK_Return and self._presence.lost_keys(self._window):
                    raise Failure("window_not_focused", "another window came in front, and keys may have been lost")
            await self._taken()
            if keymap.has_lost(keysyms[first:done]):
                raise Failure("user_active", "the keyboard's layout changed, and characters may have been lost")

    def _require_no_dialog(self) -> None:
        dialogs, hints = self._windows.modal_dialogs(self._window), self._windows.hints
        owners, is_modal = hints.owners(self._window), hints.is_in(self._window, "MODAL")
        require_no_dialog(self._action, self._toolkit, dialogs, owners, is_modal)

    async def _paste(self, text: str, key: str, modifiers: Sequence[str]) -> None:
        clipboard = self._clipboard()
        selections = [clipboard.clipboard, *([clipboard.primary] if self._pastes_primary(key, modifiers) else [])]
        content = clipboard.text(text)
        async with AsyncExitStack() as stack:
            lendings = (clipboard.lending(selection, content, self._action.window) for selection in selections)
            loans = [await stack.enter_async_context(lending) for lending in lendings]
            # Some apps enable their Paste only once they have seen what the clipboard holds.
            await self._taken()
            clipboard.expect_paste(loans, prefetches=self._toolkit.prefetches)
            await self._strokes([keysym_of(key)], mask_of(modifiers))
            await clipboard.require_fetched(loans)

    def _pastes_primary(self, key: str, modifiers: Sequence[str]) -> bool:
        return key == "Insert" and list(modifiers) == ["shift"] and (not self._toolkit.pastes or self._is_terminal())

    def _is_terminal(self) -> bool:
        process = next(one for one in self._windows.listing()["processes"] if one["pid"] == self._action.window.pid)
        return "TerminalEmulator" in process["categories"]

    @asynccontextmanager
    async def _hiding_primary(self, pastes: bool) -> AsyncIterator[None]:
        """What the person has selected in another app is not the agent's to paste."""
        async with AsyncExitStack() as stack:
            if pastes:
                clipboard, window = self._clipboard(), self._action.window
                owner = clipboard.primary.owner()
                if owner and not clipboard.is_apps(owner, window):
                    await stack.enter_async_context(clipboard.lending(clipboard.primary, {}, window))
            yield

    async def _click(self, point: Data, button: int | None, count: int, modifiers: int) -> None:
        pointer = self._presence.pointer
        reachable = self._has_pointer() and pointer.on_screen(_on_screen(self._action.window, point))
        # A context menu that no device of ours opened would grab the person's.
        sent = self._toolkit.takes_sent_clicks and not reachable and (button != X.Button3 or not self._shared)
        if not sent:
            await self._require_pointer(point)
        async with self._presence.at(self._window, sent=sent, hovering=button is None):
            if button:
                await self._ready_for_press()
            await (self._action.last_look.take() if sent else self._take_aim(point))
            at = _on_screen(self._action.window, point)
            for index in range(count):
                await asyncio.sleep(_BETWEEN_CLICKS_S if index else 0)
                self._sending()
                if sent:
                    pointer.send_click(self._window, at, button, modifiers)
                elif button:
                    with self._presence.keyboard.holding(modifiers, self._window):
                        pointer.click(button)

    async def _wheel(self, point: Data, dx: int, dy: int, modifiers: int) -> None:
        if self._shared and self._toolkit.needs_wheel_device:
            raise Failure("unsupported_capability", "on this desktop, this app can be scrolled only by keys", "none")
        await self._require_pointer(point)
        _, _, width, height = self._action.window.bounds
        for first, pixels, length in ((_WHEEL_UP, dy, height), (_WHEEL_LEFT, dx, width)):
            notches = min(self._toolkit.notches(pixels, length), _MOST_NOTCHES)
            for done in range(0, notches, _BURST):
                async with self._presence.at(self._window):
                    await self._take_aim(point)
                    for _ in range(min(_BURST, notches - done)):
                        self._sending()
                        with self._presence.keyboard.holding(modifiers, self._window) if modifiers else nullcontext():
                            self._presence.pointer.click(first + (pixels > 0))
                await self._taken()

    async def _drag(self, start: Data, end: Data, to_window: int) -> None:
        await self._require_pointer(start)
        pointer = self._presence.pointer
        other = self._windows.find(to_window)
        if other is None or not other.shown:
            raise Failure("window_not_found", "the window where the drag ends is not on the screen", "none")
        to = _on_screen(other, end)

        def check() -> None:
            # The dragging app looks for the window under the pointer itself, and sees no hole.
            _, covers = pointer.covering(to_window, to)
            if set(covers) - set(self._windows.unmanaged()) or set(covers) & before or not pointer.on_screen(to):
                raise Failure("window_not_focused", "another window covers the point where the drag ends")

        def before_each() -> None:
            self._connection.catch_up()
            check()
            self._sending()

        async def taken() -> None:
            await self._taken()
            await require_received(self._connection, self._windows, to_window)

        # What opens from here on is the picture of the thing being dragged.
        before = set(self._windows.unmanaged())
        if self._action.foreground and to_window == self._window and pointer.covering(to_window, to)[1]:
            await Arrangement(self._connection, self._windows, self._action).focus()
        check()
        async with self._presence.at(self._window):
            self._presence.visit(to_window)
            await self._ready_for_press()
            await self._take_aim(start)
            self._sending()
            await pointer.drag(to, before_each, taken)

    async def _ready_for_press(self) -> None:
        if self._toolkit.heeds_focus_late and self._windows.focused_window() != self._window:
            await require_handled(self._connection, self._windows, self._window)

    def _has_pointer(self) -> bool:
        return self._action.foreground or not self._shared

    async def _require_pointer(self, point: Data) -> None:
        if not self._has_pointer():
            raise Failure("window_not_focused", "on this desktop, this needs the person's own pointer", "none")
        window = self._action.window
        at = _on_screen(window, point)
        if contains(window.bounds, *at) and not self._presence.pointer.on_screen(at):
            if not self._action.foreground:
                raise Failure("window_not_focused", "the point is beyond the screen's edge, so the window must move")
            dx, dy = way_into(self._windows.tree.rect(self._windows.tree.root), *at, _EDGE_PIXELS)
            place = {"x": window.bounds.x + dx, "y": window.bounds.y + dy}
            await Arrangement(self._connection, self._windows, self._action).perform("move", place)
            self._sending()

    async def _take_aim(self, point: Data) -> None:
        """The move takes a while, so the last question to the app comes after it."""
        await self._action.last_look.begin()
        self._aim(point)
        if await self._action.last_look.stands():
            return
        try:
            await self._action.last_look.take()
        except Failure as failure:
            if failure.code not in ("element_not_found", "element_not_clickable"):
                raise
            # The pointer itself may have changed it, as on a button that says "Unfollow" only then.
            self._presence.pointer.park()
            await self._taken()
            await self._action.last_look.take()
            self._aim(point)

    def _aim(self, point: Data) -> None:
        """A point that cannot be reached is refused before anything counts as sent."""
        pointer, at = self._presence.pointer, _on_screen(self._action.window, point)
        pointer.require_reachable(self._window, at)
        self._sending()
        pointer.move(self._window, at)


def _on_screen(window: Window, point: Data) -> Point:
    return window.bounds.x + point["x"], window.bounds.y + point["y"]
