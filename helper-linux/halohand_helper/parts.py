"""What the helper's parts ask of each other. All of it runs on one asyncio loop, which nothing may block."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from .last_look import Glance, LastLook

# A map of the protocol, with the keys that server/helper gives it.
Data = dict[str, Any]


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Window:
    """A window as it is right now. Rectangles are on the screen, in pixels, which are logical ones on Wayland."""

    id: int
    pid: int
    start: str
    title: str
    bounds: Rect
    frame: Rect
    shown: bool
    # The open menus, drop-downs and other unmanaged windows that belong to it.
    popups: tuple[Rect, ...]
    # The app's whole surface, with the shadows that the app draws around `bounds`.
    surface: Rect
    # Its rank by age among its process's mapped windows of the same title and size, which GTK 4 gives no other way
    # to tell apart.
    twin: int = 0
    # Whether the app is told where on the screen it is, which a Wayland app is not.
    placed: bool = True
    # It may have open popups that the compositor does not tell of.
    popups_unknown: bool = False
    # It may be behind a modal dialog that the compositor does not know to be one.
    modality_unknown: bool = False

    @property
    def may_have_popups(self) -> bool:
        return self.popups_unknown or bool(self.popups)


class Action(Protocol):
    """One `act` request, as the part that performs a step sees it."""

    window: Window
    foreground: bool
    last_look: LastLook
    # The modal dialogs that the server has found not to block the window.
    known_dialogs: frozenset[int]

    def sending(self) -> None:
        """Call right before each event. Raises if a gate has closed, and else notes that something was sent."""


class Windows(Protocol):
    def listing(self) -> Data:
        """The `windows` and `processes` of the `windows` operation, without `own` and `touchedAt`."""

    async def screen(self) -> Data:
        """The `screen` operation."""

    def find(self, window: int) -> Window | None: ...

    def focused_pid(self) -> int | None:
        """The process that gets the person's keys."""

    def pid_at(self, x: int, y: int) -> int | None:
        """The process that gets a click at this point of the screen, on a frame or a popup too."""

    def keep_focus_from(self, pid: int) -> None:
        """Leaves the person's focus where it is when this program, which has just been started, opens its window."""

    def covers(self, window: int) -> list[Rect]:
        """Whatever shows above that window, popups too."""

    def listen(self, changed: Callable[[], None]) -> Callable[[], None]:
        """Calls back when a window or popup opens, closes, moves or is restacked. Returns how to stop."""

    async def capture(self, window: Window, args: Data) -> Data: ...

    async def manage(self, action: Action, step: Data) -> None:
        """The `window` primitive."""


class Hand(Protocol):
    """The agent's own keyboard and pointer."""

    # On some desktops a stop gesture shows first as input to the app in front, and as a stop this much later.
    stop_lag_s: float

    async def perform(self, action: Action, step: Data) -> None:
        """An input primitive. However it ends, no key or button stays down."""

    def own_clipboard(self, agent: object, use: str, action: Action) -> AbstractAsyncContextManager[object]:
        """Lends the clipboard to that agent's Copy or Paste."""

    def holds_clipboard(self) -> bool:
        """Whether the person's restored clipboard lives only in this helper."""

    def rest(self) -> None:
        """Control has ended: lets go of the window and undoes any change to the keymap."""

    def forget(self, agent: object) -> None:
        """That agent has left: drops its clipboard."""

    async def close(self) -> None: ...


class Consent(Protocol):
    """What the person has to allow or turn on, such as a portal's session or an extension."""

    async def missing(self) -> list[Data]:
        """The `missing` of the `status` operation."""

    async def permit(self) -> None: ...


class Accessibility(Protocol):
    """Each reading method is the operation of that name. `hung_ms` is the rule of that name."""

    hung_ms: float

    async def read(self, window: Window, args: Data) -> Data: ...

    async def inspect(self, window: Window, args: Data) -> Data: ...

    async def text(self, window: Window, args: Data) -> Data: ...

    async def rows(self, window: Window, args: Data) -> Data: ...

    async def cell(self, window: Window, args: Data) -> Data: ...

    async def confirm(self, window: Window, premises: list[Data]) -> Glance:
        """Raises unless each of an action's premises holds."""

    async def perform(self, action: Action, step: Data) -> None:
        """An accessibility primitive."""

    async def is_behind_dialog(self, window: Window) -> bool:
        """Whether the app itself tells of a modal dialog that may take this window's input."""

    async def catch_up_on_scrolling(self, pid: int) -> None:
        """Returns once the app tells where things are after input that scrolled it."""

    async def ping(self, pid: int) -> None:
        """Returns once the app's main loop has answered, and at once if it has no accessibility. Raises if hung."""

    async def listen(self, pid: int, changed: Callable[[], None]) -> Callable[[], None]:
        """Calls back on each change that the app announces. Returns how to stop."""

    def hush(self) -> None:
        """Has the apps that nobody listens to stop announcing at once."""
