"""Text offsets. The protocol counts code points, and some toolkits count UTF-16 units."""

OBJECT = "\ufffc"
# Firefox puts this after each character that takes two units, so that its offsets fit.
PADDING = "\ufeff"


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def to_units(text: str, offset: int) -> int:
    return units(text[:offset])


def from_units(text: str, offset: int) -> int:
    """An offset inside a character counts as the one before it."""
    return len(text.encode("utf-16-le")[: 2 * offset].decode("utf-16-le", errors="ignore"))


def chromium_selection(text: str, caret: int, start: int, end: int) -> tuple[int, int]:
    """Chromium converts a selection's ends from UTF-16 once too often. Its caret is right, and is one of those ends."""
    ends = to_units(text, start), to_units(text, end)
    if caret in ends:
        return ends
    if caret in (start, end) or caret < 0:
        return start, end
    return (caret, ends[1]) if abs(caret - ends[0]) < abs(caret - ends[1]) else (ends[0], caret)


def around(caret: int, length: int, most: int) -> tuple[int, int]:
    """The stretch of at most that many characters that has the caret in its middle, as far as the text allows."""
    start = max(0, min(caret - most // 2, length - most))
    return start, min(length, start + most)


def plain(text: str) -> str:
    """A blank stands in for an embedded object, so that offsets stay as they are."""
    return text.replace(OBJECT, " ")
