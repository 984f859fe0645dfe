"""How each toolkit takes a second keyboard and pointer."""

from functools import lru_cache
from typing import NamedTuple

from ..programs.processes import mapped_files


class Toolkit(NamedTuple):
    # It gets its keys as sent events, not from the agent's keyboard.
    sent_keys: bool = False
    # It takes sent clicks, which can reach beyond the screen's edge.
    sent_clicks: bool = False
    # It hears only the newest keyboard, so it ignores the person's while the agent's exists.
    newest_keyboard_only: bool = False
    # It cuts a key's character down to 16 bits.
    narrow_keys: bool = False
    # Ctrl+V pastes, and Shift+Insert takes the clipboard rather than the primary selection.
    pastes: bool = True


_CHROMIUM = Toolkit(sent_keys=True, sent_clicks=True, newest_keyboard_only=True, narrow_keys=True)
# Qt reads the modifiers of a real key from the person's keyboard, and those of a sent key from the event.
_QT = Toolkit(sent_keys=True, sent_clicks=True)

# Chromium also loads Qt or GTK for its theme, and Qt loads GTK.
_BY_FILE = (
    ("chrome_100_percent.pak", _CHROMIUM),
    ("libQt5XcbQpa.", _QT),
    ("libQt6XcbQpa.", _QT),
    ("libgtk-4.", Toolkit()),
    ("libgtk-3.", Toolkit(sent_clicks=True)),
    ("libgtk-x11-2.", Toolkit(sent_clicks=True)),
)


def recognise(files: set[str] | None) -> Toolkit:
    if files is None:
        return Toolkit(newest_keyboard_only=True, pastes=False)
    known = (toolkit for name, toolkit in _BY_FILE if any(file.startswith(name) for file in files))
    return next(known, Toolkit(pastes=False))


@lru_cache(maxsize=256)
def toolkit_of(pid: int, _start: str) -> Toolkit:
    return recognise(mapped_files(pid))
