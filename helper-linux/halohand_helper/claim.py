"""The lock that makes this the one helper of its desktop."""

import fcntl
import os
import socket
import time

_PATIENCE_S = 10
# A helper that is leaving closes its socket before its lock, so one that still answers after this long is staying.
_GRACE_S = 0.2


def claim(path: str) -> bool:
    """Takes the lock for the life of this process. False means that another helper has it, and serves."""
    lock = os.open(f"{path}.lock", os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    started = time.monotonic()
    while (waited := time.monotonic() - started) < _PATIENCE_S:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if waited > _GRACE_S and _answers(path):
                return False
            time.sleep(0.01)
        else:
            return True
    raise TimeoutError(f"another helper holds {path}.lock and does not answer")


def _answers(path: str) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        return probe.connect_ex(path) == 0
