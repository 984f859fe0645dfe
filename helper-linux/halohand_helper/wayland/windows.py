"""The windows on a Wayland desktop, and whose they are."""

import asyncio
from collections.abc import Callable

from ..failure import Failure
from ..overlay.cards import Cards
from ..parts import Action, Data, Rect, Window
from ..programs import processes
from ..programs.owners import Programs
from ..rectangles import contains
from .backend import Backend, Surface

# Above every compositor's own ids.
_FIRST_CARD = 1 << 31
_STARTING_S = 15.0


class WaylandWindows:
    def __init__(self, backend: Backend, cards: Cards) -> None:
        self._backend = backend
        self._cards = cards
        self._programs = Programs()
        self._chores: set[asyncio.Task[None]] = set()
        self.layout = backend.layout

    def surfaces(self) -> list[Surface]:
        """From front to back, with the cards."""
        cards = [
            Surface(_FIRST_CARD + number, pid, "halohand", ("halohand",), area, area, area, "shell")
            for number, pid, area in self._cards.placed()
        ]
        return [*cards, *(each for each in self.layout.surfaces() if all(each.pid != card.pid for card in cards))]

    def card_areas(self) -> list[Rect]:
        return [area for _, _, area in self._cards.placed()]

    def surface(self, window: int) -> Surface | None:
        return next((each for each in self.surfaces() if each.id == window and each.kind != "popup"), None)

    def require(self, window: int) -> Surface:
        if (surface := self.surface(window)) is None:
            raise Failure("window_not_found", "the window has closed")
        return surface

    def listing(self) -> Data:
        listed = [each for each in self.surfaces() if each.kind != "popup"]
        ids = {each.id for each in listed}
        names: dict[tuple[int, str], list[str]] = {}
        windows = []
        for each in listed:
            owner = _owner(each)
            names.setdefault(owner, []).extend(filter(None, each.names))
            optional = {
                "onOtherWorkspace": each.elsewhere,
                "focused": each.focused,
                "modal": each.modal,
                "opened": each.modal and _turn(each),
                "owner": each.owner in ids and each.owner,
            }
            windows.append(
                {"id": each.id, "pid": owner[0], "title": each.title, "bounds": each.bounds._asdict()}
                | {"kind": each.kind, "state": each.state}
                | ({} if each.workspace is None else {"workspace": each.workspace})
                | {key: value for key, value in optional.items() if value}
            )
        return {"windows": windows, "processes": self._programs.describe(names)}

    async def screen(self) -> Data:
        shown = [each for each in self.surfaces() if each.shown]
        layers: list[Data] = []
        for each in shown:
            layer: Data = {"bounds": each.frame._asdict()}
            if each.kind != "popup":
                layer["window"] = each.id
            elif opener := self._opener(each):
                layer |= {"window": opener.id, "popup": True}
            layers.append(layer)
        pointer = await self.layout.pointer()
        return {"monitors": [monitor.area._asdict() for monitor in self.layout.monitors()], "layers": layers} | (
            {"pointer": {"x": pointer[0], "y": pointer[1]}} if pointer else {}
        )

    def find(self, window: int) -> Window | None:
        if (surface := self.surface(window)) is None:
            return None
        pid, start = _owner(surface)
        return Window(
            id=window,
            pid=pid,
            start=start,
            title=surface.title,
            bounds=surface.bounds,
            frame=surface.frame,
            shown=surface.shown,
            popups=tuple(popup.bounds for popup in self.popups(surface)),
            surface=surface.buffer,
            twin=sum(
                _turn(each) < _turn(surface) and _likeness(each) == _likeness(surface) for each in self.surfaces()
            ),
            placed=surface.xwayland,
            popups_unknown=surface.focused and not self.layout.lists_popups,
            modality_unknown=not self.layout.knows_modality,
        )

    def modal_dialogs(self, window: Surface) -> set[int]:
        """The window's own, and all others of its process."""
        modal = (each for each in self.surfaces() if each.modal and each.id != window.id)
        return {each.id for each in modal if each.owner == window.id or each.pid == window.pid}

    def owners(self, window: Surface) -> set[int]:
        """Its owner, that one's, and so on."""
        unseen, found = {each.id: each for each in self.surfaces()}, set()
        while owner := unseen.pop(window.owner or 0, None):
            found.add(owner.id)
            window = owner
        return found

    def popups(self, window: Surface) -> list[Surface]:
        """Those that the compositor lists, from back to front."""
        popups = (each for each in reversed(self.surfaces()) if each.kind == "popup" and each.shown)
        return [popup for popup in popups if (opener := self._opener(popup)) and opener.id == window.id]

    def focused(self) -> Surface | None:
        return next((each for each in self.surfaces() if each.focused and each.kind != "popup"), None)

    def focused_pid(self) -> int | None:
        return _owner(surface)[0] if (surface := self.focused()) else None

    def at(self, x: int, y: int) -> Surface | None:
        """What gets a click at this point. A popup counts as its window."""
        top = next((each for each in self.surfaces() if each.shown and contains(each.frame, x, y)), None)
        return top and (self._opener(top) or top)

    def pid_at(self, x: int, y: int) -> int | None:
        return _owner(surface)[0] if (surface := self.at(x, y)) else None

    def covers(self, window: int) -> list[Rect]:
        surfaces = self.surfaces()
        ids = [each.id for each in surfaces]
        return [each.frame for each in surfaces[: ids.index(window) if window in ids else 0] if each.shown]

    def listen(self, changed: Callable[[], None]) -> Callable[[], None]:
        return self.layout.listen(changed)

    async def capture(self, window: Window, args: Data) -> Data:
        from .capture import capture

        return await capture(self._backend, self, self.require(window.id), args)

    async def manage(self, action: Action, step: Data) -> None:
        from .arrange import Arrangement

        await Arrangement(self, action).perform(step["action"], step.get("bounds", {}))

    def keep_focus_from(self, pid: int) -> None:
        task = asyncio.create_task(self._return_focus(pid))
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)

    async def until(self, condition: Callable[[], object], seconds: float) -> bool:
        loop = asyncio.get_running_loop()
        deadline, pause = loop.time() + seconds, 0.002
        while True:
            await self.layout.catch_up()
            if condition():
                return True
            if loop.time() >= deadline:
                return False
            await asyncio.sleep(pause := min(pause * 1.5, 0.03))

    async def _return_focus(self, session: int) -> None:
        persons = self.focused()

        def opened() -> bool:
            nonlocal persons
            statuses = ((each, processes.status(each.pid)) for each in self.surfaces() if each.pid > 0)
            launched = [each for each, status in statuses if status and status.session == session]
            if not any(each.focused for each in launched):
                persons = self.focused() or persons
            return bool(launched)

        if await self.until(opened, _STARTING_S) and persons and not self.require(persons.id).focused:
            await self.layout.arrange(persons, "focus", persons.bounds)

    def _opener(self, popup: Surface) -> Surface | None:
        """An X11 menu may name no owner. Then it belongs to its process's front window."""
        surfaces = self.surfaces()
        by_id = {each.id: each for each in surfaces}
        found = popup
        while found.kind == "popup" and (owner := by_id.pop(found.owner or 0, None)):
            found = owner
        if found.kind != "popup":
            return found
        return next((each for each in surfaces if each.kind != "popup" and each.pid == popup.pid > 0), None)


def _owner(surface: Surface) -> tuple[int, str]:
    start = Programs.start_of(surface.pid)
    return (-surface.id, "") if start is None else (surface.pid, start)


def _turn(surface: Surface) -> int:
    return surface.opened or surface.id


def _likeness(surface: Surface) -> tuple[object, ...]:
    return surface.pid, surface.title, surface.kind == "popup", surface.bounds[2:]
