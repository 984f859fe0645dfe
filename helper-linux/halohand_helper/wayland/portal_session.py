"""One session of the RemoteDesktop portal, as a process of its own, which ends when its stdin, a socket, closes.

It answers once: `ok` with the descriptor of an EIS connection, `unasked` if the portal would have had to ask the
person, `denied`, or the portal's error.
"""

import contextlib
import os
import socket
import sys
import time
from pathlib import Path
from typing import Any

from gi.repository import Gio, GLib

_PORTAL = ("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop", "org.freedesktop.portal.RemoteDesktop")
_STORE = (
    "org.freedesktop.impl.portal.PermissionStore",
    "/org/freedesktop/impl/portal/PermissionStore",
    "org.freedesktop.impl.portal.PermissionStore",
)
_SYSTEMD = ("org.freedesktop.systemd1", "/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager")
_KEYBOARD_AND_POINTER = 3
_UNTIL_REVOKED = 2
_SCOPE_S = 2.0


class Refused(Exception):
    pass


class Session:
    def __init__(self, helper: socket.socket, token_file: Path) -> None:
        self._bus = Gio.bus_get_sync(Gio.BusType.SESSION)
        self._token_file = token_file
        self._responses: dict[str, tuple[int, dict[str, Any]]] = {}
        self._abandoned = False
        GLib.io_add_watch(helper.fileno(), GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, self._abandon)
        self._bus.signal_subscribe(_PORTAL[0], "org.freedesktop.portal.Request", "Response", None, None, 0, self._note)

    def start(self, may_ask: bool) -> int:
        self._take_own_name()
        self._require_version()
        token = self._token_file.read_text() if self._token_file.exists() else ""
        if not (may_ask or self._is_stored(token)):
            raise Refused("unasked")
        session = self._request("CreateSession", "", (), session_handle_token=GLib.Variant("s", "halohand"))
        handle = session["session_handle"]
        self._request(
            *("SelectDevices", "o", (handle,)),
            types=GLib.Variant("u", _KEYBOARD_AND_POINTER),
            persist_mode=GLib.Variant("u", _UNTIL_REVOKED),
            **({"restore_token": GLib.Variant("s", token)} if self._is_stored(token) else {}),
        )
        # The portal takes a token that it accepts out of its store. With any other, Start would raise its dialog.
        if not may_ask and self._is_stored(token):
            self._token_file.unlink()
            raise Refused("unasked")
        started = self._request("Start", "os", (handle, ""), patient=not may_ask)
        if started.get("devices", 0) & _KEYBOARD_AND_POINTER != _KEYBOARD_AND_POINTER:
            self._token_file.unlink(missing_ok=True)
            raise Refused("denied")
        self._keep(started.get("restore_token", ""))
        arguments = GLib.Variant("(oa{sv})", (handle, {}))
        reply, descriptors = self._bus.call_with_unix_fd_list_sync(*_PORTAL, "ConnectToEIS", arguments, None, 0, -1)
        return int(descriptors.get(reply[0]))

    def last(self) -> None:
        while not self._abandoned:
            GLib.MainContext.default().iteration(True)

    def _take_own_name(self) -> None:
        """The portal names an app after its systemd unit, which would be that of whichever client started the helper.

        Without systemd every app has the same empty name.
        """
        unit = f"app-halohand-{os.getpid()}.scope"
        properties = [("PIDs", GLib.Variant("au", [os.getpid()]))]
        arguments = GLib.Variant("(ssa(sv)a(sa(sv)))", (unit, "fail", properties, []))
        with contextlib.suppress(GLib.Error):
            self._bus.call_sync(*_SYSTEMD, "StartTransientUnit", arguments, None, Gio.DBusCallFlags.NO_AUTO_START, -1)
            deadline = time.monotonic() + _SCOPE_S
            while unit not in Path("/proc/self/cgroup").read_text() and time.monotonic() < deadline:
                time.sleep(0.005)

    def _require_version(self) -> None:
        properties = (*_PORTAL[:2], "org.freedesktop.DBus.Properties")
        if self._bus.call_sync(*properties, "Get", GLib.Variant("(ss)", (_PORTAL[2], "version")), None, 0, -1)[0] < 2:
            raise Refused("it is too old; xdg-desktop-portal 1.18 or later is needed")

    def _is_stored(self, token: str) -> bool:
        try:
            self._bus.call_sync(*_STORE, "Lookup", GLib.Variant("(ss)", ("remote-desktop", token)), None, 0, -1)
        except GLib.Error:
            return False
        return True

    def _keep(self, token: str) -> None:
        self._token_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        flags = Gio.FileCreateFlags.PRIVATE | Gio.FileCreateFlags.REPLACE_DESTINATION
        Gio.File.new_for_path(str(self._token_file)).replace_contents(token.encode(), None, False, flags)

    def _request(
        self, method: str, signature: str, values: tuple[str, ...], *, patient: bool = True, **options: Any
    ) -> dict[str, Any]:
        """A patient request outlasts the helper's interest: a token that is taken is stored again only by Start."""
        options["handle_token"] = GLib.Variant("s", method)
        arguments = GLib.Variant(f"({signature}a{{sv}})", (*values, options))
        request = self._bus.call_sync(*_PORTAL, method, arguments, None, 0, -1)[0]
        while request not in self._responses:
            if self._abandoned and not patient:
                raise Refused("denied")
            GLib.MainContext.default().iteration(True)
        response, results = self._responses[request]
        if response:
            raise Refused("denied" if response == 1 else f"it ended the request {method}")
        return results

    def _note(self, _bus: Any, _sender: str, path: str, _interface: str, _signal: str, response: Any) -> None:
        self._responses[path] = response.unpack()

    def _abandon(self, *_: object) -> bool:
        self._abandoned = True
        GLib.timeout_add_seconds(10, os._exit, 1)
        return False


def main() -> None:
    helper = socket.socket(fileno=sys.stdin.fileno())
    with contextlib.suppress(BrokenPipeError):
        try:
            session = Session(helper, Path(sys.argv[1]))
            descriptor = session.start(may_ask=sys.argv[2] == "ask")
        except (Refused, GLib.Error, OSError) as error:
            helper.send(getattr(error, "message", str(error)).encode())
        else:
            socket.send_fds(helper, [b"ok"], [descriptor])
            os.close(descriptor)
            session.last()


if __name__ == "__main__":
    main()
