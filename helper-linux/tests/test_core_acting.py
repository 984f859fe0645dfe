"""Gates, delivery and settling, with stand-ins for the desktop and a clock that jumps to each timer."""

import asyncio
import selectors
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import msgpack
import pytest
from halohand_helper import acting, clock, scope, settling
from halohand_helper.client import Client
from halohand_helper.control.charge import Charge
from halohand_helper.failure import Failure
from halohand_helper.scope import Scopes

APP, OTHER, CARD = 11, 12, 13
RULES = {"idleReleaseMs": 60_000, "fenceMs": 3000, "escapeStops": True, "shake": {}}
TYPE = {"do": "type", "text": "abcde"}


class JumpingSelector(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        self.now += timeout
        return []


class Desktop:
    """A window's id is its pid. The hand sends a character every 10 ms."""

    def __init__(self):
        self.typed, self.listeners, self.working, self.stopped, self.closed = "", [], set(), False, False
        self.blocked_until = self.managing_until = 0
        self.windows = Mock(
            find=lambda id: None if self.closed else SimpleNamespace(id=id, pid=id, start="s", modality_unknown=False),
            listen=lambda changed: self.listeners.append(changed) or self.listeners.clear,
            listing=lambda: {"windows": []},
            focused_pid=lambda: APP,
            pid_at=lambda x, y: x,
        )
        self.accessibility = Mock(ping=self.ping, listen=AsyncMock(return_value=Mock()), perform=self.perform)
        self.watcher = Mock(lost=False, idle_ms=Mock(return_value=(1e6, 1e6)), pointer=lambda: (OTHER, 0))
        self.hand = Mock(perform=self.perform, stop_lag_s=0)
        self.charge = Charge(self.windows, self.hand, self.watcher, Mock())
        scopes = Scopes(self.windows, lambda pid: pid == CARD)
        self.actor = acting.Actor(
            scopes, self.charge, self.windows, self.hand, self.accessibility, Mock(), self.ping_manager
        )
        self.heard = asyncio.Queue()
        writer = Mock(is_closing=lambda: False, write=lambda frame: self.heard.put_nowait(msgpack.unpackb(frame[4:])))
        writer.transport.get_write_buffer_size.return_value = 0
        self.client = Client(writer, 1, lambda request: getattr(self.actor, request.op)(request))
        self.charge.join(self.client, "one", RULES)

    async def ping(self, _):
        await asyncio.sleep(max(self.blocked_until - clock.now_ms(), 0) / 1000)

    async def ping_manager(self):
        await asyncio.sleep(max(self.managing_until - clock.now_ms(), 0) / 1000)

    async def perform(self, action, step):
        if step["do"] == "move":
            raise Failure("window_not_focused", "covered")
        if step["do"] == "focus":
            action.sending()
        for character in step.get("text", ""):
            await asyncio.sleep(0.01)
            await action.last_look.take()
            action.sending()
            self.typed += character

    def at(self, ms, happening):
        asyncio.get_running_loop().call_later(ms / 1000, happening)

    def announce(self):
        self.listeners[0]()

    async def ask(self, op, args):
        self.client._receive({"id": 1, "op": op, "args": {"epoch": 0} | args, "timeoutMs": 600_000})
        while "event" in (reply := await self.heard.get()):
            pass
        return (reply["error"]["code"], reply["error"]["delivery"]) if "error" in reply else reply["result"]

    def act(self, *steps, pid=APP, **args):
        settle = {"firstMs": 60, "quietMs": 8, "maxMs": 1500}
        scope = {"window": pid, "pid": pid, "start": "s"}
        return self.ask("act", scope | {"steps": list(steps), "foreground": False, "settle": settle} | args)

    def control(self):
        return self.ask("control", {"in": {"window": APP, "pid": APP, "start": "s"}, "waitMs": 20_000})


@pytest.fixture
def run(monkeypatch):
    selector = JumpingSelector()
    loop = asyncio.SelectorEventLoop(selector)
    monkeypatch.setattr(loop, "time", lambda: selector.now)
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=loop.time))

    async def main(scenario):
        desktop = Desktop()
        monkeypatch.setattr(settling, "working_threads", lambda _: set(desktop.working))
        monkeypatch.setattr(settling, "is_newcomer", lambda thread, _: thread == "plug-in")
        monkeypatch.setattr(scope, "is_stopped", lambda _: desktop.stopped)
        return await scenario(desktop), desktop.typed, round(clock.now_ms())

    yield lambda scenario: loop.run_until_complete(main(scenario))
    loop.close()


