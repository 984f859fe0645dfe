"""Takes back what `permit` has set up on a Wayland desktop, and prints a line for each thing."""

import asyncio
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))

from halohand_helper.wayland.gnome.installation import Installation  # noqa: E402
from halohand_helper.wayland.kwin.grant import Grant  # noqa: E402
from halohand_helper.wayland.portal import Portal  # noqa: E402


async def main() -> None:
    if await Portal("gnome").revoke():
        print("GNOME's Remote Desktop permission: withdrawn")
    if await Installation().remove():
        print("The GNOME Shell extension: removed")
    if Grant().withdraw():
        print("KWin's leave to capture windows and send input: withdrawn")


asyncio.run(main())
