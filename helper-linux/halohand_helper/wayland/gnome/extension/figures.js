// Shows the pictures that the helper has drawn. Nothing here takes input or the focus.
import Clutter from "gi://Clutter";
import Cogl from "gi://Cogl";
import GLib from "gi://GLib";
import Meta from "gi://Meta";
import Shell from "gi://Shell";
import St from "gi://St";
import * as Main from "resource:///org/gnome/shell/ui/main.js";

function contentOf(bytes, width, height, stride) {
  const content = St.ImageContent.new_with_preferred_size(width, height);
  const image = [new GLib.Bytes(bytes), Cogl.PixelFormat.BGRA_8888_PRE, width, height, stride];
  // From GNOME 48 it takes a context first.
  const context =
    content.set_bytes.length > image.length ? [global.stage.context.get_backend().get_cogl_context()] : [];
  content.set_bytes(...context, ...image);
  return content;
}

/** A full-screen window otherwise goes straight to the monitor, with nothing drawn over it. */
function composite(always) {
  const verb = always ? "disable" : "enable";
  if (global.compositor?.[`${verb}_unredirect`]) global.compositor[`${verb}_unredirect`]();
  else Meta[`${verb}_unredirect_for_display`](global.display);
}

export class Figures {
  operations = {
    picture: ({ figure, index, width, height, stride }, bytes) => {
      this._figure(figure).contents[index] = contentOf(bytes, width, height, stride);
    },
    place: ({ figure, pieces }) => this._place(this._figure(figure), pieces),
  };

  constructor() {
    this._figures = new Map();
    this._showing = false;
    this._group = new Clutter.Actor();
    Shell.util_set_hidden_from_pick(this._group, true);
    Main.uiGroup.add_child(this._group);
  }

  destroy() {
    this._group.destroy();
    if (this._showing) composite(false);
  }

  _figure(number) {
    if (!this._figures.has(number)) this._figures.set(number, { contents: [], actors: [] });
    return this._figures.get(number);
  }

  _place(figure, pieces) {
    for (const actor of figure.actors) actor.destroy();
    figure.actors = pieces.map(({ index, area: [x, y, width, height], clip }) => {
      const actor = new Clutter.Actor({ content: figure.contents[index], x, y, width, height });
      actor.set_clip(...clip);
      this._group.add_child(actor);
      return actor;
    });
    Main.uiGroup.set_child_above_sibling(this._group, null);
    const showing = this._group.get_n_children() > 0;
    if (showing !== this._showing) composite((this._showing = showing));
  }
}
