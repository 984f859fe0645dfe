// Tables as they are laid out for Arabic or Hebrew, with the first column on the right.
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { Agent, python, testDesktop } from "../rig/index.ts";

const desktop = await testDesktop();
const agent = await Agent.connect(desktop);
afterAll(() => agent.close());
await agent.ok("list_apps");

const apps = {
  gtk3: `
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
Gtk.Widget.set_default_direction(Gtk.TextDirection.RTL)
store = Gtk.ListStore(str, str, str)
for row in rows: store.append(row)
view = Gtk.TreeView(model=store)
for column in range(3): view.append_column(Gtk.TreeViewColumn("Title", Gtk.CellRendererText(), text=column))
Gtk.Window(title=title, child=Gtk.ScrolledWindow(child=view), default_width=700, default_height=300).show_all()
Gtk.main()`,
  qt5: `
from PyQt5 import QtCore, QtWidgets as Q
app = Q.QApplication([])
app.setLayoutDirection(QtCore.Qt.RightToLeft)
window, view = Q.QWidget(windowTitle=title), Q.QTableWidget(len(rows), 3)
for down, row in enumerate(rows):
    for across, text in enumerate(row): view.setItem(down, across, Q.QTableWidgetItem(text))
Q.QVBoxLayout(window).addWidget(view)
window.resize(700, 300)
window.show()
app.exec()`,
};

describe.each(Object.entries(apps))("%s", (toolkit, script) => {
  test.each([3, 300])("the rows in view of %i show with all their columns", async (count) => {
    const title = `${toolkit} ${count}`;
    const data = `title, rows = "${title}", [[f"{letter}{row}." for letter in "abc"] for row in range(${count})]`;
    const child = desktop.spawn(python, [desktop.write(`${toolkit}-${count}.py`, data + script)]);
    onTestFinished(() => void child.kill());
    const { id: window } = await desktop.window(title);
    await agent.ok("wait_for", { window, role: "table" });
    expect(await agent.ok("get_app_state", { window })).toContain('row "a2." = "b2.\\tc2."');
    expect(await agent.ok("get_app_state", { window })).not.toContain("a30.");
  });
});
