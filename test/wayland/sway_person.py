"""The person's keyboard and mouse on a wlroots compositor. Takes a line of JSON for each order, and answers it."""

import asyncio
import ctypes
import json
import os
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "helper-linux"))
from halohand_helper.parts import Rect
from halohand_helper.wayland.backend import Monitor
from halohand_helper.wayland.layer import LayerShell
from halohand_helper.wayland.wire import Display
from halohand_helper.wayland.wlroots.probe import Probe

MASKS = {42: 1, 29: 4, 56: 8}
layout, width, height = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])


def keymap():
    xkb = ctypes.CDLL("libxkbcommon.so.0")
    xkb.xkb_context_new.restype = xkb.xkb_keymap_new_from_names.restype = ctypes.c_void_p
    xkb.xkb_keymap_get_as_string.restype = ctypes.c_char_p
    names = (ctypes.c_char_p * 5)(None, None, layout.encode())
    made = xkb.xkb_keymap_new_from_names(ctypes.c_void_p(xkb.xkb_context_new(0)), names, 0)
    return xkb.xkb_keymap_get_as_string(ctypes.c_void_p(made), 1) + b"\0"


async def main():
    display = await Display.open()
    seat, devices = display.bind("wl_seat", 1), []
    for name in ("zwp_virtual_keyboard_manager_v1", "zwlr_virtual_pointer_manager_v1"):
        maker = display.bind(name, 1)
        devices.append(display.new())
        display.send(maker, 0, "uu", seat, devices[-1])
    keyboard, mouse = devices
    file = os.memfd_create("keymap")
    display.send(keyboard, 0, "uhu", 1, file, os.write(file, keymap()))
    probe = Probe(LayerShell(display))
    await display.roundtrip()
    held = 0
    while line := await asyncio.to_thread(sys.stdin.readline):
        order, answer = json.loads(line), None
        now = int(time.monotonic() * 1000) & 0xFFFFFFFF
        for code, down in order.get("keys", ()):
            display.send(keyboard, 1, "uuu", now, code, down)
            if code in MASKS:
                held ^= MASKS[code]
                display.send(keyboard, 2, "uuuu", held, 0, 0, 0)
        for point in order.get("path", ()):
            display.send(mouse, 1, "uuuuu", now, 8 * point["x"] + 1, 8 * point["y"] + 1, 8 * width, 8 * height)
            display.send(mouse, 4)
            await asyncio.sleep(0.008)
        for down in (1, 0) if "click" in order else ():
            display.send(mouse, 2, "uuu", now, order["click"], down)
            display.send(mouse, 4)
        if "pointer" in order:
            answer = await probe.pointer([Monitor("HEADLESS-1", Rect(0, 0, width, height), 1)])
        await display.roundtrip()
        print(json.dumps(answer), flush=True)


asyncio.run(main())
