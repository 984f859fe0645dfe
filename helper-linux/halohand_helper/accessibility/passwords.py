"""Which fields hide their text. One that ever did stays withheld, so that "Show password" reveals nothing."""

import re

from ..failure import Failure
from . import calls
from .native import Role, State
from .node import Node
from .scene import Scene
from .toolkits import Toolkit

_REMEMBERED = 4096
_DRAWN_LINE = calls.method("Text.GetStringAtOffset", "iu", 0, 3)
_FIRST_CHARACTERS = calls.text_between(0, 2)
_MASKS = "●•*∗✱⁕"
_ASKS_FOR_SECRET = re.compile(r"pass(word|phrase|code|wort)|mot de passe|contraseña|\bPIN\b", re.IGNORECASE)
_MASKED_RUN = re.compile("[●•]{2,}")


def is_masked(drawn: str, start_of_text: str) -> bool:
    return len(set(drawn)) == 1 and (drawn[0] in _MASKS or not drawn.startswith(start_of_text))


def without_masks(name: str) -> str:
    """A browser makes a name from an element's content, a password field's bullets included."""
    return _MASKED_RUN.sub("", name)


async def is_password(scene: Scene, node: Node) -> bool:
    known = scene.app.passwords
    if node.path in known:
        return True
    hides = node.native_role == Role.PASSWORD_TEXT
    if not hides and scene.toolkit is Toolkit.GTK4 and node.role == "textbox" and not node.state & State.MULTI_LINE:
        # A GTK 4 entry that hides its text has a plain role and hands the text out. Only what it draws tells.
        drawn, start = await scene.link.ask(node.path, _DRAWN_LINE, _FIRST_CHARACTERS)
        if not (drawn and drawn[0]):
            return bool(_ASKS_FOR_SECRET.search(node.name))
        hides = is_masked(drawn[0], start or "")
    if hides:
        known[node.path] = None
        if len(known) > _REMEMBERED:
            del known[next(iter(known))]
    return hides


async def refuse_password(scene: Scene, node: Node) -> None:
    if await is_password(scene, node):
        raise Failure("password_field", "The element is a password field.")
