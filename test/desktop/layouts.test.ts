// Layouts in which what shows is not in the order of its indexes.
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { Agent, python, testDesktop } from "../rig/index.ts";

const desktop = await testDesktop();
const agent = await Agent.connect(desktop);
afterAll(() => agent.close());
await agent.ok("list_apps");

const qt = (arrange: string) => `
from PyQt5 import QtCore, QtWidgets as Q
app = Q.QApplication([])
window, view = Q.QWidget(windowTitle=title), Q.QTableWidget(len(rows), 3)
for down, row in enumerate(rows):
    for across, text in enumerate(row): view.setItem(down, across, Q.QTableWidgetItem(text))
${arrange}
Q.QVBoxLayout(window).addWidget(view)
window.resize(700, 300)
window.show()
app.exec()`;

const tables = {
  "GTK 3 from the right": `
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
  "Qt from the right": qt("app.setLayoutDirection(QtCore.Qt.RightToLeft)"),
  "Qt with its first column dragged to the end": qt("view.horizontalHeader().moveSection(0, 2)"),
  "Qt with its last column dragged to the middle": qt("view.horizontalHeader().moveSection(2, 1)"),
};

async function start(title: string, script: string, rows = 0) {
  const data = `title, rows = "${title}", [[f"{letter}{row}." for letter in "abc"] for row in range(${rows})]`;
  const child = desktop.spawn(python, [desktop.write(`${title}.py`, data + script)]);
  onTestFinished(() => void child.kill());
  const { id: window } = await desktop.window(title);
  return (tool: string, args = {}) => agent.ok(tool, { window, ...args });
}

describe.each(Object.entries(tables))("%s", (kind, script) => {
  test.each([3, 300])("the rows in view of %i show with all their columns", async (rows) => {
    const call = await start(`${kind} ${rows}`, script, rows);
    await call("wait_for", { role: "table" });
    const state = await call("get_app_state");
    expect(state).toContain('row "a2." = "b2.\\tc2."');
    expect(state).not.toContain("a30.");
  });
});

test("a GTK 3 stack shows the page that is in front, on every read", async () => {
  const call = await start(
    "stack",
    `
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
box, stack = Gtk.Box(), Gtk.Stack()
for name in ("One", "Two"): stack.add_titled(Gtk.Button(label=f"In {name}"), name, name)
for part in (Gtk.StackSwitcher(stack=stack), stack): box.add(part)
Gtk.Window(title=title, child=box).show_all()
Gtk.main()`,
  );
  await call("wait_for", { name: "In One" });
  for (const name of ["Two", "One", "Two"]) {
    await call("click", { name });
    expect((await call("get_app_state")).match(/In \w+/g)).toEqual([`In ${name}`]);
  }
});