@pytest.mark.parametrize(
    ("happening", "code"),
    [
        (lambda d: d.charge.pressed_key(escape=True), "cancelled"),
        (lambda d: d.charge.pressed_stop_key(), "cancelled"),
        (lambda d: d.charge.release(d.client), "cancelled"),
        (lambda d: d.charge.pressed_key(escape=False), "user_active"),
        (lambda d: d.charge.pressed_button(APP, 0, held=False), "user_active"),
        (lambda d: setattr(d, "closed", True), "window_not_found"),
        (lambda d: setattr(d, "stopped", True), "action_timeout"),
    ],
)
@pytest.mark.parametrize(("ms", "delivery", "typed"), [(5, "none", ""), (25, "maybe", "ab")])
def test_a_gate_that_closes_lets_no_further_event_through(run, happening, code, ms, delivery, typed):
    def scenario(desktop):
        desktop.at(ms, lambda: happening(desktop))
        return desktop.act(TYPE)

    assert run(scenario)[:2] == ((code, delivery), typed)


@pytest.mark.parametrize(("ms", "expected"), [(5, (("element_not_found", "none"), "")), (15, (None, "abcde"))])
def test_premises_are_checked_after_every_wait_before_the_first_event_and_not_again(run, ms, expected):
    def scenario(desktop):
        confirm = desktop.accessibility.confirm = AsyncMock(return_value=AsyncMock(return_value=True))
        desktop.at(ms, lambda: setattr(confirm, "side_effect", Failure("element_not_found", "renamed")))
        return desktop.act(TYPE, premises=[{"handle": "1", "role": "textbox", "name": "Name"}])

    assert run(scenario)[:2] == expected


@pytest.mark.parametrize(
    ("second_look", "expected"),
    [(Failure("element_not_found", "renamed"), (("element_not_found", "none"), "")), (AsyncMock(), (None, "abcde"))],
)
def test_an_answer_that_changes_at_the_last_moment_has_the_premises_checked_again(run, second_look, expected):
    def scenario(desktop):
        desktop.accessibility.confirm = AsyncMock(side_effect=[AsyncMock(return_value=False), second_look])
        return desktop.act(TYPE, premises=[{"handle": "1", "role": "textbox", "name": "Name"}])

    assert run(scenario)[:2] == expected


def test_a_stop_that_shows_first_as_the_persons_input_is_answered_as_a_stop(run):
    def scenario(desktop):
        desktop.hand.stop_lag_s = 0.3
        desktop.at(25, lambda: desktop.charge.pressed_key(escape=False))
        desktop.at(200, desktop.charge.pressed_stop_key)
        return desktop.act(TYPE)

    assert run(scenario)[:2] == (("cancelled", "maybe"), "ab")


def test_a_long_text_is_typed_unheard_and_what_follows_it_is_waited_for(run):
    typed_when_listening = []

    def scenario(desktop):
        desktop.accessibility.listen.side_effect = lambda *_: typed_when_listening.append(len(desktop.typed)) or Mock()
        desktop.at(2005, desktop.announce)
        return desktop.act({"do": "type", "text": "a" * 200})

    assert run(scenario)[2] == 2013
    assert typed_when_listening == [200]


def test_an_escape_that_the_loop_has_not_read_yet_still_comes_first(run):
    def scenario(desktop):
        desktop.watcher.poll = lambda: desktop.typed == "ab" and desktop.charge.pressed_key(escape=True)
        return desktop.act(TYPE)

    assert run(scenario)[:2] == (("cancelled", "maybe"), "ab")


