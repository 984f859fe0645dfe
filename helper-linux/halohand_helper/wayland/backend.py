"""What the core asks of a compositor, in pieces that back ends can share.

Places and sizes are in the compositor's logical units, from the origin of its layout of monitors. Nothing may block
the loop. A piece fails by raising `Failure`. The core checks the gates, the focus and what covers a point: a piece only
does as it is told.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from ..control.person import Watcher
from ..overlay.canvas import Canvas
from ..overlay.cards import Showing
from ..parts import Consent as Consent
from ..parts import Rect

if TYPE_CHECKING:
    from PIL.Image import Image

Point = tuple[int, int]
Selection = Literal["clipboard", "primary"]


@dataclass(frozen=True)
class Surface:
    """A window, a popup, or a part of the shell that shows above windows."""

    # Positive, below 2**31, and never reused.
    id: int
    # Of the app, also under XWayland. Zero if it is not known.
    pid: int
    title: str
    # Its app id, or its X11 class and instance.
    names: tuple[str, ...]
    # What the app draws, without its shadows and without the compositor's title bar and borders.
    bounds: Rect
    # With those, but still without shadows.
    frame: Rect
    # The app's whole buffer, shadows included. `bounds` where that is not known.
    buffer: Rect
    kind: Literal["normal", "dialog", "shell", "popup"] = "normal"
    state: Literal["normal", "minimized", "maximized", "fullscreen"] = "normal"
    # False when it is minimized, on another workspace, or behind another tab.
    shown: bool = True
    workspace: int | None = None
    elsewhere: bool = False
    # Keys go to it or to one of its popups. None has the focus under a lock screen, an overview or a shell's prompt.
    focused: bool = False
    modal: bool = False
    # The surface that it is a dialog or a popup of.
    owner: int | None = None
    xwayland: bool = False
    # Greater for one that opened later. Zero where the ids rise in that order.
    opened: int = 0


class Monitor(NamedTuple):
    name: str
    area: Rect
    scale: float


class Layout(Protocol):
    # Whether menus and drop-downs are among the surfaces. If not, their items are read and pressed, but have no place.
    lists_popups: bool
    # Whether it learns that a dialog of GTK 3 is modal, which takes GTK's own protocol.
    knows_modality: bool

    def surfaces(self) -> Sequence[Surface]:
        """As last heard, from front to back, without the halo and the named pointer."""

    def monitors(self) -> Sequence[Monitor]:
        """As last heard, the main one first."""

    async def catch_up(self) -> None:
        """Makes those two current. It is called before each operation and each event, so it has to be quick."""

    def listen(self, changed: Callable[[], None]) -> Callable[[], None]:
        """Calls back once `surfaces` shows that one opened, closed, moved or took the focus. Returns how to stop."""

    async def arrange(self, surface: Surface, action: str, bounds: Rect) -> None:
        """Asks for one of the `window` primitive's actions, and the core waits until it shows.

        `bounds` is what `Surface.bounds` is to become by `move` or `resize`. `focus` also brings it onto the screen.
        """

    async def pointer(self) -> Point | None:
        """Where the pointer is, if that can be known."""


class Shot(NamedTuple):
    # RGB or RGBA, at any density.
    image: "Image"
    area: Rect


class Camera(Protocol):
    async def window(self, surface: Surface, popups: Sequence[Surface]) -> Sequence[Shot]:
        """Pictures of them, from back to front, with nothing of other apps or of ours. The core joins them."""


class Input(Protocol):
    """The seat's keyboard and pointer. Each method returns once the compositor has taken the event."""

    async def open(self) -> None:
        """Called before each step. It raises `permission_denied` where consent is missing, and never asks for it."""

    async def learn(self, keysyms: Sequence[int], shortcut: bool = False) -> set[int]:
        """Gets ready to strike these, and returns those that it cannot, which are pasted. See `keysyms.py`."""

    async def strike(self, keysym: int, modifiers: Sequence[str]) -> None:
        """Presses and releases, with the protocol's modifiers and those that the layout needs, and no others."""

    def holding(self, modifiers: Sequence[str]) -> AbstractAsyncContextManager[object]:
        """Keeps modifiers down for a click, and releases them however that ends."""

    async def move(self, x: int, y: int) -> None: ...

    async def button(self, code: int, down: bool) -> None:
        """By its evdev code: 0x110 is left."""

    async def wheel(self, dx: int, dy: int) -> None:
        """In notches. Positive is right and down."""

    def rest(self) -> None:
        """Control has ended."""


class Clipboard(Protocol):
    """The selections as they are. The core keeps the person's content and puts it back."""

    async def formats(self, selection: Selection) -> Sequence[str]:
        """The MIME types on offer right now."""

    async def read(self, selection: Selection, mime: str, limit: int) -> bytes:
        """It may stop once it has more than `limit` bytes. The core sets the time limit."""

    async def offer(self, selection: Selection, content: Mapping[str, bytes], fetched: Callable[[], None]) -> None:
        """Takes the selection, or empties it if there is no content. Calls back when an app has fetched a format."""

    def is_ours(self, selection: Selection) -> bool:
        """Whether our latest offer still stands."""

    def claims(self, selection: Selection) -> int:
        """A number that grows whenever anyone takes the selection. It is current after `formats`."""


@dataclass
class Backend:
    """A piece is None where the compositor offers nothing for it. Without a watcher, no input is sent."""

    layout: Layout
    camera: Camera | None
    input: Input | None
    clipboard: Clipboard | None
    watcher: Watcher | None
    canvas: Canvas | None
    card: Showing | None
    # A few words on each of `desktop`, `input`, `capture`, `fence`, `stop`, `halo` and `card`, true of this desktop.
    capabilities: dict[str, str]
    # Returns when the compositor has gone.
    ended: Callable[[], Awaitable[object]]
    close: Callable[[], Awaitable[None]]
    consent: Consent | None = None
    # The camera cuts its pictures from the screen, so the core has to take the cards out of them.
    captures_the_screen: bool = False
    # Puts the pointer back, where `Input.move` would also move a focus that follows the mouse.
    put_pointer: Callable[[int, int], Awaitable[None]] | None = None
    # Added to the environment of the card's process.
    card_env: Callable[[], Mapping[str, str]] = dict
