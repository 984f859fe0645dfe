"""Writer lists only the paragraphs in view. One that was reached while out of view goes on saying that it is."""

from . import calls
from .native import FLOWS_FROM, FLOWS_TO, Role, State
from .node import Node
from .offsets import plain
from .scene import Scene
from .vocabulary import PARAGRAPHS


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
