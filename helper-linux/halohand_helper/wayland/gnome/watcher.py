"""What the extension tells of the person."""

import math
from collections.abc import Callable

from ...control.person import Person
from ...parts import Data
from ..wire import Display
from .layout import GnomeLayout
from .link import Link


class GnomeWatcher:
    def __init__(self, display: Display, link: Link, layout: GnomeLayout) -> None:
        self._display = display
        self._link = link
        self._layout = layout
        self._wanted = {"presses": False, "motion": False, "escape": False, "stopKey": False}
        self._stop_following: Callable[[], None] | None = None
        self._person: Person
        link.on("up", lambda _: link.tell("watch", **self._wanted))

    @property
    def lost(self) -> bool:
        return self._display.lost.is_set()

    def report_to(self, person: Person) -> None:
        self._person = person
        self._link.on("key", lambda told: person.pressed_key(told["escape"]))
        self._link.on("stopKey", lambda _: person.pressed_stop_key())
        self._link.on("button", lambda told: person.pressed_button(told["x"], told["y"], told["held"]))
        self._link.on("lifted", lambda _: person.lifted_buttons())
        self._link.on("down", lambda _: person.lifted_buttons())
        self._link.on("motion", lambda told: person.moved_pointer(told["x"], told["y"]))

    def session_ended(self) -> None:
        """The person has turned off GNOME's indicator of remote control, or has locked the screen."""
        self._person.pressed_stop_key()

    def poll(self) -> None:
        self._link.poll()

    def catch_up(self) -> None:
        """The extension writes of a press before the app gets it."""
        self._link.poll()

    def watch(self, *, presses: bool, motion: bool) -> None:
        if motion and not self._stop_following:
            self._stop_following = self._layout.listen(self._person.moved_focus)
        elif self._stop_following and not motion:
            self._stop_following()
            self._stop_following = None
        self._want({"presses": presses, "motion": motion})

    def swallow(self, *, escape: bool, stop_key: bool) -> None:
        self._want({"escape": escape, "stopKey": stop_key})

    def pointer(self) -> tuple[int, int] | None:
        return self._layout.place

    def idle_ms(self) -> tuple[float, float]:
        """Mutter has one clock for both, which the click on a card resets too."""
        return math.inf, self._layout.idle_ms()

    def _want(self, changes: Data) -> None:
        if self._wanted | changes != self._wanted:
            self._wanted |= changes
            self._link.tell("watch", **self._wanted)
