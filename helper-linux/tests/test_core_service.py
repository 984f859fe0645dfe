"""Framing, dispatch and the service's life, over a real socket."""

import asyncio
import contextlib
import logging
import os
import random
import subprocess
import sys
from pathlib import Path

import msgpack
import pytest
from halohand_helper.claim import claim
from halohand_helper.failure import Failure
from halohand_helper.framing import MAX_FRAME_BYTES, encode, read_frame
from halohand_helper.log import _Discreet
from halohand_helper.service import Service

CLICK = {"do": "click", "at": {"x": 1, "y": 1}, "button": "left", "count": 1, "modifiers": []}
ACT = {"window": 1, "pid": 1, "start": "", "epoch": 0, "foreground": False, "steps": [CLICK]}
ACT["settle"] = {"firstMs": 0, "quietMs": 0, "maxMs": 0}


class Peer:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    def send(self, number, op, args=None, timeout_ms=60_000):
        self.writer.write(encode({"id": number, "op": op, "args": args or {}, "timeoutMs": timeout_ms}))

    async def reply(self):
        try:
            return await read_frame(self.reader)
        except ConnectionResetError:
            return None


class Served:
    """`hello` answers at once, `act` sends something and then hangs, and the other operations misbehave."""

    def __init__(self, path, needed=lambda: False, linger_s=60):
        self.path, self.service = str(path), Service(str(path), needed, linger_s)
        self.acting, self.let_go, self.left = asyncio.Event(), asyncio.Event(), asyncio.Event()

    async def perform(self, request):
        if request.op == "status":
            raise KeyError("words from the " + "screen")
        if request.op == "installed":
            return {"apps": bytes(MAX_FRAME_BYTES)}
        if request.op == "windows":
            raise Failure("window_not_found", "gone")
        if request.op == "relay":
            self.service.relay.send(request.client, request.args["message"], request.args.get("to"))
        if request.op == "act":
            request.delivery = "maybe"
            self.acting.set()
            try:
                await asyncio.Future()
            finally:
                await asyncio.sleep(0)
                self.let_go.set()
        return {"pid": request.client.pid}

    async def connect(self):
        while True:
            with contextlib.suppress(FileNotFoundError, ConnectionRefusedError):
                return Peer(*await asyncio.open_unix_connection(self.path))
            await asyncio.sleep(0)


@pytest.fixture
def run(tmp_path):
    def run(scenario, **options):
        async def main():
            served = Served(tmp_path / "s", **options)
            served.running = asyncio.create_task(served.service.run(served.perform, lambda _: served.left.set()))
            await scenario(served, await served.connect())
            served.service.leave()
            await served.running

        asyncio.run(asyncio.wait_for(main(), 20))

    return run


def test_a_slow_request_holds_up_no_other_and_can_be_cancelled(run):
    async def scenario(served, peer):
        peer.send(1, "act", ACT)
        peer.send(2, "hello")
        assert await peer.reply() == {"id": 2, "result": {"pid": os.getpid()}}
        peer.writer.write(encode({"cancel": 1}) * 2 + encode({"cancel": 99}))
        error = (await peer.reply())["error"]
        assert (error["code"], error["delivery"]) == ("cancelled", "maybe")
        assert served.let_go.is_set()

    run(scenario)


def test_a_request_that_is_cancelled_before_it_starts_never_runs(run):
    async def scenario(served, peer):
        peer.writer.write(encode({"id": 1, "op": "act", "args": ACT, "timeoutMs": 60_000}) + encode({"cancel": 1}))
        assert (await peer.reply())["error"]["delivery"] == "none"
        assert not served.acting.is_set()

    run(scenario)


def test_a_request_past_its_time_answers_action_timeout(run):
    async def scenario(_, peer):
        peer.send(1, "act", ACT, timeout_ms=1)
        assert (await peer.reply())["error"]["code"] == "action_timeout"

    run(scenario)


