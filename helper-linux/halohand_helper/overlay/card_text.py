"""Makes an app's or an agent's words fit to stand on a card."""

import re

# Controls, and the marks that reverse the direction of text, with which a name could pose as another.
_DECEIVING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def bounded(text: str, length: int, lines: int = 1) -> str:
    """Cuts from the middle, as the end of a path or a command says as much as its start."""
    if len(text) > length:
        text = f"{text[: length // 2]}…{text[len(text) - (length - 1) // 2 :]}"
    *first, rest = _DECEIVING.sub("\ufffd", text).replace("\t", " ").split("\n", lines - 1)
    return "\n".join([*first, rest.replace("\n", " ↵ ")])