@pytest.mark.parametrize(
    ("steps", "args", "expected"),
    [
        ([TYPE], {"epoch": 1}, "cancelled"),
        ([TYPE], {"start": "another"}, "window_not_found"),
        ([TYPE], {"pid": CARD}, "app_blocked"),
        ([{"do": "drag", "from": {"x": 0, "y": 0}, "to": {"x": 0, "y": 0}, "toWindow": CARD}], {}, "app_blocked"),
        ([{"do": "focus", "handle": "h"}, {"do": "move", "to": {"x": 0, "y": 0}}], {}, "window_not_focused"),
    ],
)
def test_a_refusal_delivers_nothing(run, steps, args, expected):
    assert run(lambda desktop: desktop.act(*steps, **args))[:2] == ((expected, "none"), "")


def test_a_step_that_is_refused_after_another_has_acted_is_a_maybe(run):
    move = {"do": "move", "to": {"x": 0, "y": 0}}
    assert run(lambda desktop: desktop.act(TYPE, move))[0] == ("window_not_focused", "maybe")


@pytest.mark.parametrize(
    ("happening", "expected"),
    [
        (lambda d: setattr(d, "stopped", True), ("action_timeout", "maybe")),
        (lambda d: d.charge.pressed_stop_key(), ("cancelled", "performed")),
    ],
)
def test_a_failure_while_settling_says_what_was_delivered(run, happening, expected):
    def scenario(desktop):
        desktop.at(55, lambda: happening(desktop))
        return desktop.act(TYPE)

    assert run(scenario)[:2] == (expected, "abcde")


def test_control_waits_out_the_idle_clock_and_then_lets_the_action_run(run):
    def scenario(desktop):
        desktop.watcher.idle_ms.return_value = (1000, 1e6)
        return desktop.control()

    assert run(scenario) == (False, "", 2000)


def test_control_gives_up_on_a_person_who_keeps_typing(run):
    async def scenario(desktop):
        await desktop.control()
        desktop.charge.pressed_key(escape=False)
        for second in range(30):
            desktop.at(second * 1000, lambda: desktop.charge.pressed_key(escape=False))
        return await desktop.control()

    assert run(scenario) == (True, "", 20_000)


def test_a_minute_of_idleness_ends_the_watch_and_frees_escape(run):
    async def scenario(desktop):
        await desktop.control()
        desktop.watcher.swallow.assert_called_with(escape=True, stop_key=True)
        await asyncio.sleep(60.001)
        desktop.watcher.swallow.assert_called_with(escape=False, stop_key=True)
        desktop.watcher.watch.assert_called_with(presses=False, motion=False)
        desktop.hand.rest.assert_called_once()
        return desktop.charge.holder

    assert run(scenario)[0] is None


def announces(desktop):
    desktop.at(1, desktop.announce)


def computes_a_dialog(desktop):
    desktop.at(1, desktop.announce)
    desktop.at(1, lambda: desktop.working.add("main"))
    desktop.at(400, desktop.working.clear)


def waits_in_its_handler(desktop):
    desktop.at(1, desktop.announce)
    desktop.at(1, lambda: setattr(desktop, "blocked_until", 400))


def awaits_the_window_manager(desktop):
    desktop.at(1, desktop.announce)
    desktop.managing_until = 40
    desktop.at(39, desktop.announce)


def plays_a_video(desktop):
    desktop.working.add("decoder")
    desktop.at(1, desktop.announce)


def starts_a_plug_in(desktop):
    desktop.at(1, desktop.announce)
    for start, end in ((1, 50), (150, 200)):
        desktop.at(start, lambda: desktop.working.add("plug-in"))
        desktop.at(end, desktop.working.clear)


def never_finishes(desktop):
    desktop.at(1, lambda: desktop.working.add("main"))


@pytest.mark.parametrize(
    ("app", "ms"),
    [
        (announces, 9),
        (lambda _: None, 60),
        (computes_a_dialog, 408),
        (waits_in_its_handler, 408),
        (awaits_the_window_manager, 47),
        (plays_a_video, 9),
        (starts_a_plug_in, 400),
        (never_finishes, 1500),
    ],
)
def test_settling_lasts_as_long_as_the_app_needs(run, app, ms):
    def scenario(desktop):
        app(desktop)
        return desktop.act({"do": "action", "handle": "h", "action": "press"})

    failure, _, took = run(scenario)
    assert (failure, took) == (None, pytest.approx(ms, abs=2))
