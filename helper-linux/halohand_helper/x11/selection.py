"""One selection, such as the clipboard. During a loan one app sees the agent's content, and all others the person's."""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from Xlib import X, Xatom
from Xlib.ext import xfixes

from ..failure import Failure
from .connection import VANISHED, Connection, Event
from .transfer import LIMIT_BYTES, TOO_LARGE, Deliveries, Format, Unanswered, fetch, take
from .tree import resource_id

Content = dict[int, Format]

CONCEALED = "x-kde-passwordManagerHint"
# Asking for one of these does something, or says nothing of the content.
_NOT_CONTENT = ("TARGETS", "TIMESTAMP", "MULTIPLE", "SAVE_TARGETS", "DELETE", "INSERT_SELECTION", "INSERT_PROPERTY")
# These name a resource that goes with its owner.
_RESOURCES = (Xatom.PIXMAP, Xatom.BITMAP, Xatom.DRAWABLE, Xatom.COLORMAP)


class Claim(NamedTuple):
    owner: int
    time: int


@dataclass
class Loan:
    content: Content
    is_borrower: Callable[[int], bool]
    requests: int = 0
    fetches: int = 0
    # This many requests come with the offer, and are no paste.
    idle_requests: int = 0


class Selection:
    def __init__(self, connection: Connection, deliveries: Deliveries, name: str) -> None:
        self._connection = connection
        self._deliveries = deliveries
        self._atom = connection.atom(name)
        self._window = connection.hidden_window()
        self.kept: Content = {}
        self._since: int | None = None
        self.loan: Loan | None = None
        # The latest time that another app took it.
        self.claim = Claim(X.NONE, X.CurrentTime)
        changes = xfixes.XFixesSetSelectionOwnerNotifyMask
        connection.display.xfixes_select_selection_input(self._window, self._atom, changes)
        connection.subscribe(self._handle)

    @property
    def holds_content(self) -> bool:
        return bool(self.kept)

    def owner(self) -> int:
        owner = resource_id(self._connection.display.get_selection_owner(self._atom))
        self._connection.pump()
        return owner

    def is_ours(self) -> bool:
        return bool(self.owner() == self._window.id)

    async def read(self) -> Content:
        """Every format. Content that cannot be put back as it was is left alone, with a failure."""
        owner = self.owner()
        if owner in (X.NONE, self._window.id):
            return self.kept
        try:
            return await self._fetch_all()
        except Unanswered as cause:
            raise Failure("unsupported_capability", f"the clipboard cannot be saved: {cause}") from cause

    def keep(self, content: Content, time: int) -> bool:
        """Serves this from now on. The server refuses if another app has taken the selection since that time."""
        self._window.set_selection_owner(self._atom, time)
        # A clipboard manager can ask before we have learnt that we own it.
        self.kept, self._since = content, time
        ours = self.is_ours()
        self.kept, self._since = (content, time) if ours else ({}, None)
        return ours

    def end_loan(self) -> None:
        self.loan = None
        if self._since is not None:
            # Apps remember the formats until the owner is set again.
            if self.kept:
                self.keep(self.kept, self._since)
            else:
                self._connection.window(X.NONE).set_selection_owner(self._atom, self._since)
                self._connection.catch_up()

    async def _fetch_all(self) -> Content:
        atom = self._connection.atom
        listed = await fetch(self._connection, self._atom, atom("TARGETS"), LIMIT_BYTES)
        targets = _numbers(listed) if listed else [atom("UTF8_STRING"), Xatom.STRING]
        if atom(CONCEALED) in targets:
            # Its owner clears it after a while, which it could no longer do if we served it.
            raise Failure("unsupported_capability", "the person's clipboard holds a secret, which is left alone")
        skipped = {X.NONE, *map(atom, _NOT_CONTENT), *_RESOURCES}
        content: Content = {}
        # Apps offer the same bytes under many names.
        distinct: dict[bytes, bytes] = {}
        for target in dict.fromkeys(target for target in targets if target not in skipped):
            room = LIMIT_BYTES - sum(map(len, distinct))
            if item := await fetch(self._connection, self._atom, target, room):
                if len(item.data) > room:
                    raise Unanswered(TOO_LARGE)
                content[target] = item._replace(data=distinct.setdefault(item.data, item.data))
        return content

    def _handle(self, event: Event) -> None:
        if event.type == X.SelectionRequest and event.selection == self._atom:
            self._answer(event)
        elif hasattr(event, "selection_timestamp") and event.selection == self._atom:
            owner = resource_id(event.owner)
            if owner != self._window.id:
                self.claim = Claim(owner, event.selection_timestamp)
                self.kept, self._since = {}, None

    def _answer(self, request: Event) -> None:
        window, name = request.requestor, request.property or request.target
        loan = self.loan if self.loan and self.loan.is_borrower(window.id) else None
        try:
            if request.target == self._connection.atom("MULTIPLE"):
                listed = take(window, name, delete=False)
                pairs = zip(*[iter(_numbers(listed))] * 2, strict=False)
                done = [(target, into if self._give(window, target, into, loan) else X.NONE) for target, into in pairs]
                window.change_property(name, listed.type or Xatom.ATOM, 32, [atom for pair in done for atom in pair])
            elif not self._give(window, request.target, name, loan):
                name = X.NONE
        except VANISHED:
            return
        self._deliveries.conclude(request, name)

    def _give(self, window: object, target: int, name: int, loan: Loan | None) -> bool:
        atom = self._connection.atom
        content = loan.content if loan else self.kept
        targets = [atom("TARGETS"), atom("TIMESTAMP"), atom("MULTIPLE"), *content]
        about = {
            atom("TARGETS"): Format(Xatom.ATOM, 32, struct.pack(f"={len(targets)}I", *targets)),
            atom("TIMESTAMP"): Format(Xatom.INTEGER, 32, struct.pack("=I", self._since or 0)),
        }
        item = about.get(target) or content.get(target)
        if loan:
            loan.requests += 1
            loan.fetches += target in content and target != atom(CONCEALED) and loan.requests > loan.idle_requests
        if item:
            self._deliveries.put(window, name, item)
        return item is not None


def _numbers(item: Format) -> list[int]:
    return list(memoryview(item.data).cast("I")) if item.bits == 32 else []
