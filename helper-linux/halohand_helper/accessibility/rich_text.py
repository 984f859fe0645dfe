"""The text of a web page's rich editor, which itself holds only a mark for each paragraph, link or picture in it."""

from ..parts import Data
from . import calls
from .branch import side_by_side
from .fields import repeats_text, unpadded, whole_text
from .native import State
from .node import Node
from .offsets import OBJECT, plain
from .scene import Scene
from .siblings import GROUP
from .vocabulary import FIELDS

# Stands around a block until it is known which of them meet.
_EDGE = "\0"
_FIRST_GROUP = 2


async def rich_text(scene: Scene, node: Node, most: int) -> str | None:
    """More than `most` characters of it, if it has them. None for any field that holds its own text."""
    if not (scene.toolkit.web and node.role == "textbox" and node.count):
        return None
    own = unpadded(scene.toolkit, await whole_text(scene, node.path, 2 * most + 1)) if most else ""
    if OBJECT not in own:
        return None
    blocks = filter(None, (await _filled(scene, node, own, most)).split(_EDGE))
    # An empty paragraph holds one line break, which only gives it its height.
    return "\n".join(block.removesuffix("\n") for block in blocks)


def show_rich_text(element: Data, node: Node, text: str, most: int) -> None:
    element["value"] = text[:most]
    element.pop("excerpt", None)
    if len(text) > most:
        # Its length is not known without reading it all.
        element["partial"] = True
    if not node.state & State.FOCUSED:
        # These count the marks, so they could not be put back once a click has focused it.
        element.pop("caret", None)
        element.pop("selection", None)


async def _filled(scene: Scene, node: Node, own: str, most: int) -> str:
    if OBJECT not in own:
        return own
    paths = await scene.child_paths(node.path)
    parts: list[str] = []
    length = done = 0
    while done < len(paths) and length <= most:
        # A read shows only the first few lines, and should pay for no more.
        group = paths[done : done + min(max(done, _FIRST_GROUP), GROUP)]
        embedded = [child for child in await scene.nodes(group) if not repeats_text(scene.toolkit, child)]
        read = await side_by_side([_part(scene, child, most - length) for child in embedded])
        parts += read
        length += sum(len(part) - part.count(_EDGE) for part in read)
        done += len(group)
    runs = own.split(OBJECT)
    return plain(runs[0] + "".join(part + run for part, run in zip(parts, runs[1:], strict=False)))


async def _part(scene: Scene, node: Node, most: int) -> str:
    if node.role in FIELDS:
        # It could be a password's.
        return ""
    own, attributes = await scene.link.ask(node.path, calls.ALL_TEXT, calls.ATTRIBUTES)
    text = await _filled(scene, node, unpadded(scene.toolkit, own or ""), most) or (
        node.name if node.role == "img" else ""
    )
    return text if (attributes or {}).get("display", "inline").startswith("inline") else _EDGE + text + _EDGE
