"""Keeps a window's keys from a modal dialog, where nobody has checked what has the focus."""

from .failure import Failure
from .parts import Action
from .toolkit import Toolkit


def require_no_dialog(action: Action, toolkit: Toolkit, dialogs: set[int], owners: set[int], is_modal: bool) -> None:
    """`dialogs` are the modal ones of the window and of its process. `owners` are its owner, that one's, and so on."""
    is_palette = bool(dialogs & owners) and not is_modal
    if (is_palette and toolkit.modal_over_own_windows) or not dialogs <= action.known_dialogs:
        raise Failure("focus_unverified", "a modal dialog is open, and would get the keys")
