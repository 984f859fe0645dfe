"""What the Wayland back ends decide from plain data."""

import json
import os
import random
import subprocess
import sys
from collections import deque
from pathlib import Path

from halohand_helper.keysyms import keysym_of, read_layout
from halohand_helper.parts import Rect
from halohand_helper.wayland.wire import pack, unpack
from halohand_helper.wayland.wlroots.hyprland import Reading
from halohand_helper.wayland.wlroots.keymap import keys_for, source


def test_arguments_survive_the_wire():
    for text in ("", "a", "abc", "abcd", "日本語"):
        values = (-7, 2**32 - 1, -1.5, text, b"\0\1\2", 9)
        body, descriptors = pack("iufsah", values)
        assert len(body) % 4 == 0
        assert tuple(unpack("iufsah", body, deque(descriptors))) == values


def test_a_lent_key_gives_its_character_to_libxkbcommon():
    characters = [*map(chr, range(0x21, 0x7F)), *"éßЖ€語👍", *map(chr, range(0x4E00, 0x4F00))]
    for seed in range(10):
        chance = random.Random(seed)
        keysyms = [keysym_of(each) for each in chance.sample(characters, chance.randint(1, 200))]
        keys = keys_for(keysyms)
        # The product's reader follows no includes, and these two types are all that the keys use.
        types = 'type "ONE_LEVEL" { modifiers = none; };' + "".join(
            f'type "{name}" {{ modifiers = Shift; map[Shift] = 2; }};' for name in ("TWO_LEVEL", "ALPHABETIC")
        )
        strokes = read_layout(
            source(keys).replace(b'include "complete"', types.encode(), 1).replace(b'include "complete"', b"")
        )
        for keysym in keysyms[:94]:
            assert strokes[keysym][:2] == (keys[keysym].code + 8, keys[keysym].shifted)


def client(address, pid, floating=False, workspace=1):
    place = {"at": [10, 20], "size": [400, 300], "workspace": {"id": workspace, "name": str(workspace)}}
    names = {"title": address, "class": "app", "initialClass": "app"}
    state = {"floating": floating, "hidden": False, "fullscreen": 0, "pinned": False, "xwayland": False}
    return {"address": address, "pid": pid, **place, **names, **state}


def answers(clients, active, layers=(), locked=False):
    monitor = {"name": "DP-1", "x": 0, "y": 0, "width": 3840, "height": 2160, "scale": 2.0, "transform": 1}
    spaces = {"activeWorkspace": {"id": 1}, "specialWorkspace": {"id": 0}}
    levels = {"DP-1": {"levels": {"0": [], "1": [], "2": [], "3": list(layers)}}}
    return "\n\n\n".join(
        map(json.dumps, (clients, [monitor | spaces], {"address": active}, levels, {"locked": locked}))
    )


def test_hyprland_lists_dialogs_in_front_and_other_workspaces_as_not_shown():
    clients = [client("0x1", 7), client("0x2", 8, workspace=2), client("0x3", 7, floating=True)]
    surfaces, monitors = Reading().read(answers(clients, "0x3"))
    assert [(each.title, each.owner, each.focused, each.shown) for each in surfaces] == [
        ("0x3", 1, True, True),
        ("0x2", None, False, False),
        ("0x1", None, False, True),
    ]
    assert monitors[0].area == Rect(0, 0, 1080, 1920)


def test_hyprland_gives_no_window_the_focus_under_a_launcher_or_a_lock():
    layer = {"address": "0x9", "x": 100, "y": 100, "w": 300, "h": 200, "pid": 9}
    for layers, locked, focused in (
        ([layer | {"namespace": "rofi"}], False, False),
        ([], True, False),
        ([layer | {"namespace": "on-screen-display", "pid": os.getpid()}], False, True),
        ([layer | {"namespace": "on-screen-display"}], False, False),
        ([layer | {"namespace": "prompt", "x": 450, "y": 900}], False, False),
        ([layer | {"namespace": "menu", "y": 0, "h": 20}], False, False),
        ([layer | {"namespace": "waybar", "y": 0, "h": 20}], False, True),
    ):
        assert Reading().read(answers([client("0x1", 7)], "0x1", layers, locked))[0][-1].focused is focused


def test_hyprland_shows_no_window_that_a_fullscreen_one_may_hide():
    clients = [client("0x1", 7, floating=True), client("0x2", 8) | {"fullscreen": 2}, client("0x3", 9)]

    def shown(active):
        return [each.pid for each in Reading().read(answers(clients, active))[0] if each.shown]

    assert shown("0x1") == [7, 8]
    assert shown("0x2") == [0, 8]
    clients[0]["overFullscreen"] = False
    assert shown("0x2") == [8]


def test_hyprland_gives_an_address_that_comes_back_a_new_id():
    reading = Reading()
    ids = [
        [each.id for each in reading.read(answers(clients, ""))[0]]
        for clients in ([client("0x1", 7)], [], [client("0x1", 7)])
    ]
    assert ids == [[1], [], [2]]


def test_x11_loads_no_wayland_code():
    loaded = "[name for name in sys.modules if 'wayland' in name]"
    script = f"import sys, halohand_helper.life, halohand_helper.x11.desktop; print({loaded})"
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[1], capture_output=True, text=True, check=True
    )
    assert ran.stdout == f"[]{os.linesep}"
