"""Writer lists only the paragraphs in view. One that was reached while out of view goes on saying that it is."""

from ..parts import Rect
from . import calls
from .geometry import middle
from .native import FLOWS_FROM, FLOWS_TO, Role, State
from .node import Node
from .offsets import plain
from .place import Place
from .scene import Scene
from .vocabulary import PARAGRAPHS

_STEP = 5
_MOST_EMPTY = 100


def mark_listed(node: Node) -> None:
    """For a child that its document lists."""
    if not node.state & State.SHOWING:
        node.state |= State.SHOWING
        node.extents = None


async def correct_lineage(scene: Scene, nodes: list[Node]) -> None:
    inside = False
    for node in nodes:
        if inside and not node.state & State.SHOWING:
            node.extents = None
            index = await scene.link.one(node.path, calls.INDEX)
            if index is not None and index >= 0:
                mark_listed(node)
        inside |= node.native_role == Role.DOCUMENT_TEXT


async def feel_for(scene: Scene, place: Place) -> Rect | None:
    """The bounds of a paragraph that does not know them, from asking its parent what is where."""
    parent, view = place.parent, place.view

    async def hits(points: list[tuple[int, int]]) -> list[tuple[int, int]]:
        asked = (scene.at_point(*place.projection.back(*point)) for point in points)
        found = await scene.link.ask(parent.node.path, *asked) if parent else [None] * len(points)
        return [point for point, hit in zip(points, found, strict=True) if calls.path_of(hit) == place.node.path]

    down = await hits([(middle(view)[0], y) for y in range(view.y, view.y + view.height, _STEP)])
    if not down:
        return None
    across = await hits([(x, down[0][1]) for x in range(view.x, view.x + view.width, 4 * _STEP)]) or down
    return Rect(across[0][0], down[0][1], across[-1][0] - across[0][0] + 1, down[-1][1] - down[0][1] + 1)


async def selection_goes_on(scene: Scene, path: str, relation: int) -> bool:
    """Whether the next paragraph that way has a part of the selection. An empty one never says that it has."""
    for _ in range(_MOST_EMPTY):
        if not (beside := calls.related(await scene.link.one(path, calls.RELATIONS), relation)):
            break
        path = beside[0]
        length, selections = await scene.link.ask(path, calls.LENGTH, calls.SELECTIONS)
        if length:
            return bool(selections)
    return False


async def paragraphs(scene: Scene, document: Node, limit: int) -> list[tuple[str, str]]:
    """Handles and texts from the first paragraph on, since each leads to the ones before and after it."""
    link = scene.link
    pending = await scene.children(document)
    while pending and pending[0].role not in PARAGRAPHS:
        first = pending.pop(0)
        if first.role in ("table", "cell"):
            pending[:0] = await scene.children(first)
    if not pending:
        return []
    path = pending[0].path
    passed = {path}
    while (before := calls.related(await link.one(path, calls.RELATIONS), FLOWS_FROM)) and before[0] not in passed:
        path = before[0]
        passed.add(path)
    texts: dict[str, str] = {}
    while path not in texts and limit >= 0:
        relations, words = await link.ask(path, calls.RELATIONS, calls.ALL_TEXT)
        texts[path] = plain(words or "")
        limit -= len(texts[path])
        path = next(iter(calls.related(relations, FLOWS_TO)), path)
    return [(scene.handles.of(path), words) for path, words in texts.items()]
