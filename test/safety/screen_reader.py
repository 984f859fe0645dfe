"""Prints the card's roles and names as a screen reader gets them, and presses the button that is named."""

import sys
from collections.abc import Iterator
from typing import Any

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402


def children(node: Any) -> list[Any]:
    return [node.get_child_at_index(index) for index in range(node.get_child_count())]


def walk(node: Any) -> Iterator[Any]:
    yield node
    for child in children(node):
        yield from walk(child)


nodes = [node for app in children(Atspi.get_desktop(0)) if app.get_name() == "halohand" for node in walk(app)]
enabled = [node for node in nodes if node.get_state_set().contains(Atspi.StateType.ENABLED)]
for node in nodes:
    print(f"{node.get_role_name()}: {node.get_name()}{' (enabled)' if node in enabled else ''}")
for node in enabled:
    if node.get_role() == Atspi.Role.PUSH_BUTTON and node.get_name() in sys.argv[1:]:
        Atspi.Action.do_action(node, 0)
        break
