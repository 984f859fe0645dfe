"""Serves a selection as an X11 app."""

import asyncio
import contextlib
from collections.abc import Callable, Mapping
from typing import Any

from Xlib import X
from Xlib.error import ConnectionClosedError, DisplayError, XauthError

from ...failure import Failure
from ...x11.connection import VANISHED, Connection, Event
from ...x11.selection import CONCEALED, Selection
from ...x11.transfer import Deliveries, Format
from ...x11.tree import resource_id

_TEXTS = ("text/plain", "text/plain;charset=utf-8")
_COPIED_S = 2.0
_SAMPLE_S = 0.004
_READING_S = 0.03


class Offers:
    def __init__(self) -> None:
        try:
            self._connection = connection = Connection()
        except (DisplayError, ConnectionClosedError, XauthError) as error:
            raise Failure("unsupported_capability", "on GNOME the clipboard needs XWayland, which is off") from error
        connection.display.xfixes_query_version()
        deliveries = Deliveries(connection)
        self._selections = {name: Selection(connection, deliveries, name.upper()) for name in ("clipboard", "primary")}
        self._offers: dict[int, Offer] = {}
        connection.subscribe(self._note)

    @property
    def lost(self) -> bool:
        return self._connection.lost.is_set()

    def make(self, selection: str, content: Mapping[str, bytes]) -> "Offer":
        atom = self._connection.atom
        formats = {atom(name): Format(atom(name), 8, data) for name, data in content.items()}
        if _TEXTS[1] in content:
            formats.setdefault(atom("UTF8_STRING"), Format(atom("UTF8_STRING"), 8, content[_TEXTS[1]]))
        # Mutter's own clipboard manager copies the text at once, which is no paste.
        copied = selection == "clipboard" and any(name in content for name in _TEXTS)
        offer = Offer(self._connection, set(formats) - {atom(CONCEALED)}, copied)
        self._offers[atom(selection.upper())] = offer
        self._selections[selection].keep(formats, self._connection.time())
        return offer

    async def drain(self) -> None:
        """Returns once no app is in the middle of a fetch."""
        self._connection.catch_up()
        if transfers := {transfer for offer in self._offers.values() for transfer in offer.transfers}:
            await asyncio.wait(transfers)

    def close(self) -> None:
        self._connection.close()

    def _note(self, event: Event) -> None:
        if event.type == X.SelectionRequest and (offer := self._offers.get(event.selection)):
            offer.asked(event.target, event.requestor)


class Offer:
    def __init__(self, connection: Connection, formats: set[int], copied: bool) -> None:
        self._connection = connection
        self._formats = formats
        self._awaits_copy = copied
        self._fetched: Callable[[], None] | None = None
        self.transfers: set[asyncio.Task[None]] = set()

    async def pass_on(self, fetched: Callable[[], None]) -> None:
        """Calls back for the fetches after Mutter's own."""
        await self._connection.until(lambda: not self._awaits_copy, _COPIED_S)
        self._fetched = fetched

    def asked(self, target: int, requestor: Any) -> None:
        if target not in self._formats:
            return
        if self._fetched and not self._awaits_copy:
            transfer = asyncio.create_task(self._report(requestor, self._fetched))
            self.transfers.add(transfer)
            transfer.add_done_callback(self.transfers.discard)
        self._awaits_copy = False

    async def _report(self, requestor: Any, fetched: Callable[[], None]) -> None:
        """Once the app has it. GTK drops a read when the clipboard changes, and would then paste what came after.

        Mutter fetches for a Wayland app through a window that it destroys when it has passed everything on.
        """
        display = self._connection.display
        mutter = resource_id(display.get_selection_owner(self._connection.atom("WM_S0")))
        if not (mutter ^ requestor.id) & ~display.display.info.resource_id_mask:
            with contextlib.suppress(*VANISHED):
                for _ in range(int(_COPIED_S / _SAMPLE_S)):
                    requestor.get_geometry()
                    await asyncio.sleep(_SAMPLE_S)
        await asyncio.sleep(_READING_S)
        fetched()
