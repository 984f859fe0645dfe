"""GNOME's selections. Only the app in front may touch them over Wayland, but Mutter mirrors those of XWayland."""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from ...failure import Failure
from ...parts import Data
from ..backend import Selection
from .link import Link

if TYPE_CHECKING:
    from .offers import Offers

_MIRRORED_S = 5.0


class GnomeClipboard:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._claims = Counter[str]()
        self._ours: dict[str, int] = {}
        self._claimed = asyncio.Event()
        self._offers: Offers | None = None
        link.on("claimed", lambda told: self._note(told["selection"]))
        link.on("down", lambda _: self._note("clipboard", "primary"))

    async def formats(self, selection: Selection) -> Sequence[str]:
        return list((await self._link.ask("formats", selection=selection))["formats"])

    async def read(self, selection: Selection, mime: str, limit: int) -> bytes:
        arguments: Data = {"selection": selection, "mime": mime, "limit": limit + 1}
        return bytes((await self._link.ask("read", fails="unsupported_capability", **arguments))["bytes"])

    async def offer(self, selection: Selection, content: Mapping[str, bytes], fetched: Callable[[], None]) -> None:
        if self._offers and not self._offers.lost:
            await self._offers.drain()
        await self.formats(selection)
        if not content:
            await self._link.ask("empty", selection=selection)
            self._ours[selection] = self._claims[selection]
            return
        from .offers import Offers

        if self._offers is None or self._offers.lost:
            self._offers = Offers()
        before = self._claims[selection]
        offer = self._offers.make(selection, content)
        self._ours[selection] = before + 1
        # Whoever ends a loan has to find that it has begun.
        mirroring = asyncio.create_task(asyncio.wait_for(self._mirrored(selection, before), _MIRRORED_S))
        try:
            await asyncio.shield(mirroring)
        except asyncio.TimeoutError as cause:
            del self._ours[selection]
            raise Failure("action_timeout", "GNOME did not take the clipboard's new content") from cause
        except asyncio.CancelledError:
            await asyncio.wait([mirroring])
            raise
        await offer.pass_on(fetched)

    def is_ours(self, selection: Selection) -> bool:
        return self._ours.get(selection) == self.claims(selection)

    def claims(self, selection: Selection) -> int:
        self._link.poll()
        return self._claims[selection]

    def close(self) -> None:
        if self._offers:
            self._offers.close()

    async def _mirrored(self, selection: Selection, before: int) -> None:
        while self._claims[selection] == before:
            await self._claimed.wait()
            self._claimed.clear()

    def _note(self, *selections: str) -> None:
        self._claims.update(selections)
        self._claimed.set()
