"""Writes shake.json: synthetic mouse traces, the same on every run. Usage: python3 test/vectors/make_shake.py"""

import itertools
import json
import math
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

RULES = {"reversals": 5, "windowMs": 800, "minStroke": 80, "straightness": 0.85}

Point = tuple[float, float]
# How long it lasts, where the pointer is at each second from its start, and whether a button is down.
Move = tuple[float, Callable[[float], Point], bool]

chance = random.Random(1)


def reach(start: Point, end: Point, seconds: float, down: bool = False) -> Move:
    """A hand's stroke: the minimum-jerk profile, along a slight arc."""
    dx, dy, bow = end[0] - start[0], end[1] - start[1], chance.uniform(-0.08, 0.08)

    def at(time: float) -> Point:
        u = time / seconds
        along = u**3 * (10 - 15 * u + 6 * u**2)
        aside = bow * math.sin(math.pi * along)
        return start[0] + dx * along - dy * aside, start[1] + dy * along + dx * aside

    return seconds, at, down


def swings(
    count: int, length: float, seconds: float, angle: float = 0, drift: float = 0, down: bool = False
) -> list[Move]:
    points = []
    for index in range(count + 1):
        along, aside = (index % 2) * length + chance.uniform(-0.08, 0.08) * length, index * drift
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        points.append((along * cos - aside * sin, along * sin + aside * cos))
    return [reach(points[i], points[i + 1], seconds * chance.uniform(0.9, 1.1), down) for i in range(count)]


def loops(width: float, height: float, per_second: float, down: bool = False) -> list[Move]:
    def at(time: float) -> Point:
        turn = 2 * math.pi * per_second * time
        return width / 2 * math.cos(turn), height / 2 * math.sin(turn)

    return [(4 / per_second, at, down)]


def errands() -> list[Move]:
    """Quick trips across the screen, each overshooting and coming back."""
    moves, here = [], (0.0, 0.0)
    for _ in range(5):
        goal = (chance.uniform(-700, 700), chance.uniform(-400, 400))
        past = (goal[0] + (goal[0] - here[0]) * 0.1, goal[1] + (goal[1] - here[1]) * 0.1)
        moves += [reach(here, past, chance.uniform(0.16, 0.24)), reach(past, goal, chance.uniform(0.09, 0.13))]
        here = goal
    return moves


def clicking() -> list[Move]:
    moves = []
    for seconds, at, _ in swings(7, 200, 0.13):
        end = at(seconds)
        moves += [(seconds, at, False), reach(end, end, 0.04, down=True)]
    return moves


KINDS: list[tuple[str, bool, Callable[[], list[Move]]]] = [
    ("a brisk shake", True, lambda: swings(7, 250, 0.11)),
    ("a small, quick shake", True, lambda: swings(8, 120, 0.07)),
    ("a wide, slow shake", True, lambda: swings(7, 600, 0.17)),
    ("a shake up and down", True, lambda: swings(7, 200, 0.12, angle=90)),
    ("a slanted shake that drifts", True, lambda: swings(7, 220, 0.12, angle=35, drift=25)),
    ("fast mousing with overshoots", False, errands),
    ("a wiggle to find the pointer", False, lambda: swings(4, 200, 0.11)),
    ("fidgeting", False, lambda: swings(10, 45, 0.08)),
    ("following lines while reading", False, lambda: swings(6, 500, 0.27, drift=12)),
    ("clicking two buttons by turns", False, clicking),
    ("circling something", False, lambda: loops(260, 260, 4)),
    ("circling a word", False, lambda: loops(240, 150, 3.5)),
    ("drawing flat loops", False, lambda: loops(300, 60, 4, down=True)),
    ("scribbling", False, lambda: swings(9, 220, 0.09, drift=10, down=True)),
    ("dragging a slider to and fro", False, lambda: swings(7, 300, 0.15, down=True)),
]


def sample(moves: list[Move], hz: int) -> dict[str, Any]:
    places: list[list[int]] = []
    buttons, held, start = [], False, 0.0
    for seconds, at, down in moves:
        if down != held:
            buttons.append(len(places))
            held = down
        while (time := len(places) / hz - start) < seconds:
            places.append([round(axis + chance.gauss(0, 0.4)) for axis in at(time)])
        start += seconds
    steps = [now[axis] - before[axis] for before, now in itertools.pairwise(places) for axis in (0, 1)]
    return {"hz": hz, "buttons": buttons, "steps": " ".join(map(str, steps))}


def main() -> None:
    traces = [
        json.dumps({"name": name, "shake": shake, **sample(make(), hz)})
        for name, shake, make in KINDS
        for hz in (60, 125, 1000)
    ]
    lines = ",\n".join(traces)
    Path(__file__).with_name("shake.json").write_text(
        f'{{"rules": {json.dumps({"shake": RULES})}, "traces": [\n{lines}\n]}}\n'
    )


if __name__ == "__main__":
    main()
