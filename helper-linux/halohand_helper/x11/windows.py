"""The windows on an X11 desktop, and whose they are."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from Xlib import X
from Xlib.ext import shape

from ..parts import Action, Data, Rect, Window
from ..rectangles import contains, grown, overlap
from .connection import Connection, Event
from .hints import Hints
from .owners import Owners
from .tree import Tree, resource_id

if TYPE_CHECKING:
    from .capture import Camera

_LAYOUT_EVENTS = (X.MapNotify, X.UnmapNotify, X.ConfigureNotify, X.CirculateNotify)
_LAYOUT_PROPERTIES = ("_NET_CLIENT_LIST", "_NET_CURRENT_DESKTOP", "_NET_WM_STATE", "_GTK_FRAME_EXTENTS")
# A menu that names no owner opens this close to its window.
_POPUP_REACH = (32, 32, 32, 32)


class X11Windows:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.tree = Tree(connection)
        self.hints = Hints(self.tree)
        self.owners = Owners(self.tree)
        self._found: tuple[object, Window | None] = (None, None)

    def accessibility_bus(self) -> str | None:
        self._connection.catch_up()
        return self.tree.text(self.tree.root, "AT_SPI_BUS") or None

    def listing(self) -> Data:
        focused = self.focused_window()
        managed = self.managed()
        oldest_first = self.tree.numbers(self.tree.root, "_NET_CLIENT_LIST")
        names: dict[tuple[int, str], list[str]] = {}
        windows = []
        for window in managed:
            owner = self.owners.of(window)
            names.setdefault(owner, []).extend(self.hints.names(window))
            guests = [(self.owners.of(guest), guest) for guest in self._foreign_parts(window)]
            for guest_owner, guest in guests:
                names.setdefault(guest_owner, []).extend(self.hints.names(guest))
            parent, modal = self.hints.owner(window), self.hints.is_in(window, "MODAL")
            optional = {
                "onOtherWorkspace": self.hints.elsewhere(window),
                "focused": window == focused,
                "modal": modal,
                "opened": modal and window in oldest_first and oldest_first.index(window) + 1,
                "owner": parent in managed and parent,
                "embeds": sorted({pid for (pid, _), _ in guests}),
            }
            workspace = self.hints.workspace(window)
            windows.append(
                {
                    "id": window,
                    "pid": owner[0],
                    "title": self.hints.title(window),
                    "bounds": self.hints.bounds(window)._asdict(),
                    "kind": self.hints.kind(window),
                    "state": self.hints.state(window),
                    **({} if workspace is None else {"workspace": workspace}),
                    **{key: value for key, value in optional.items() if value},
                }
            )
        return {"windows": windows, "processes": self.owners.describe(names)}

    async def screen(self) -> Data:
        from .screen import layout

        return layout(self._connection, self)

    def find(self, window: int) -> Window | None:
        self._connection.catch_up()
        # The gates ask before every keystroke. A process cannot end without its windows going too.
        key = (window, self.tree.revision)
        if self._found[0] != key:
            self._found = (key, self._describe(window))
        return self._found[1]

    def _describe(self, window: int) -> Window | None:
        managed = self.managed()
        if window not in managed:
            return None
        pid, start = self.owners.of(window)
        likeness = self._likeness(window)
        return Window(
            id=window,
            pid=pid,
            start=start,
            title=self.hints.title(window),
            bounds=self.hints.bounds(window),
            frame=self.hints.frame(window),
            shown=self.hints.shown(window),
            popups=tuple(self.hints.bounds(popup) for popup in self.popups(window)),
            surface=self.tree.rect(window),
            # A client numbers its windows in the order in which it makes them.
            twin=sum(other < window and self._likeness(other) == likeness for other in managed),
        )

    def focused_pid(self) -> int | None:
        focus = self._focus()
        return None if focus is None else self.owners.of(self._managed_around(focus) or focus)[0]

    def focused_window(self) -> int | None:
        """The listed window that gets the person's keys."""
        focus = self._focus()
        return None if focus is None else self._managed_around(focus)

    def modal_dialogs(self, window: int) -> set[int]:
        """The window's own, and all others of its process."""
        self._connection.catch_up()
        modal = (each for each in self.managed() if each != window and self.hints.is_in(each, "MODAL"))
        process = self.owners.of(window)
        return {each for each in modal if self.hints.owner(each) == window or self.owners.of(each) == process}

    def pid_at(self, x: int, y: int) -> int | None:
        self._connection.catch_up()
        top = next(iter(self.stack_at(x, y)), None)
        return None if top is None else self.owners.of(self._managed_around(top) or top)[0]

    def covers(self, window: int) -> list[Rect]:
        tops = self.tree.children(self.tree.root)
        top = self.top(window)
        frames = {self.top(managed): managed for managed in self.managed()}
        return [
            self.hints.frame(frames.get(above, above))
            for above in (tops[tops.index(top) + 1 :] if top in tops else [])
            if self.tree.look(above).mapped and self.tree.look(above).draws
            if (self.hints.shown(frames[above]) if above in frames else not self._is_helpers(above))
        ]

    def listen(self, changed: Callable[[], None]) -> Callable[[], None]:
        properties = [self._connection.atom(name) for name in _LAYOUT_PROPERTIES]

        def notice(event: Event) -> None:
            if event.type == X.PropertyNotify:
                # A listener looks again when the tree stops hearing a window, and so has it heard again.
                window = event.window.id
                if event.atom in properties or not (self.tree.hears_properties(window) or self.tree.is_own(window)):
                    changed()
            elif event.type in _LAYOUT_EVENTS and event.event.id == self.tree.root:
                window = event.window.id
                if self.tree.look(window).draws and not self._is_helpers(window):
                    changed()

        return self._connection.subscribe(notice)

    async def capture(self, window: Window, args: Data) -> Data:
        return await self._camera.capture(window, args)

    async def manage(self, action: Action, step: Data) -> None:
        from .arrange import Arrangement

        await Arrangement(self._connection, self, action).perform(step["action"], step.get("bounds", {}))

    def keep_focus_from(self, pid: int) -> None:
        """For a program that has just been launched in the background."""
        from .focus_return import FocusReturn

        FocusReturn(self._connection, self, pid)

    def managed(self) -> list[int]:
        """The apps' own windows, from front to back."""
        tops = self.tree.children(self.tree.root)
        if not self.hints.has_window_manager():
            return [top for top in reversed(tops) if self.tree.look(top) == (True, False, True)]
        rank = {top: index for index, top in enumerate(tops)}
        listed = dict.fromkeys(self.tree.numbers(self.tree.root, "_NET_CLIENT_LIST"))
        alive = [window for window in listed if self.tree.look(window).draws and self.top(window) in rank]
        return sorted(alive, key=lambda window: -rank[self.top(window)])

    def top(self, window: int) -> int:
        """The child of the root that holds it, which is its frame if it has one."""
        return self.tree.lineage(window)[-1]

    def unmanaged(self) -> list[int]:
        """Every app's open menus, drop-downs and tooltips, from back to front."""
        screen = self.tree.rect(self.tree.root)
        return [
            top
            for top in self.tree.children(self.tree.root)
            if self.tree.look(top) == (True, True, True)
            and overlap(self.tree.rect(top), screen)
            and self.tree.place(top).rect[2:] != (1, 1)
            and not self._is_helpers(top)
        ]

    def popups(self, window: int) -> list[int]:
        """From back to front."""
        client = self.tree.client(window)
        found: list[int] = []
        for popup in self.unmanaged():
            if self.tree.client(popup) == client and self._opened_by(popup, window, found):
                found.append(popup)
        return found

    def shows_drag(self, window: int) -> bool:
        """Whether its app shows the picture of something that is dragged."""
        client = self.tree.client(window)
        return any(self.tree.client(top) == client and self.hints.is_type(top, "DND") for top in self.unmanaged())

    def stack_at(self, x: int, y: int) -> list[int]:
        """The children of the root that take input at this point, from front to back."""
        found = []
        for top in reversed(self.tree.children(self.tree.root)):
            if self.tree.look(top).mapped:
                rect, border, _ = self.tree.place(top)
                if contains(grown(rect, [border] * 4), x, y) and all(
                    any(contains(part, x - rect.x, y - rect.y) for part in self.tree.outline(top, kind))
                    for kind in (shape.SK.Input, shape.SK.Bounding)
                ):
                    found.append(top)
        return found

    @cached_property
    def _camera(self) -> "Camera":
        from .capture import Camera

        return Camera(self._connection, self)

    def _focus(self) -> int | None:
        focus = resource_id(self._connection.display.get_input_focus().focus)
        self._connection.pump()
        if focus in (X.PointerRoot, self.tree.root):
            focus = resource_id(self._connection.root.query_pointer().child)
        return focus or None

    def _managed_around(self, window: int) -> int | None:
        top = self.top(window)
        return next((managed for managed in self.managed() if self.top(managed) == top), None)

    def _is_helpers(self, window: int) -> bool:
        return self.tree.pid(window) == os.getpid()

    def _foreign_parts(self, window: int) -> list[int]:
        """Other processes' windows that show inside it. A window manager may keep unseen ones there."""
        tree = self.tree
        return [
            part
            for part in tree.descendants(window)
            if tree.client(part) != tree.client(window)
            and tree.pid(part) != tree.pid(window)
            and tree.look(part).mapped
            and tree.look(part).draws
            and tree.place(part).rect[2:] != (1, 1)
        ]

    def _likeness(self, window: int) -> tuple[object, ...]:
        return self.tree.pid(window), self.hints.title(window), self.tree.place(window).rect[2:]

    def _opened_by(self, popup: int, window: int, earlier: list[int]) -> bool:
        owner = self.hints.owner(popup)
        if owner == window or owner in earlier:
            return True
        if owner in self.managed():
            return False
        near = grown(self.tree.rect(popup), _POPUP_REACH)
        return any(overlap(near, self.tree.rect(other)) for other in (window, *earlier))
