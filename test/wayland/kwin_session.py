"""The tests' own line to KWin, and the person's devices. It answers each line of JSON on stdin with one."""

import json
import queue
import sys
import threading
import time
from pathlib import Path

from gi.repository import Gio, GLib
from Xlib import X, display
from Xlib.ext import xtest

NAME = "org.example.Onlooker"
SCRIPT = """
const id = (window) => (parseInt(String(window.internalId).slice(1, 9), 16) >>> 1) + 2;
const find = (wanted) => workspace.windowList().find((window) => id(window) === wanted);
const whole = ({ x, y, width, height }) =>
  ({ x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) });
const orders = {
  wait() {},
  windows: () => workspace.stackingOrder
    .filter((window) => !window.deleted && window.managed && !window.popupWindow && window.captionNormal)
    .map((window) => ({
      id: id(window), pid: window.pid, title: window.captionNormal, bounds: whole(window.clientGeometry),
      focused: window.active,
    })),
  activate(window) { workspace.activeWindow = find(window); },
  place(window, { x, y }) {
    const { frameGeometry: frame, clientGeometry: client } = find(window);
    const { width, height } = frame;
    find(window).frameGeometry = { x: x + frame.x - client.x, y: y + frame.y - client.y, width, height };
  },
  pointer: () => ({ x: workspace.cursorPos.x, y: workspace.cursorPos.y }),
};
function next(result) {
  callDBus("NAME", "/", "NAME", "Next", JSON.stringify(result === undefined ? null : result), (text) => {
    const [name, ...values] = JSON.parse(text);
    try { next(orders[name](...values)); } catch (error) { next({ error: String(error) }); }
  });
}
next();
""".replace("NAME", NAME)
METHODS = f"""<node><interface name="{NAME}">
<method name="Next"><arg type="s"/><arg type="s" direction="out"/></method></interface></node>"""


class Session:
    def __init__(self):
        self.screen = display.Display(sys.argv[1])
        self.calls = queue.Queue()
        self.turn = threading.Lock()
        self.bus = Gio.bus_get_sync(Gio.BusType.SESSION)
        interface = Gio.DBusNodeInfo.new_for_xml(METHODS).interfaces[0]
        self.bus.register_object("/", interface, lambda *call: self.calls.put(call[5:]))
        threading.Thread(target=GLib.MainLoop().run, daemon=True).start()
        daemon = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
        self.bus.call_sync(*daemon, "RequestName", GLib.Variant("(su)", (NAME, 0)), None, 0, -1)
        path = Path.home() / "onlooker.js"
        path.write_text(SCRIPT)
        scripting = ("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting")
        self.bus.call_sync(*scripting, "loadScript", GLib.Variant("(s)", (str(path),)), None, 0, -1)
        self.bus.call_sync(*scripting, "start", None, None, 0, -1)
        _, self.waiting = self.calls.get()
        threading.Thread(target=self.keep_alive, daemon=True).start()

    def keep_alive(self):
        while True:
            time.sleep(5)
            self.script("wait")

    def script(self, *order):
        with self.turn:
            self.waiting.return_value(GLib.Variant("(s)", (json.dumps(order),)))
            result, self.waiting = self.calls.get(timeout=60)
        return json.loads(result[0])

    def keys(self, events):
        for code, down in events:
            xtest.fake_input(self.screen, X.KeyPress if down else X.KeyRelease, code + 8)
        self.settle()

    def move(self, path):
        # The helper moves KWin's pointer and not this one, which may be there already and would then say nothing.
        place = self.screen.screen().root.query_pointer()
        if [place.root_x, place.root_y] == path[0]:
            path = [[path[0][0] - 1, path[0][1]], *path]
        for x, y in path:
            xtest.fake_input(self.screen, X.MotionNotify, x=x, y=y)
            self.screen.sync()
            time.sleep(0.008)
        self.settle()

    def click(self, button):
        for kind in (X.ButtonPress, X.ButtonRelease):
            xtest.fake_input(self.screen, kind, button)
        self.settle()

    def settle(self):
        self.screen.sync()
        self.script("wait")

    def screenshot(self, path):
        from PIL import ImageGrab

        ImageGrab.grab(xdisplay=sys.argv[1]).save(path, compress_level=3)


session = Session()
for line in sys.stdin:
    name, *values = json.loads(line)
    print(json.dumps(getattr(session, name)(*values)), flush=True)
