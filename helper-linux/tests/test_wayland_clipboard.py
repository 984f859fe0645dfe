"""The clipboard against a compositor that says only what the test has it say."""

import asyncio
import os
import socket
import struct

from halohand_helper.wayland.data_control import DataControl
from halohand_helper.wayland.wire import Display, pack


class Compositor:
    def __init__(self):
        self.socket, theirs = socket.socketpair()
        self.display = Display(theirs)
        self.display.globals |= {1: ("ext_data_control_manager_v1", 1), 2: ("wl_seat", 1)}
        self.display.roundtrip = lambda: asyncio.sleep(0)

    def tell(self, target, opcode, signature="", *values):
        body, descriptors = pack(signature, values)
        socket.send_fds(self.socket, [struct.pack("=II", target, (8 + len(body)) << 16 | opcode) + body], descriptors)

    async def paste(self, source):
        reading, writing = os.pipe()
        self.tell(source, 0, "sh", "text/plain", writing)
        os.close(writing)
        reader = asyncio.StreamReader()
        with open(reading, "rb", 0) as pipe:
            await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), pipe)
            return await asyncio.wait_for(reader.read(), 10)


def test_a_paste_from_content_that_was_just_replaced_ends_and_later_pastes_get_theirs():
    async def scenario():
        compositor = Compositor()
        clipboard = DataControl(compositor.display)

        async def offer(text):
            await clipboard.offer("clipboard", {"text/plain": text}, lambda: None)
            return clipboard._sources["clipboard"]

        old, new = await offer(b"old"), await offer(b"new")
        compositor.tell(old, 1)
        return await compositor.paste(old), await compositor.paste(new)

    assert asyncio.run(scenario()) == (b"", b"new")
