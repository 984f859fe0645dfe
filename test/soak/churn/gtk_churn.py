"""The window in GTK 3 or GTK 4. Import it after choosing the version."""

from churn import KINDS, STUBBORN_LENGTH, TITLE, Churn, record
from gi.repository import Gdk, GLib, Gtk

FOUR = Gtk.get_major_version() == 4


def append(box, child):
    (box.append if FOUR else box.add)(child)


class GtkChurn(Churn):
    def run(self):
        Gtk.Settings.get_default().set_properties(gtk_enable_animations=False, gtk_cursor_blink=False)
        self.window = Gtk.Window(title=TITLE, resizable=False)
        self.status = Gtk.Label(label="Sent nothing", width_chars=24, max_width_chars=24, ellipsize=3)
        self.boxes = {kind: Gtk.Box(homogeneous=True) for kind in KINDS}
        self.boxes["row"] = Gtk.ListBox(selection_mode=Gtk.SelectionMode.NONE)
        self.boxes["row"].set_sort_func(lambda one, other: one.place - other.place)
        column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, width_request=480)
        for child in (self.status, *self.boxes.values()):
            append(column, child)
        self.start(lambda command: GLib.idle_add(self.obey, command))
        self.window.connect("map", lambda *_: GLib.idle_add(lambda: record("ready")))
        if FOUR:
            keys = Gtk.EventControllerKey(propagation_phase=Gtk.PropagationPhase.CAPTURE)
            keys.connect("key-pressed", lambda _, keyval, *__: self.key(keyval, keys.get_current_event_time()))
            self.window.add_controller(keys)
            self.window.set_child(column)
            self.window.present()
        else:
            self.window.connect("key-press-event", lambda _, event: self.key(event.keyval, event.time))
            self.window.add(column)
            self.window.show_all()
        GLib.MainLoop().run()

    def key(self, keyval, stamp):
        focus = self.window.get_focus()
        self.key_down(Gdk.keyval_name(keyval), stamp, lambda it: focus and (focus is it or focus.is_ancestor(it)))

    def create(self, control):
        if control.kind == "checkbox":
            control.outer = control.widget = Gtk.CheckButton()
            control.widget.connect("toggled", lambda box: self.toggled(control, box.get_active()))
        elif control.kind == "button":
            control.outer = control.widget = Gtk.Button()
            control.widget.connect("clicked", lambda _: self.pressed(control))
        elif control.kind == "field":
            control.widget = Gtk.Entry(width_chars=8)
            control.widget.connect("changed", lambda entry: self.edited(control, entry.get_text()))
            control.caption = Gtk.Label(mnemonic_widget=control.widget)
            control.outer = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
            append(control.outer, control.caption)
            append(control.outer, control.widget)
        else:
            control.caption, control.widget = Gtk.Label(hexpand=True), Gtk.Button(label="Ship")
            control.widget.connect("clicked", lambda _: self.pressed(control))
            line = Gtk.Box()
            append(line, control.caption)
            append(line, control.widget)
            control.outer = Gtk.ListBoxRow(child=line)
            control.outer.place = 0
        append(self.boxes[control.kind], control.outer)
        if not FOUR:
            control.outer.show_all()

    def dress(self, control):
        getattr(control, "caption", control.widget).set_label(control.label)
        if control.kind == "checkbox":
            self.uncheck(control)
        elif control.kind == "field":
            control.widget.set_text("")
            control.widget.set_max_length(STUBBORN_LENGTH if control.stubborn else 0)

    def arrange(self, kind):
        box, previous = self.boxes[kind], None
        for place, control in enumerate(self.controls[kind]):
            if kind == "row":
                control.outer.place = place
            elif FOUR:
                box.reorder_child_after(control.outer, previous)
            else:
                box.reorder_child(control.outer, place)
            previous = control.outer
        if kind == "row":
            box.invalidate_sort()

    def discard(self, control):
        self.churning = True
        if FOUR:
            self.boxes[control.kind].remove(control.outer)
        else:
            control.outer.destroy()
        self.churning = False

    def uncheck(self, control):
        control.widget.set_active(False)

    def focus(self, control):
        control.widget.grab_focus()

    def say(self, text):
        self.status.set_label(text)

    def when_drawn(self, then):
        clock = self.window.get_frame_clock()
        waiting = clock.connect("after-paint", lambda _: (clock.disconnect(waiting), then()))
        self.window.queue_draw()
        clock.request_phase(Gdk.FrameClockPhase.AFTER_PAINT)
