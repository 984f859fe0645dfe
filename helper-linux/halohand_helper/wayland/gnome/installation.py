"""Installs and removes the Shell extension, and says what keeps it from running."""

import ast
import asyncio
import hashlib
import json
import os
import shutil
from pathlib import Path

from ...accessibility import wire
from ...accessibility.calls import PROPERTIES
from ...failure import Failure
from ...parts import Data
from ..session_bus import ask

UUID = "halohand@halohand"
_SOURCE = Path(__file__).with_name("extension")
_SHELL = ("org.gnome.Shell", "/org/gnome/Shell")
_EXTENSIONS = "org.gnome.Shell.Extensions"
_ACTIVE, _ERROR, _OUT_OF_DATE = 1, 3, 4
_LOG_IN = "log out and in again: on Wayland, GNOME loads a new extension only at login."


class Installation:
    def __init__(self) -> None:
        self._files = sorted(_SOURCE.iterdir())
        self.sources = hashlib.sha256(b"".join(file.read_bytes() for file in self._files)).hexdigest()[:16]
        data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
        self._folder = data / "gnome-shell/extensions" / UUID

    async def install(self) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            for file in self._files:
                shutil.copyfile(file, self._folder / file.name)
            metadata = json.loads((_SOURCE / "metadata.json").read_text()) | {"sources": self.sources}
            (self._folder / "metadata.json").write_text(json.dumps(metadata, indent=2))
        except OSError as error:
            raise Failure("permission_denied", f"the GNOME Shell extension cannot be installed: {error}") from error
        # `gnome-extensions enable` refuses one that the running Shell has not loaded.
        await _set_listed("disabled-extensions", False)
        await _set_listed("enabled-extensions", True)

    async def remove(self) -> bool:
        """Whether it was there."""
        if not self._folder.exists():
            return False
        shutil.rmtree(self._folder)
        await _set_listed("enabled-extensions", False)
        return True

    async def diagnose(self) -> Data:
        """An entry of `missing`, for an extension that does not answer."""
        return {"what": "halohand's GNOME Shell extension", "fix": await self._fix()}

    async def _fix(self) -> str:
        if not self._is_current():
            return f"Run `halohand setup`, which installs this version's, then {_LOG_IN}"
        info, allowed, version = await ask(
            *_SHELL,
            wire.call(_EXTENSIONS, "GetExtensionInfo", "s", UUID),
            wire.call(PROPERTIES, "Get", "ss", _EXTENSIONS, "UserExtensionsEnabled"),
            wire.call(PROPERTIES, "Get", "ss", _EXTENSIONS, "ShellVersion"),
        )
        if allowed == 0:
            return "Extensions are turned off. Run `gsettings set org.gnome.shell disable-user-extensions false`."
        if not info or info.get("sources", self.sources) != self.sources:
            return f"It is installed. Now {_LOG_IN}"
        if info["state"] == _OUT_OF_DATE:
            return f"It needs GNOME 45 to 51, and this is {version}. Update whichever of the two is older."
        if info["state"] == _ERROR:
            return f"It failed to start. `gnome-extensions info {UUID}` and `journalctl --user -g halohand` say why."
        if (await ask(_SHELL[0], "/org/gnome/ScreenSaver", wire.call("org.gnome.ScreenSaver", "GetActive")))[0]:
            return "The screen is locked. It starts again once the person has unlocked it."
        if info["state"] != _ACTIVE:
            return f"It is turned off. Run `gnome-extensions enable {UUID}`."
        return f"It answers only outside a sandbox or container, so start the client there. After an update, {_LOG_IN}"

    def _is_current(self) -> bool:
        try:
            return bool(json.loads((self._folder / "metadata.json").read_text()).get("sources") == self.sources)
        except (OSError, ValueError):
            return False


async def _set_listed(key: str, listed: bool) -> None:
    before = ast.literal_eval((await _gsettings("get", key)).removeprefix("@as "))
    if (UUID in before) != listed:
        await _gsettings("set", key, repr([*before, UUID] if listed else [name for name in before if name != UUID]))


async def _gsettings(verb: str, *words: str) -> str:
    """The system's own: one from Conda or Homebrew writes to no real settings."""
    program = shutil.which("gsettings", path=f"/usr/bin:{os.environ.get('PATH', '')}")
    if not program:
        raise Failure("permission_denied", "`gsettings`, which turns the GNOME Shell extension on, is not installed")
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(program, verb, "org.gnome.shell", *words, stdout=pipe, stderr=pipe)
    output, complaint = await child.communicate()
    if child.returncode:
        raise Failure(
            "permission_denied", f"GNOME's list of extensions cannot be changed: {complaint.decode().strip()}"
        )
    return output.decode()
