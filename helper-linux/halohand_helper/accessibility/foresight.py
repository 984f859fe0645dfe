"""Asks at once what the same look asked last time, so that the app answers while the helper works.

A walk learns what to ask next from each reply, which has the two take turns. Only the questions are remembered: every
answer is the app's from within this request.
"""

from collections import OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from . import calls
from .connection import Connection, Link, Replies
from .wire import Call

Question = tuple[tuple[str, ...], tuple[Call, ...]]

# Bounds both the app's wasted work when the window has changed, and the work that one turn of the loop can set off.
_MOST_CALLS = 2000
_LOOKS_KEPT = 64
# Any object can be asked these at any time. An index or a range that has become wrong could upset a toolkit.
_HARMLESS = frozenset(
    {
        *(calls.INDEX, calls.ROWS, calls.COLUMNS, calls.ACTION_COUNT, calls.ITEMS),
        *(calls.STATE, calls.ROLE, calls.NAME, calls.DESCRIPTION, calls.PARENT, calls.CHILD_COUNT, calls.CHILDREN),
        *(calls.INTERFACES, calls.ATTRIBUTES, calls.RELATIONS, *calls.EXTENTS.values()),
        *(calls.LENGTH, calls.CARET, calls.SELECTIONS, calls.NUMBER),
    }
)
_POINTING = calls.at_point(0, 0, calls.SCREEN).fields


class _Ahead(Link):
    """A link on which some questions are already under way."""

    def __init__(self, link: Connection, foreseen: list[Question]) -> None:
        self._link = link
        self._under_way = {question: link.ask_each(list(question[0]), *question[1]) for question in foreseen}
        self._room = _MOST_CALLS
        self.asked: dict[Question, None] = {}

    async def ask_each(self, paths: list[str], *asked: Call) -> list[Any]:
        question = tuple(paths), asked
        if self._room > 0 and paths and asked and (_HARMLESS.issuperset(asked) or asked[0].fields == _POINTING):
            self._room -= len(paths) * len(asked)
            self.asked[question] = None
            # An object that was missing may have been made since, by a question that came in between.
            if (early := self._under_way.pop(question, None)) and None not in (replies := await early):
                return replies
        return await self._link.ask_each(paths, *asked)

    def drop_unused(self) -> None:
        for replies in self._under_way.values():
            _drop(replies)


def _drop(replies: Replies) -> None:
    if not replies.cancel():
        # Marks a failure as seen. The questions that were used have reported it.
        replies.exception()


class Foresight:
    """The latest looks, each at one app. A look only reads."""

    def __init__(self) -> None:
        # What each asked, and whether that was mostly what it had asked the time before.
        self._looks: OrderedDict[Hashable, tuple[list[Question], bool]] = OrderedDict()

    @contextmanager
    def ahead(self, link: Connection, look: Hashable) -> Iterator[Link]:
        earlier, steady = self._looks.pop(look, ([], False))
        ahead = _Ahead(link, earlier if steady else [])
        try:
            yield ahead
        finally:
            ahead.drop_unused()
        repeated = sum(question in ahead.asked for question in earlier)
        self._looks[look] = list(ahead.asked), 2 * repeated >= len(earlier)
        if len(self._looks) > _LOOKS_KEPT:
            self._looks.popitem(last=False)

    def forget(self) -> None:
        self._looks.clear()
