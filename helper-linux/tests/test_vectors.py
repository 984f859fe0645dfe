"""The state machines against test/vectors, which every helper passes."""

import itertools
import json
from pathlib import Path

import pytest
from halohand_helper.control.fence import Fence
from halohand_helper.control.keys import escape_effect, stop_key_effect
from halohand_helper.control.lock import Lock
from halohand_helper.control.shake import Shake

LOCK, FENCE, KEYS, SHAKE = (
    json.loads((Path(__file__).parents[2] / "test" / "vectors" / f"{name}.json").read_text())
    for name in ("lock", "fence", "keys", "shake")
)


class Clock:
    now = 0

    def __call__(self):
        return self.now


def play(case, clock, machine, **renamed):
    for clock.now, operation, arguments, *expected in case["steps"]:
        result = (renamed.get(operation) or getattr(machine, operation))(*arguments)
        if expected:
            assert result == expected[0], (clock.now, operation, arguments)


@pytest.mark.parametrize("case", LOCK["cases"], ids=lambda case: case["name"])
def test_lock(case):
    lock = Lock(clock := Clock())
    play(
        case,
        clock,
        lock,
        take=lambda agent, epoch: lock.take(agent, epoch, LOCK["rules"]["idleReleaseMs"]),
        holder=lambda: lock.holder,
        stoppedAgoMs=lambda: lock.stopped_ago_ms,
    )


@pytest.mark.parametrize("case", FENCE["cases"], ids=lambda case: case["name"])
def test_fence(case):
    fence = Fence(clock := Clock())
    play(
        case,
        clock,
        fence,
        verdict=lambda pid: list(fence.verdict(pid, FENCE["rules"]["fenceMs"])),
        touchedAt=fence.touched_at,
    )


@pytest.mark.parametrize("row", KEYS["escape"], ids=str)
def test_escape(row):
    effect = escape_effect(
        controlled=row["controlled"], escape_stops=row["escapeStops"], focus_in_host=row["focusInHost"]
    )
    assert effect == row["effect"]


@pytest.mark.parametrize("row", KEYS["stopKey"], ids=str)
def test_stop_key(row):
    assert stop_key_effect(agents=row["agents"]) == row["effect"]


@pytest.mark.parametrize("trace", SHAKE["traces"], ids=lambda trace: f"{trace['name']} at {trace['hz']} Hz")
def test_shake(trace):
    shake = Shake(clock := Clock(), SHAKE["rules"]["shake"])
    steps = [int(step) for step in trace["steps"].split()]
    xs, ys = (itertools.accumulate(steps[axis::2], initial=0) for axis in (0, 1))
    seen = False
    for index, (x, y) in enumerate(zip(xs, ys, strict=True)):
        clock.now = index * 1000 / trace["hz"]
        if index in trace["buttons"]:
            shake.button(down=trace["buttons"].index(index) % 2 == 0)
        seen |= shake.move(x, y)
    assert seen == trace["shake"]
