"""How each toolkit takes a second keyboard and pointer."""

from functools import lru_cache
from typing import NamedTuple

from ..programs.processes import mapped_files


class Toolkit(NamedTuple):
    # It takes events that are sent to its window, which need no device and reach beyond the screen's edge.
    takes_sent_keys: bool = False
    takes_sent_clicks: bool = False
    # It misreads the keys of the agent's keyboard.
    needs_sent_keys: bool = False
    # It fetches the clipboard's text whenever that changes.
    prefetches: bool = False
    # It hears only the newest keyboard, so it ignores the person's while the agent's exists.
    newest_keyboard_only: bool = False
    # It cuts a key's character down to 16 bits.
    narrow_keys: bool = False
    # Ctrl+V pastes, and Shift+Insert takes the clipboard rather than the primary selection.
    pastes: bool = True


# Qt reads the modifiers of a real key from the person's keyboard, and those of a sent key from the event.
_QT = Toolkit(takes_sent_keys=True, takes_sent_clicks=True, needs_sent_keys=True)
_CHROMIUM = _QT._replace(newest_keyboard_only=True, narrow_keys=True, prefetches=True)

# Chromium also loads Qt or GTK for its theme, and Qt loads GTK.
_BY_FILE = (
    ("chrome_100_percent.pak", _CHROMIUM),
    ("libQt5XcbQpa.", _QT),
    ("libQt6XcbQpa.", _QT),
    ("libgtk-4.", Toolkit()),
    ("libgtk-3.", Toolkit(takes_sent_keys=True)),
    ("libgtk-x11-2.", Toolkit(takes_sent_keys=True)),
)


def recognise(files: set[str] | None) -> Toolkit:
    if files is None:
        return Toolkit(newest_keyboard_only=True, pastes=False)
    known = (toolkit for name, toolkit in _BY_FILE if any(file.startswith(name) for file in files))
    return next(known, Toolkit(pastes=False))


@lru_cache(maxsize=256)
def toolkit_of(pid: int, _start: str) -> Toolkit:
    return recognise(mapped_files(pid))
