"""The X server's windows. Each fact is asked for once and kept until an event says that it has changed."""

import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from Xlib import X
from Xlib.ext import res, shape

from ..parts import Rect
from ..rectangles import moved
from . import compound_text
from .connection import VANISHED, Connection, Event

Fact = TypeVar("Fact")
Identity = tuple[int, int | None]

_STRUCTURE = X.StructureNotifyMask | X.SubstructureNotifyMask
_ALL = _STRUCTURE | X.PropertyChangeMask
# An app notes the time of each key in a property, so properties are heard only while someone asks about them.
_UNASKED_S = 1.0
_LONGEST_PROPERTY = 4096

# The facts that each event outdates, of its own window and of that window's parent.
_OUTDATES = {
    X.ConfigureNotify: (("place",), ("children",)),
    X.GravityNotify: (("place",), ()),
    X.CirculateNotify: ((), ("children",)),
    X.MapNotify: (("look",), ()),
    X.UnmapNotify: (("look",), ()),
    X.ReparentNotify: (("place", "parent"), ("children",)),
    X.CreateNotify: ((), ("children",)),
    X.DestroyNotify: ((), ("children",)),
}


class Look(NamedTuple):
    mapped: bool
    # The window manager leaves it alone, as it does menus and tooltips.
    unmanaged: bool
    draws: bool


class Place(NamedTuple):
    # Inside its border, measured from its parent's inside.
    rect: Rect
    border: int
    depth: int


