"""The `text` and `rows` operations: what a field, a document or a table holds, scrolled-away parts too."""

import asyncio
from collections.abc import Iterable, Iterator
from itertools import groupby

from ..failure import Failure
from ..parts import Data
from . import calls, writer
from .branch import LONGEST_NAME, Branch, side_by_side
from .fields import text_from, unpadded
from .grid import Grid
from .native import Role
from .offsets import plain
from .passwords import refuse_password
from .place import Sight, enter
from .rich_text import rich_text
from .scene import Scene
from .sheets import sheet_texts
from .siblings import GROUP
from .target import Target
from .toolkits import Toolkit
from .vocabulary import CHECKS, FIELDS, PARAGRAPHS
from .walk import Walk

Block = tuple[str, str]

_MOST_ELEMENTS = 50_000
_BLOCKS_PER_TURN = 250
_MOST_CELLS = 100_000
_INLINE = frozenset({"text", "link", "img", "button", "checkbox", "radio", "combobox", "spinbutton"})
_SILENT = frozenset({"scrollbar", "separator", "slider", "progressbar"})


def _face(branch: Branch) -> str:
    element = branch.element
    own = element.get("value") if element["role"] in FIELDS or element["role"] == "combobox" else None
    return own or branch.words() or ("" if element["role"] in FIELDS else element.get("name", ""))


def blocks_of(branch: Branch) -> Iterator[Block | None]:
    """A line for each paragraph and each table row. None marks the place where the walk was cut short."""
    element = branch.element
    if element["role"] == "row":
        yield element["handle"], "\t".join(map(_face, branch.children))
    elif not branch.children:
        if element["role"] not in _SILENT and (text := _face(branch)):
            yield element["handle"], text
    elif any("#run" in child.element["handle"] for child in branch.children) or element["role"] in _INLINE:
        line: list[str] = []
        for child in (*branch.children, None):
            if child and child.element["role"] in _INLINE:
                line.append(_face(child))
                continue
            if text := _sentence(line):
                yield element["handle"], text
            line = []
            yield from blocks_of(child) if child else ()
    else:
        for child in branch.children:
            yield from blocks_of(child)
    if branch.cut:
        yield None


def _sentence(parts: list[str]) -> str:
    """A check box and the label around it say the same, which is said once."""
    return "".join(part if part[0] in ".,;:!?)" else " " + part for part, _ in groupby(filter(None, parts))).strip()


async def limited(blocks: Iterable[Block | None], limit: int) -> Data:
    kept: list[Data] = []
    for block in blocks:
        if block is None or limit <= 0:
            return {"blocks": kept, "truncated": True}
        kept.append({"handle": block[0], "text": block[1][:limit]})
        limit -= len(block[1])
        if len(kept) % _BLOCKS_PER_TURN == 0:
            await asyncio.sleep(0)
    return {"blocks": kept, "truncated": limit < 0}


async def text(scene: Scene, target: Target, limit: int, skip: int) -> Data:
    node = target.node
    await refuse_password(scene, node)
    handle = scene.handles.of(*target.address[:2], *target.address.numbers)
    if (rich := await rich_text(scene, node, limit + 1)) is not None:
        return await limited([(handle, rich)], limit)
    if node.role in FIELDS or (scene.toolkit is Toolkit.OFFICE and node.role in PARAGRAPHS):
        skipped, rest = await text_from(scene, node.path, min(skip, limit), limit + 1)
        return await limited([(handle, plain(rest))], limit - skipped) | ({"skipped": skipped} if skipped else {})
    if scene.toolkit is Toolkit.OFFICE and node.native_role == Role.DOCUMENT_TEXT:
        return await limited(await writer.paragraphs(scene, node, limit), limit)
    walk = Walk(scene, limit + 1, min(_MOST_ELEMENTS, limit + 1000))
    walk.whole_tables = True
    return await limited(blocks_of(await walk.visit(target.place, max(Sight.OFFSCREEN, target.place.sight))), limit)


async def rows(grid: Grid, args: Data) -> Data:
    down = range(max(args["row"], 0), min(args["row"] + args["rows"], grid.rows))
    across = range(max(args["column"], 0), min(args["column"] + args["columns"], grid.columns))
    if len(down) * len(across) > _MOST_CELLS:
        raise Failure("invalid_argument", f"At most {_MOST_CELLS} cells can be read at once.")
    cells = [(row, column) for row in down for column in across]
    texts = await (sheet_texts(grid, cells) if grid.sheet else _cell_texts(grid, cells))
    lines = [texts[index * len(across) : (index + 1) * len(across)] for index in range(len(down))]
    return {"headers": await grid.headers(across), "rows": lines}


async def _cell_texts(grid: Grid, cells: list[tuple[int, int]]) -> list[str]:
    scene = grid.scene
    walk = Walk(scene, LONGEST_NAME)

    async def read(path: str) -> str:
        """For a cell that is more than its name."""
        branch = await walk.visit(enter(scene, grid.place, await scene.node(path)), Sight.HIDDEN)
        checks = [each for each in (branch, *branch.descendants()) if each.element["role"] in CHECKS]
        name = branch.element.get("name") or branch.words()
        return name or (str(checks[0].has("checked")).lower() if checks else "")

    texts = []
    quick = calls.ALL_TEXT if scene.toolkit.web else calls.NAME
    for start in range(0, len(cells), GROUP):
        paths = await grid.paths(cells[start : start + GROUP])
        present = list(filter(None, paths))
        found = dict(zip(present, await scene.link.ask_each(present, quick), strict=True))
        rest = [
            path
            for path, words in found.items()
            if (not words and not scene.toolkit.web) or plain(words or "") != words
        ]
        found.update(zip(rest, await side_by_side(list(map(read, rest))), strict=True))
        texts += [unpadded(scene.toolkit, found[path]).strip() if path else "" for path in paths]
    return texts
