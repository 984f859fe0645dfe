import asyncio
import random

import pytest
from halohand_helper.accessibility.frames import match_frame
from halohand_helper.accessibility.geometry import fit, way_to
from halohand_helper.accessibility.native import Role, State
from halohand_helper.accessibility.node import Node
from halohand_helper.accessibility.siblings import in_view
from halohand_helper.parts import Rect, Window


def window(twin=0):
    title, bounds = "Notes", Rect(100, 120, 400, 300)
    frame = Rect(bounds.x - 1, bounds.y - 20, bounds.width + 2, bounds.height + 25)
    return Window(1, 1, "1", title, bounds, frame, shown=True, popups=(), surface=bounds, twin=twin)


def top(path, name, extents, state=State.SHOWING):
    return Node(path, Role.FRAME, state, name, 1, "window", extents)


@pytest.mark.parametrize(
    ("extents", "positioned", "inner"),
    [
        pytest.param((99, 100, 402, 325), True, (110, 130, 20, 10), id="with decorations"),
        pytest.param((100, 120, 400, 300), True, (110, 130, 20, 10), id="without"),
        pytest.param((50, 60, 200, 150), True, (55, 65, 10, 5), id="at twice the scale"),
        pytest.param((0, 0, 400, 300), False, (10, 10, 20, 10), id="with no position"),
        pytest.param((0, 0, 390, 290), False, (5, 5, 20, 10), id="inside a border"),
    ],
)
def test_extents_land_on_the_same_pixels(extents, positioned, inner):
    shown = window()
    assert fit(extents, [shown.bounds, shown.frame], positioned)[1].rect(inner) == Rect(110, 130, 20, 10)


def test_two_windows_of_one_title_are_told_apart_by_position():
    tops = [top("/far", "Notes", (700, 120, 400, 300)), top("/near", "Notes", (100, 120, 400, 300))]
    assert match_frame(tops, window(), positioned=True)[0].path == "/near"


def test_windows_that_nothing_tells_apart_go_by_their_order():
    tops = [top(path, "Notes", (0, 0, 400, 300)) for path in ("/first", "/second")]
    assert [match_frame(tops, window(twin=twin), positioned=False)[0].path for twin in (0, 1)] == ["/first", "/second"]


def test_a_closed_dialog_of_the_same_title_is_passed_over():
    tops = [top("/closed", "Notes", (100, 120, 400, 300), state=0), top("/open", "Notes", (100, 120, 400, 300))]
    assert match_frame(tops, window(), positioned=True)[0].path == "/open"


def test_a_window_with_no_object_is_not_given_anothers():
    assert match_frame([top("/other", "Settings", (0, 0, 800, 600))], window(), positioned=True) is None


def test_scrolling_goes_only_along_the_axis_that_is_cut_off():
    view = Rect(0, 0, 100, 100)
    assert way_to(Rect(10, 500, 20, 20), view) == (0, 460)
    assert way_to(Rect(10, 10, 20, 20), view) == (0, 0)


def search(boxes, view):
    asked = []

    async def measure(indexes):
        asked.extend(indexes)
        return [boxes[index] for index in indexes]

    return asyncio.run(in_view(len(boxes), view, measure)), len(asked)


@pytest.mark.parametrize("seed", range(30))
def test_every_row_in_view_is_found_among_thousands(seed):
    chance = random.Random(seed)
    boxes, y, per_line = [], 0, chance.choice([1, 1, 6])
    while len(boxes) < 5000:
        height = chance.randint(10, 60)
        boxes += [Rect(0, y, 50, height)] * per_line
        y += height
    view = Rect(0, chance.choice([0, y - 600, chance.randrange(y)]), 300, 600)
    shown = [index for index, box in enumerate(boxes) if box.y < view.y + view.height and box.y + box.height > view.y]
    stretch, asked = search(boxes, view)
    assert set(shown) <= set(stretch)
    assert len(stretch) <= len(shown) + 8
    assert asked < 80


def test_items_in_no_order_are_all_looked_at():
    assert search([Rect(0, (500 - index) * 20, 50, 20) for index in range(500)], Rect(0, 0, 100, 100))[0] is None


def test_items_that_do_not_say_where_they_are_stay_in():
    assert search([None] * 500, Rect(0, 0, 100, 100))[0] == range(500)