class Tree:
    """Answers are as of the last event that the connection handled. A window that has gone has empty facts."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.root: int = connection.root.id
        self._facts: dict[int, dict[str | int, Any]] = {self.root: {}}
        self._with_properties = {self.root}
        self._asked_at = 0.0
        self._id_mask: int = connection.display.display.info.resource_id_mask
        self._own_client: int = connection.display.display.info.resource_id_base
        # Moves on whenever a fact is dropped.
        self.revision = 0
        connection.select_on_root(_ALL)
        connection.subscribe(self._outdate)

    def client(self, window: int) -> int:
        """The X client that made the window."""
        return window & ~self._id_mask

    def is_own(self, window: int) -> bool:
        return self.client(window) == self._own_client

    def hears_properties(self, window: int) -> bool:
        """Asking for one of them makes it so again."""
        return window in self._with_properties

    def children(self, window: int) -> list[int]:
        """From back to front, without the halo."""

        def ask(handle: Any) -> list[int]:
            return [child.id for child in handle.query_tree().children if not self.is_own(child.id)]

        return self._fact(window, "children", ask, [])

    def descendants(self, window: int) -> Iterator[int]:
        for child in self.children(window):
            yield child
            yield from self.descendants(child)

    def lineage(self, window: int) -> list[int]:
        """The window and its ancestors below the root."""
        found = []
        while window not in (X.NONE, self.root):
            found.append(window)
            window = self._fact(window, "parent", lambda handle: resource_id(handle.query_tree().parent), X.NONE)
        return found

    def look(self, window: int) -> Look:
        def ask(handle: Any) -> Look:
            reply = handle.get_attributes()
            return Look(reply.map_state != X.IsUnmapped, bool(reply.override_redirect), reply.win_class != X.InputOnly)

        return self._fact(window, "look", ask, Look(False, False, False))

    def viewable(self, window: int) -> bool:
        return all(self.look(one).mapped for one in self.lineage(window))

    def place(self, window: int) -> Place:
        def ask(handle: Any) -> Place:
            reply = handle.get_geometry()
            border = reply.border_width
            return Place(Rect(reply.x + border, reply.y + border, reply.width, reply.height), border, reply.depth)

        return self._fact(window, "place", ask, Place(Rect(0, 0, 0, 0), 0, 0))

    def rect(self, window: int) -> Rect:
        """On the screen."""
        rect = self.place(window).rect
        for ancestor in self.lineage(window)[1:]:
            rect = moved(rect, *self.place(ancestor).rect[:2])
        return rect

    def outline(self, window: int, kind: int = shape.SK.Bounding) -> list[Rect]:
        """Where it shows, or where it takes input, measured from its own corner. Always asked afresh."""
        try:
            parts = self._connection.window(window).shape_get_rectangles(kind).rectangles
        except VANISHED:
            return []
        return [Rect(part.x, part.y, part.width, part.height) for part in parts]

    def pid(self, window: int) -> int | None:
        """As the X server knows it from the client's socket."""

        def ask(_handle: Any) -> int | None:
            reply = self._connection.display.res_query_client_ids([(window, res.LocalClientPIDMask)])
            return next((int(found.value[0]) for found in reply.ids if found.value), None)

        return self._fact(window, "pid", ask, None)

    def identity(self, window: int) -> Identity:
        """For remembering a window: X gives a closed app's ids to the next one that starts."""
        return window, self.pid(window)

    def numbers(self, window: int, name: str) -> list[int]:
        _, value = self._property(window, name)
        return value if isinstance(value, list) else []

    def number(self, window: int, name: str) -> int | None:
        return next(iter(self.numbers(window, name)), None)

    def has(self, window: int, name: str, *atoms: str) -> bool:
        """Whether that list of atoms holds one of these."""
        listed = self.numbers(window, name)
        return any(self._connection.atom(atom) in listed for atom in atoms)

    def text(self, window: int, name: str) -> str:
        kind, value = self._property(window, name)
        if not isinstance(value, bytes):
            return ""
        if kind == self._connection.atom("COMPOUND_TEXT"):
            return compound_text.decode(value)
        return value.decode("utf-8" if kind == self._connection.atom("UTF8_STRING") else "latin-1", errors="replace")

    def _property(self, window: int, name: str) -> tuple[int, bytes | list[int] | None]:
        atom = self._connection.atom(name)
        self._asked_at = time.monotonic()

        def ask(handle: Any) -> tuple[int, bytes | list[int] | None]:
            reply = handle.get_property(atom, X.AnyPropertyType, 0, _LONGEST_PROPERTY)
            if reply is None:
                return X.NONE, None
            return reply.property_type, bytes(reply.value) if reply.format == 8 else list(reply.value)

        missing: tuple[int, bytes | list[int] | None] = (X.NONE, None)
        return self._fact(window, atom, ask, missing)

    def _fact(self, window: int, key: str | int, ask: Callable[[Any], Fact], gone: Fact) -> Fact:
        facts = self._facts.get(window)
        if facts is None or key not in facts:
            if self.is_own(window):
                return gone
            handle = self._connection.window(window)
            first_property = isinstance(key, int) and window not in self._with_properties
            if first_property:
                self._with_properties.add(window)
            if facts is None or first_property:
                facts = self._facts.setdefault(window, {})
                mask = _ALL if first_property else _STRUCTURE
                handle.change_attributes(event_mask=mask, onerror=lambda *_: self._forget(window))
            try:
                facts[key] = ask(handle)
            except VANISHED:
                return gone
        fact: Fact = facts[key]
        return fact

    def _forget(self, window: int) -> bool:
        self._facts.pop(window, None)
        self._with_properties.discard(window)
        self.revision += 1
        return True

    def _outdate(self, event: Event) -> None:
        if event.type == X.PropertyNotify:
            window = event.window.id
            self._drop(window, (event.atom,))
            if window != self.root and self.hears_properties(window) and time.monotonic() - self._asked_at > _UNASKED_S:
                self._with_properties.remove(window)
                self._drop(window, tuple(key for key in self._facts[window] if isinstance(key, int)))
                event.window.change_attributes(event_mask=_STRUCTURE)
        elif event.type in _OUTDATES and not event.send_event and not self.is_own(event.window.id):
            own, parents = _OUTDATES[event.type]
            self._drop(event.window.id, own)
            self._drop((event.parent if event.type == X.CreateNotify else event.event).id, parents)
            if event.type == X.DestroyNotify:
                self._forget(event.window.id)

    def _drop(self, window: int, keys: tuple[str | int, ...]) -> None:
        facts = self._facts.get(window, {})
        for key in keys:
            if key in facts:
                del facts[key]
                self.revision += 1


def resource_id(resource: Any) -> int:
    """python-xlib gives None and PointerRoot as numbers, and real windows as objects."""
    return resource if isinstance(resource, int) else int(resource.id)
