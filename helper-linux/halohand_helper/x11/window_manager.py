"""How each window manager takes a second keyboard and pointer."""

from typing import NamedTuple


class WindowManager(NamedTuple):
    # It goes on using a pointer that has been removed, and crashes. The agent gets no devices of its own.
    crashes_on_removal: bool = False
    # It activates a window that any keyboard enters, however quietly.
    follows_every_keyboard: bool = False


def recognise(name: str) -> WindowManager:
    """Cinnamon's, Budgie's and Pantheon's are built on Mutter, and say so in their names."""
    return WindowManager(
        crashes_on_removal=any(family in name.lower() for family in ("mutter", "muffin", "gnome shell")),
        follows_every_keyboard=name == "KWin",
    )
