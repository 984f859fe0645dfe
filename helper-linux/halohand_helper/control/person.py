"""What is told of the person, and by whom."""

from typing import Protocol


class Person(Protocol):
    """What the person did. Of a key, no more is told than whether it was Esc."""

    def pressed_key(self, escape: bool) -> None: ...
    def pressed_stop_key(self) -> None: ...
    def pressed_button(self, x: int, y: int, held: bool) -> None: ...
    def lifted_buttons(self) -> None: ...
    def moved_pointer(self, x: int, y: int) -> None: ...
    def moved_focus(self) -> None: ...

    def heeds_escape(self) -> bool:
        """Whether an Esc would stop an agent now, for a watcher that can only hear the keys that it swallows."""

    def stirred(self) -> None:
        """Some input, where the desktop tells no more than that. It counts for the app in front."""


class Watcher(Protocol):
    """Tells of the person's input, and never of the hand's."""

    @property
    def lost(self) -> bool:
        """The desktop has gone."""

    def report_to(self, person: Person) -> None: ...

    def poll(self) -> None:
        """Reports what has arrived, without a round trip."""

    def catch_up(self) -> None:
        """Reports all that has happened until now, as far as that can be had without awaiting."""

    def watch(self, *, presses: bool, motion: bool) -> None:
        """What is to be reported from now on. It is said again and again."""

    def swallow(self, *, escape: bool, stop_key: bool) -> None:
        """Which keys the apps must not get. They get them again however the helper ends."""

    def pointer(self) -> tuple[int, int] | None:
        """Where it is, if that is known."""

    def idle_ms(self) -> tuple[float, float]:
        """Since the person last used a keyboard, and a pointer. Infinite if that is not known."""
