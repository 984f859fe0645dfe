"""The primitives that change or select text."""

from ..failure import Failure
from ..parts import Action
from . import calls
from .fields import marks, text_from
from .native import FLOWS_FROM, FLOWS_TO
from .node import Node
from .offsets import to_units, units
from .scene import Scene
from .toolkits import Toolkit
from .wire import Call
from .writer import selection_goes_on


def _caret(offset: int) -> Call:
    return calls.method("Text.SetCaretOffset", "i", offset)


def _checked(scene: Scene, text: str) -> str:
    if scene.toolkit is Toolkit.JAVA and units(text) != len(text):
        # It would put in that character's bytes, and drop what follows.
        raise Failure("unsupported_capability", "Java's accessibility cannot take an emoji.", "none")
    if "\0" in text:
        raise Failure("invalid_argument", "The text holds a NUL character, which no field can take.")
    return text


async def set_text(scene: Scene, action: Action, node: Node, text: str) -> None:
    change = calls.method("EditableText.SetTextContents", "s", _checked(scene, text))
    await scene.app.send(action, node.path, change)


async def insert_text(scene: Scene, action: Action, node: Node, text: str) -> None:
    length, _, start, end = await marks(scene, node.path)
    if start < 0:
        start = end = length
    elif scene.toolkit is Toolkit.OFFICE and await _spans_paragraphs(scene, node, start == 0, end == length):
        raise Failure(
            "unsupported_capability", "Accessibility cannot replace a selection of several paragraphs.", "none"
        )
    # GTK counts this length in bytes, Qt in UTF-16 units.
    size = units(text) if scene.toolkit is Toolkit.QT else len(text.encode())
    changes = [calls.method("EditableText.DeleteText", "ii", start, end)] if end > start else []
    changes.append(calls.method("EditableText.InsertText", "isi", start, _checked(scene, text), size))
    await scene.app.send(action, node.path, *changes)
    # The field may have taken less than it was given, so the caret goes before what followed it.
    now, caret = await scene.link.ask(node.path, calls.LENGTH, calls.CARET)
    splits = scene.toolkit is Toolkit.OFFICE and "\n" in text
    if now is not None and not splits and caret != (after := max(now - (length - end), 0)):
        await scene.app.send(action, node.path, _caret(after))


async def _spans_paragraphs(scene: Scene, node: Node, at_start: bool, at_end: bool) -> bool:
    return (at_start and await selection_goes_on(scene, node.path, FLOWS_FROM)) or (
        at_end and await selection_goes_on(scene, node.path, FLOWS_TO)
    )


async def select_text(scene: Scene, action: Action, node: Node, start: int, end: int) -> None:
    if scene.toolkit.counts_utf16:
        _, text = await text_from(scene, node.path, 0, end + 1)
        length, native = len(text), (to_units(text, start), to_units(text, end))
    else:
        length, native = await scene.link.one(node.path, calls.LENGTH) or 0, (start, end)
    if not 0 <= start <= end <= length:
        raise Failure("invalid_argument", f"The range {start} to {end} is not within the text's {length} characters.")
    # Placing the caret clears the selection, after which every toolkit takes a new one.
    changes = [_caret(native[1])]
    if end > start:
        changes.append(calls.method("Text.AddSelection", "ii", *native))
    await scene.app.send(action, node.path, *changes)
