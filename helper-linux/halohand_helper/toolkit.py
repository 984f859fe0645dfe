"""How each toolkit takes synthetic input."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .programs.processes import mapped_files


class Toolkit(NamedTuple):
    # It takes events that are sent to its window, which need no device and reach beyond the screen's edge.
    takes_sent_keys: bool = False
    takes_sent_clicks: bool = False
    # It misreads the keys of the agent's keyboard.
    needs_sent_keys: bool = False
    # It does not believe that it has the focus if a sent event says so, or if the keyboard is on its frame.
    doubts_sent_focus: bool = False
    doubts_frame_focus: bool = False
    # It asks for the person's focus on a press that it reads together with the word that it has the focus.
    heeds_focus_late: bool = False
    # It takes the wheel only from a real mouse or from one of the agent's own.
    needs_wheel_device: bool = False
    # It opens a menu only after it has taken the click, and not at all if the pointer has left by then.
    opens_menus_late: bool = False
    # It fetches the clipboard's text whenever that changes.
    prefetches: bool = False
    # It hears only the newest keyboard, so it ignores the person's while the agent's exists.
    newest_keyboard_only: bool = False
    # On Wayland a thread of its own reads the events. Of keys that it reads together, Enter can overtake the others.
    reads_ahead: bool = False
    # A modal dialog gets the keys even of the windows that it has opened, unless those are modal too.
    modal_over_own_windows: bool = False
    # It cuts a key's character down to 16 bits.
    narrow_keys: bool = False
    # Ctrl+V pastes, and Shift+Insert takes the clipboard rather than the primary selection.
    pastes: bool = True
    # The most that a notch of the wheel scrolls. GTK's depends on the size of what is scrolled.
    notch_pixels: int | None = None

    def notches(self, pixels: int, window_length: int) -> int:
        """Rounded down, so that scrolling by a page skips nothing."""
        notch = self.notch_pixels or window_length ** (2 / 3)
        return max(1, int(abs(pixels) / notch)) if pixels else 0


# Qt reads the modifiers of a real key from the person's keyboard, and those of a sent key from the event.
QT = Toolkit(
    takes_sent_keys=True,
    takes_sent_clicks=True,
    needs_sent_keys=True,
    heeds_focus_late=True,
    needs_wheel_device=True,
    reads_ahead=True,
    notch_pixels=90,
)
CHROMIUM = QT._replace(
    heeds_focus_late=False,
    needs_wheel_device=False,
    reads_ahead=False,
    notch_pixels=120,
    newest_keyboard_only=True,
    narrow_keys=True,
    prefetches=True,
)
_GTK_3 = Toolkit(takes_sent_keys=True, doubts_sent_focus=True, modal_over_own_windows=True)

# Chromium also loads Qt or GTK for its theme, and Qt loads GTK.
_BY_FILE = (
    ("chrome_100_percent.pak", CHROMIUM),
    ("libQt5XcbQpa.", QT),
    ("libQt6XcbQpa.", QT),
    ("libQt5WaylandClient.", QT),
    ("libQt6WaylandClient.", QT),
    ("libxul.", _GTK_3._replace(notch_pixels=120, opens_menus_late=True)),
    ("libgtk-4.", Toolkit(doubts_sent_focus=True, doubts_frame_focus=True, modal_over_own_windows=True)),
    ("libgtk-3.", _GTK_3),
    ("libgtk-x11-2.", Toolkit(takes_sent_keys=True, modal_over_own_windows=True)),
)


def recognise(names: Iterable[str], signs: Iterable[tuple[str, Toolkit]] = _BY_FILE) -> Toolkit:
    listed = list(names)
    known = (toolkit for sign, toolkit in signs if any(name.startswith(sign) for name in listed))
    return next(known, Toolkit(pastes=False))


@lru_cache(maxsize=256)
def toolkit_by_files(pid: int, _start: str) -> Toolkit | None:
    files = mapped_files(pid)
    return None if files is None else recognise(files)
