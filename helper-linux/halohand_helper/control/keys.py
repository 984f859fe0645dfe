"""What Esc and the stop key do, which depends on who has control and where the focus is."""

from typing import Literal

Effect = Literal["pass", "stop", "stop_and_swallow"]


def escape_effect(*, controlled: bool, escape_stops: bool, focus_in_host: bool) -> Effect:
    if not (controlled and escape_stops):
        return "pass"
    # The host gets it too, so that one press also interrupts the model.
    return "stop" if focus_in_host else "stop_and_swallow"


def stop_key_effect(*, agents: int) -> Effect:
    return "stop_and_swallow" if agents else "pass"
