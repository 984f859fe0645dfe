"""The helper's clock."""

import time


def now_ms() -> float:
    return time.monotonic() * 1000
