"""Reads the windows and monitors out of Sway's tree."""

from collections.abc import Iterator
from dataclasses import replace

from ...parts import Data, Rect
from ...rectangles import around
from ..backend import Monitor, Surface

# Stands for a launcher, a prompt or the lock screen, of which Sway tells only that no window has the keys.
_VEIL = 1 << 30
_HIDDEN_OUTPUT = "__i3"


def read_tree(root: Data) -> tuple[list[Surface], list[Monitor]]:
    outputs = [output for output in root["nodes"] if output["name"] != _HIDDEN_OUTPUT]
    monitors = [Monitor(output["name"], Rect(**output["rect"]), output.get("scale", 1)) for output in outputs]
    found: list[tuple[Data, Surface, bool]] = []
    for output in _by_focus(root):
        for workspace in _by_focus(output):
            for floats, nodes in ((True, workspace["floating_nodes"][::-1]), (False, _by_focus(workspace))):
                found += [(view, _surface(view, output, workspace), floats) for node in nodes for view in _views(node)]
    found.sort(key=lambda each: (not each[1].shown, not each[2]))
    surfaces = [_with_owner(*each, [view for view, _, _ in found]) for each in found]
    if monitors and not _holds_focus(root):
        screen = around(monitor.area for monitor in monitors)
        surfaces.insert(0, Surface(_VEIL, 0, "", (), screen, screen, screen, "shell"))
    return surfaces, monitors


def _by_focus(node: Data) -> list[Data]:
    order = {child: index for index, child in enumerate(node["focus"])}
    return sorted(node["nodes"], key=lambda child: order.get(child["id"], len(order)))


def _views(node: Data) -> Iterator[Data]:
    if "pid" in node:
        yield node
    for child in _by_focus(node):
        yield from _views(child)


def _holds_focus(node: Data) -> bool:
    return node["focused"] or any(map(_holds_focus, (*node["nodes"], *node["floating_nodes"])))


def _surface(view: Data, output: Data, workspace: Data) -> Surface:
    outer, inner, bar = Rect(**view["rect"]), Rect(**view["window_rect"]), view["deco_rect"]["height"]
    bounds = inner._replace(x=outer.x + inner.x, y=outer.y + inner.y)
    stowed = output["name"] == _HIDDEN_OUTPUT
    x11 = view.get("window_properties", {})
    return Surface(
        id=view["id"],
        pid=view["pid"],
        title=view["name"] or "",
        names=tuple(filter(None, (view["app_id"], x11.get("class"), x11.get("instance")))),
        bounds=bounds,
        frame=outer._replace(y=outer.y - bar, height=outer.height + bar),
        buffer=bounds,
        state="minimized" if stowed else "fullscreen" if view["fullscreen_mode"] else "normal",
        shown=view["visible"] and not stowed,
        workspace=workspace["num"] - 1 if workspace.get("num", 0) > 0 else None,
        elsewhere=not stowed and workspace["name"] != output.get("current_workspace"),
        focused=view["focused"],
        xwayland=view["shell"] == "xwayland",
    )


def _with_owner(view: Data, surface: Surface, floats: bool, views: list[Data]) -> Surface:
    """Sway names no Wayland window's parent. It floats those that have one, which an app's first window lacks."""
    if surface.xwayland:
        parent = view["window_properties"].get("transient_for")
        owners = [each["id"] for each in views if parent and each.get("window") == parent]
    else:
        owners = [each["id"] for each in views if floats and each["pid"] == surface.pid and each["id"] < surface.id]
    return replace(surface, kind="dialog", owner=owners[0]) if owners else surface
