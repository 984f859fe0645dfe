"""Pixels that are shared with the compositor."""

import mmap
import os

from .wire import Display

ARGB = 0


class Buffers:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._shm = display.bind("wl_shm", 1)

    def make(self, width: int, height: int, stride: int, kind: int = ARGB) -> tuple[int, mmap.mmap]:
        """A `wl_buffer` and its memory, which starts out clear."""
        display, size = self._display, stride * height
        descriptor = os.memfd_create("halohand")
        try:
            os.ftruncate(descriptor, size)
            memory = mmap.mmap(descriptor, size)
            pool = display.create(self._shm, 0, "hi", descriptor, size)
        finally:
            os.close(descriptor)
        buffer = display.create(pool, 0, "iiiiu", 0, width, height, stride, kind)
        display.send(pool, 1)
        return buffer, memory

    def destroy(self, buffer: int) -> None:
        self._display.send(buffer, 0)
