"""The text, caret and selection of one element, in code points."""

from ..parts import Data
from . import calls
from .java import mended_text
from .native import Role, State
from .node import Node
from .offsets import PADDING, around, chromium_selection, from_units, plain, units
from .scene import Scene
from .toolkits import Toolkit

# Up to here, a text is fetched whole where its toolkit's offsets have to be converted.
_SHORT = 20_000
# An app would take so long over a very long text in one answer that it seemed hung.
_PIECE = 500_000
_LONGEST = 8_000_000


async def _text_between(scene: Scene, path: str, start: int, end: int) -> str:
    text = str(await scene.link.one(path, calls.text_between(start, end)) or "")
    return await mended_text(scene.link, path, start, end) if not text and scene.toolkit is Toolkit.JAVA else text


async def whole_text(scene: Scene, path: str, most: int | None = None) -> str:
    """As the toolkit gives it. A GTK 4 entry has no text up to the offset -1."""
    length = await scene.link.one(path, calls.LENGTH) or 0
    end = length if most is None else min(length, most)
    return await _text_between(scene, path, 0, end) if end else ""


async def text_from(scene: Scene, path: str, start: int, end: int) -> tuple[int, str]:
    """How many characters were left out, and the text from there to `end` at least."""
    if scene.toolkit is Toolkit.GECKO:
        text = unpadded(scene.toolkit, await whole_text(scene, path, 2 * end))
        return min(start, len(text)), text[start:]
    wide = scene.toolkit.counts_utf16
    length = await scene.link.one(path, calls.LENGTH) or 0
    # Only the text before an offset tells where that is in UTF-16 units.
    first = at = count = 0 if wide else min(start, length)
    pieces = []
    while at < length and count < end:
        stop = min(length, at + min(_PIECE, end - count + 2))
        piece = await _text_between(scene, path, at, stop)
        # A piece can end in half a character, which the next one then starts with.
        piece = piece[:-1] if wide and stop < length else piece
        if not piece:
            break
        pieces.append(piece)
        at, count = at + (units(piece) if wide else len(piece)), count + len(piece)
    return min(start, count), "".join(pieces)[start - first :]


def repeats_text(toolkit: Toolkit, child: Node) -> bool:
    """Chromium has an object for each piece of an element's text too, where Firefox has only the embedded ones."""
    return toolkit is Toolkit.CHROMIUM and child.native_role == Role.STATIC and not child.count


def unpadded(toolkit: Toolkit, text: str) -> str:
    return text.replace(PADDING, "") if toolkit is Toolkit.GECKO else text


async def marks(scene: Scene, path: str) -> tuple[int, int, int, int]:
    """The length, the caret, and the two ends of the selection or else the caret twice, in the toolkit's own units."""
    length, caret, selections = await scene.link.ask(path, calls.LENGTH, calls.CARET, calls.SELECTIONS)
    caret = -1 if caret is None else caret
    start, end = sorted((await scene.link.one(path, calls.SELECTION) if selections else None) or (caret, caret))
    return length or 0, caret, start, end


async def field(scene: Scene, node: Node, most: int, in_full: bool) -> Data:
    """`value`, and `excerpt`, `caret` and `selection` where they are due."""
    if in_full or node.state & State.FOCUSED:
        length, caret, start, end = await marks(scene, node.path)
    else:
        length, caret, start, end = await scene.link.one(node.path, calls.LENGTH) or 0, -1, 0, 0
    centre = caret if caret >= 0 or length <= most else await scene.link.one(node.path, calls.CARET) or 0
    wide = scene.toolkit.counts_utf16 or scene.toolkit is Toolkit.GECKO
    # A read never pays for a long text's size, so what lies outside its excerpt is counted in the toolkit's units.
    first, last = (0, length) if wide and (in_full or length <= _SHORT) else around(centre, length, most * (1 + wide))
    if scene.toolkit.counts_utf16 and in_full and length > _PIECE:
        # Every offset is exact. Only the length of what lies past the longest searched text may not be.
        _, text = await text_from(scene, node.path, 0, max(_LONGEST, centre + most, end))
    else:
        text = unpadded(scene.toolkit, await _text_between(scene, node.path, first, last)) if last else ""
    if wide:
        inside = units(text)

        def points(offset: int) -> int:
            return (
                offset
                if offset <= first
                else first + from_units(text, offset - first) + max(0, offset - first - inside)
            )

        length, caret, start, end, centre = map(points, (length, caret, start, end, centre))
        low, high = around(centre - first, len(text), most)
        text, first = text[low:high], first + low
    elif scene.toolkit is Toolkit.CHROMIUM and end > start:
        start, end = chromium_selection(await whole_text(scene, node.path, end), caret, start, end)
    found: Data = {"value": plain(text)}
    if length > most:
        found["excerpt"] = {"start": first, "length": length}
    if caret >= 0:
        found["caret"] = caret
    if end > start >= 0:
        found["selection"] = {"start": start, "end": end}
    return found
