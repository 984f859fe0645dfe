"""One app on the accessibility bus, and the quickest way to it."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import Callable

from ..parts import Action
from ..programs.processes import sandbox
from . import calls
from .connection import Connection
from .toolkits import Toolkit, identify
from .wire import Call

_PARENTS_KEPT = 8000


class App:
    def __init__(self, name: str, pid: int, on_bus: Callable[[str], Connection], hung_ms: Callable[[], float]) -> None:
        self.name = name
        self.pid = pid
        # A Flatpak app is on the bus through a proxy, whose pid this is.
        self.sandbox = sandbox(pid)
        # A process that sees the files that the app sees.
        self.inmate = pid
        self.toolkit = Toolkit.GTK3
        self.version = ""
        # The paths of the fields that have ever hidden their text, oldest first.
        self.passwords: dict[str, None] = {}
        # Each object's parent as last seen, oldest first.
        self.parents: OrderedDict[str, str] = OrderedDict()
        # The objects that were last heard to come into view.
        self.appeared: deque[str] = deque(maxlen=96)
        # Where the focus was last seen, with the window, and in a sheet: the first places to look, never an answer.
        self.last_focus: tuple[int, str] | None = None
        self.last_cell = (0, 0)
        # Whether fetching all its objects at once has paid so far. None while that is to be tried after the next read.
        self.bulk_pays: bool | None = False
        # Whether its browser engine has been woken.
        self.woken = False
        self._on_bus = on_bus
        self._hung_ms = hung_ms
        self._direct: str | None = None
        self._link: Connection | None = None
        self._lane: Connection | None = None
        # The lanes that a dialog may be running in, each with the windows that were there before it.
        self._parked: dict[Connection, set[str]] = {}
        self._introduction: asyncio.Task[None] | None = None

    @property
    def connected(self) -> bool:
        return self._link is not None and not self._link.closed

    @property
    def survives_dialogs(self) -> bool:
        """Whether the app stays readable when something that `send` sent opens a modal dialog."""
        return bool(self._direct) or not self.toolkit.gtk3_widgets

    def note_parent(self, path: str, parent: str) -> None:
        self.parents[path] = parent
        self.parents.move_to_end(path)
        if len(self.parents) > _PARENTS_KEPT:
            self.parents.popitem(last=False)

    async def link(self) -> Connection:
        """The connection for reading. Callers share the introduction, so that a hung app fails them all at once."""
        if not self._link:
            if not self._introduction or self._introduction.done():
                self._introduction = asyncio.create_task(self._introduce())
            await asyncio.shield(self._introduction)
        if not self._link or self._link.closed:
            self._link = self._open()
        return self._link

    async def send(self, action: Action, path: str, *changes: Call, may_prompt: bool = False) -> None:
        """Returns once the app has taken calls that change something, even if they open a modal dialog.

        Their own replies say nothing reliable and may never come, so a question asked after them shows that they were
        taken. ATK's bridge runs a dialog inside the dispatch of the connection that carried the call, which is deaf
        until the dialog closes. So changes travel on a lane of their own, which is given up when that happens.

        If anything waits on that lane, even word that it has closed, the next key in the dialog deadlocks the app. So
        after a change that `may_prompt`, nothing follows on a lane that has opened a window, and it stays open.
        """
        link = await self.link()
        if not self._direct:
            await action.last_look.take()
            action.sending()
            link.deliver(path, *changes)
            await link.ask(calls.ROOT, calls.ROLE)
            return
        lane, self._lane = self._lane, None
        through = None
        try:
            if not lane or lane.closed:
                lane = self._open()
                await lane.ask(calls.ROOT, calls.ROLE)
            before = await self._windows(link) if may_prompt and self.toolkit.gtk3_widgets else None
            await action.last_look.take()
            action.sending()
            lane.deliver(path, *changes)
            if before is not None:
                # Until it is known to be free, also if this call is cancelled.
                doubtful, lane = lane, None
                self._parked[doubtful] = before
                turns = len(changes) + 2
                while turns:
                    turns -= not doubtful.unread
                    await link.ask(calls.ROOT, calls.ROLE)
                if await self._windows(link, keep=doubtful) - before:
                    return
                del self._parked[doubtful]
                lane = doubtful
            through = lane.ask(calls.ROOT, calls.ROLE)
            # The app serves its connections in turn, a call at a time, once it has read them.
            turns = len(changes) + 3
            while turns:
                turns -= not lane.unread
                await link.ask(calls.ROOT, calls.ROLE)
                if through.done():
                    through.result()
                    self._lane, lane = lane, self._lane
                    break
        finally:
            if through:
                through.cancel()
            if lane:
                lane.close()

    def close(self) -> None:
        for connection in filter(None, (self._link, self._lane, *self._parked)):
            connection.close()

    async def _windows(self, link: Connection, keep: Connection | None = None) -> set[str]:
        """Its top-level objects. The lanes whose dialogs have all gone are closed."""
        windows = set(calls.paths(await link.one(calls.ROOT, calls.CHILDREN)))
        for lane in [lane for lane, before in self._parked.items() if windows <= before and lane is not keep]:
            del self._parked[lane]
            lane.close()
        return windows

    def _open(self) -> Connection:
        if self._direct:
            try:
                return self._open_directly(self._direct)
            except OSError:
                # A snap names a socket that only it can see.
                self._direct = None
        return self._on_bus(self.name)

    def _open_directly(self, address: str) -> Connection:
        if not self.sandbox:
            return Connection(address, None, self._hung_ms)
        link = Connection(address.replace("path=/", f"path=/proc/{self.inmate}/root/"), None, self._hung_ms)
        # Two runs of one app share their runtime folder, and a link in it can lead anywhere.
        if sandbox(link.peer_pid) != self.sandbox:
            link.close()
            raise OSError("the socket is not this sandbox's")
        return link

    async def _introduce(self) -> None:
        link = self._on_bus(self.name)
        try:
            *names, self._direct = await link.ask(
                calls.ROOT, calls.TOOLKIT, calls.VERSION, calls.NAME, calls.DIRECT_ADDRESS
            )
        finally:
            link.close()
        self.toolkit = identify(*(name or "" for name in names))
        self.version = names[1] or ""
        # GTK 3 has all its menus there too, which a first read must not pay for. Asked through the bus, it would take
        # us for a screen reader.
        self.bulk_pays = None if self.toolkit is Toolkit.GTK3 and self._direct else self.toolkit is Toolkit.GTK4
        self._link = self._open()
