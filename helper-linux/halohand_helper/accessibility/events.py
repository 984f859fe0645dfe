"""Hears an app announce its changes.

A registration makes every app on the desktop send those events, so it ends soon after the last listener has left. It
lingers because an agent's actions come in runs, and registering anew for each would slow them.
"""

import asyncio
from collections.abc import Callable

from . import calls, wire
from .app import App
from .bus import REGISTRY, Bus
from .connection import BUS, BUS_PATH, Connection

_LINGER = 20.0
_OBJECT_EVENTS = {
    "StateChanged": "state-changed",
    "ChildrenChanged": "children-changed",
    "PropertyChange": "property-change",
    "TextChanged": "text-changed",
    "TextCaretMoved": "text-caret-moved",
    "TextSelectionChanged": "text-selection-changed",
    "TextAttributesChanged": "text-attributes-changed",
    "SelectionChanged": "selection-changed",
    "ActiveDescendantChanged": "active-descendant-changed",
    "VisibleDataChanged": "visible-data-changed",
}
_SIGNS_OF_A_POPUP = ("showing", "focused", "selected")
# Before 2.46, the registry refuses the documented third argument.
_REGISTRATIONS = [
    calls.method("Registry.RegisterEvent", "sas", f"object:{name}", []) for name in _OBJECT_EVENTS.values()
]


class _Ear:
    """One app's events, on a connection of their own. The bus forgets all about it when it closes."""

    def __init__(self, connection: Connection, app: App) -> None:
        self._app = app
        self.connection = connection
        self.listeners: list[Callable[[], None]] = []
        self.leaving: asyncio.TimerHandle | None = None
        connection.on_signal = self._heard
        self.ready = asyncio.create_task(self._register(app.name))

    async def _register(self, app: str) -> None:
        rule = f"type='signal',sender='{app}',interface='{calls.PREFIX}Event.Object'"
        self.connection.tell(BUS_PATH, wire.call(BUS, "AddMatch", "s", rule), to=BUS)
        await self.connection.ask("/org/a11y/atspi/registry", *_REGISTRATIONS, to=REGISTRY)
        # The registry has told the app by now, so the app's answer shows that it has heard.
        await self.connection.ask(calls.ROOT, calls.ROLE)

    def _heard(self, signal: wire.Signal) -> None:
        if signal.member == "StateChanged" and signal.detail and signal.kind in _SIGNS_OF_A_POPUP:
            self._app.appeared.append(signal.path)
        if signal.member in _OBJECT_EVENTS:
            for changed in tuple(self.listeners):
                changed()


class Events:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._ears: dict[App, _Ear] = {}

    async def listen(self, app: App, changed: Callable[[], None]) -> Callable[[], None]:
        if app not in self._ears or self._ears[app].connection.closed:
            self._ears[app] = _Ear(self._bus.open(app.name), app)
        ear = self._ears[app]
        if ear.leaving:
            ear.leaving.cancel()
        ear.listeners.append(changed)

        def stop() -> None:
            if changed in ear.listeners:
                ear.listeners.remove(changed)
                if not ear.listeners:
                    ear.leaving = asyncio.get_running_loop().call_later(_LINGER, self._leave, app, ear)

        try:
            await asyncio.shield(ear.ready)
        except BaseException:
            stop()
            raise
        return stop

    def hush(self) -> None:
        for app, ear in tuple(self._ears.items()):
            if not ear.listeners:
                self._leave(app, ear)

    def close(self) -> None:
        for ear in self._ears.values():
            ear.connection.close()

    def _leave(self, app: App, ear: _Ear) -> None:
        ear.connection.close()
        if self._ears.get(app) is ear:
            del self._ears[app]
