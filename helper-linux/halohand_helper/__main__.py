"""Starts the helper of the desktop that WAYLAND_DISPLAY or DISPLAY names, unless that desktop has one."""

import argparse
import os
import sys

from .claim import claim


def main() -> int:
    parser = argparse.ArgumentParser(prog="halohand_helper", description=__doc__)
    parser.add_argument("--socket", required=True, help="where to listen")
    parser.add_argument("--version", required=True, help="what `hello` answers")
    options = parser.parse_args()
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        sys.exit("no display: DISPLAY is not set")
    try:
        if not claim(options.socket):
            return 0
    except OSError as error:
        sys.exit(f"cannot become this desktop's helper: {error}")

    # Only the helper that has the lock pays for these.
    import asyncio

    from .life import live

    return asyncio.run(live(options.socket, options.version))


if __name__ == "__main__":
    sys.exit(main())