@pytest.mark.parametrize(
    ("op", "args", "place"),
    [
        ("perform", {}, "request.op"),
        (["hello"], {}, "request.op"),
        ("hello", [1], "hello: args"),
        ("change", {"waitMs": float("nan")}, "args.waitMs"),
        ("change", {"waitMs": 1, "pid": None}, "args.pid"),
        ("act", ACT | {"epoch": True}, "args.epoch"),
        ("act", ACT | {"steps": [CLICK, {"do": "run"}]}, "args.steps[1].do"),
        ("act", ACT | {"steps": [CLICK | {"modifiers": ["hyper"]}]}, "args.steps[0].modifiers[0]"),
    ],
)
def test_a_bad_request_is_told_where_and_the_connection_lives(run, op, args, place):
    async def scenario(_, peer):
        peer.send(1, op, args)
        error = (await peer.reply())["error"]
        assert error["code"] == "protocol_error" and place in error["message"]
        peer.send(2, "hello")
        assert "result" in await peer.reply()

    run(scenario)


def framed(body):
    return len(body).to_bytes(4, "big") + body


BROKEN = {
    "cut in its length": b"\0\0",
    "cut in its body": framed(bytes(100))[:50],
    "too long": (MAX_FRAME_BYTES + 1).to_bytes(4, "big"),
    "empty": framed(b""),
    "a list": framed(msgpack.packb([1])),
    "no id": encode({"op": "hello"}),
    "deeply nested": framed(b"\x81\xa1a" + b"\x91" * 100_000 + b"\0"),
    "a list that claims four billion items": framed(b"\xdd\xff\xff\xff\xff"),
    "a map as a key": framed(b"\x81\x80\x00"),
    **{f"noise {seed}": framed(random.Random(seed).randbytes(64)) for seed in range(5)},
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_frame_closes_that_connection_alone(run, name, caplog):
    async def scenario(served, peer):
        other = await served.connect()
        peer.writer.write(BROKEN[name])
        if name.startswith("cut"):
            peer.writer.write_eof()
        assert await peer.reply() is None
        other.send(1, "hello")
        assert "result" in await other.reply()

    run(scenario)
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def test_each_kind_of_failure_answers_and_the_log_quotes_none(run, caplog):
    async def scenario(_, peer):
        codes = {"status": "computer_use_unavailable", "installed": "protocol_error", "windows": "window_not_found"}
        for op, code in codes.items():
            peer.send(1, op)
            error = (await peer.reply())["error"]
            assert error["code"] == code and "from the screen" not in error["message"]

    run(scenario)
    written = "".join(map(_Discreet().format, caplog.records))
    assert "KeyError" in written and "from the screen" not in written


def test_a_client_that_dies_loses_its_running_action(run):
    async def scenario(served, peer):
        peer.send(1, "act", ACT)
        await served.acting.wait()
        peer.writer.transport.abort()
        await served.let_go.wait()
        assert served.left.is_set() and not served.service.clients

    run(scenario)


def test_a_relay_reaches_the_others_or_one_and_tells_when_its_sender_leaves(run):
    async def scenario(served, panel):
        one, two = await served.connect(), await served.connect()
        two.send(1, "hello")
        await two.reply()
        panel.send(1, "relay", {"message": "who?"})
        assert "result" in await panel.reply()
        asked = await one.reply()
        assert asked["message"] == "who?" and await two.reply() == asked
        one.send(1, "relay", {"message": "me", "to": asked["from"]})
        assert (await panel.reply())["message"] == "me"
        panel.writer.close()
        assert await two.reply() == {"event": "relay", "from": asked["from"]}

    run(scenario)


def test_another_user_is_turned_away(run, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda uid=os.getuid(): uid + 1)  # noqa: B008

    async def scenario(_, peer):
        peer.send(1, "hello")
        assert await peer.reply() is None

    run(scenario)


def test_it_leaves_after_its_last_client_once_it_is_not_needed(run):
    answers = [True, True, False]

    async def scenario(served, peer):
        peer.writer.close()
        await served.running
        assert not answers

    run(scenario, needed=lambda: answers.pop(0), linger_s=0.02)


def test_a_second_helper_yields_to_one_that_answers(run):
    async def scenario(served, _):
        assert claim(served.path)
        assert not await asyncio.to_thread(claim, served.path)

    run(scenario)


def test_no_display_is_one_line_and_exit_1(tmp_path):
    command = [sys.executable, "-m", "halohand_helper", "--socket", tmp_path / "s", "--version", "v"]
    ended = subprocess.run(command, cwd=Path(__file__).parents[1], env={}, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (1, "no display: DISPLAY is not set\n")
