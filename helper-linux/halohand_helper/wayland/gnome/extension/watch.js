// Tells the person's input from the helper's. Of a key, no more leaves the Shell than whether it was Esc.
//
// Mutter hands an event to its window before any filter or actor can see it. But it first resets the idle clock, and a
// watch on that clock runs while the event is still the current one.
import Clutter from "gi://Clutter";
import Meta from "gi://Meta";
import Shell from "gi://Shell";
import { getKeyboardManager } from "resource:///org/gnome/shell/misc/keyboardManager.js";
import * as Main from "resource:///org/gnome/shell/ui/main.js";
import { nextFrame } from "./waiting.js";

const { EventType, ModifierType } = Clutter;
const modifiers = {
  "<Shift>": ModifierType.SHIFT_MASK,
  "<Control>": ModifierType.CONTROL_MASK,
  "<Alt>": ModifierType.MOD1_MASK,
  "<Super>": ModifierType.MOD4_MASK,
  "<Mod5>": ModifierType.MOD5_MASK,
};
const anyModifier = Object.values(modifiers).reduce((all, mask) => all | mask);
const anyButton = ModifierType.BUTTON1_MASK | ModifierType.BUTTON2_MASK | ModifierType.BUTTON3_MASK;
const stopKey = "<Control><Alt><Shift>period";
const motionMs = 8;
const arrivalMs = 5000;

const keyboard = () => ({
  group: getKeyboardManager().currentLayout?.groupIndex ?? 0,
  caps: Boolean(global.get_pointer()[2] & ModifierType.LOCK_MASK),
  held: Boolean(global.get_pointer()[2] & (anyModifier | anyButton)),
});

// Where Mutter has this flag, it keeps a key's release from the app too.
const withRelease = Meta.KeyBindingFlags.TRIGGER_RELEASE ?? 0;

function grab(accelerator) {
  const flags = Meta.KeyBindingFlags.IGNORE_AUTOREPEAT | withRelease;
  const action = global.display.grab_accelerator(accelerator, flags);
  if (action) Main.wm.allowKeybinding(Meta.external_binding_name_for_action(action), Shell.ActionMode.ALL);
  return action;
}

function ungrab(action) {
  if (!action) return;
  global.display.ungrab_accelerator(action);
  Main.wm.allowKeybinding(Meta.external_binding_name_for_action(action), Shell.ActionMode.NONE);
}

export class Watch {
  operations = {
    watch: (wanted) => this._watch(wanted),
    keyboard,
    expect: (request) => this._expect(request),
    retract: ({ batch }) => this._keep(this._expected.filter((entry) => entry.batch !== batch)),
    arrived: () => this._arrived(),
  };

  constructor(link, layout) {
    this._link = link;
    this._layout = layout;
    this._idle = global.backend.get_core_idle_monitor();
    this._wanted = {};
    // What the helper is about to send. An input method passes a key on without its device, so this has to tell.
    this._expected = [];
    this._waiting = [];
    this._keys = new Set();
    this._buttons = new Set();
    this._movedAt = 0;
    const activated = (_, action) => action === this._stopKey && link.send({ event: "stopKey" });
    global.display.connectObject("accelerator-activated", activated, this);
  }

  destroy() {
    this._watch({});
    this._keep([]);
    global.display.disconnectObject(this);
  }

  _watch(wanted) {
    this._wanted = wanted;
    if (wanted.stopKey) this._stopKey ||= grab(stopKey);
    else this._stopKey = ungrab(this._stopKey);
    if (!wanted.presses) {
      this._keys.clear();
      this._buttons.clear();
    }
    this._listen();
  }

  /** Refuses what could not be stopped, would mix with what the person holds, or would press on the Shell itself. */
  async _expect({ batch, events, layout: [group, caps], alone }) {
    const presses = (wanted) => events.some(([kind, , down]) => kind === wanted && (down || kind === "wheel"));
    const points = presses("button") || presses("wheel");
    const [x, y] = global.get_pointer();
    if ((points || presses("key")) && !this._wanted.motion) return { refused: "unwatched" };
    if (presses("key") && (keyboard().group !== group || keyboard().caps !== caps)) return { refused: "layout" };
    if (alone && keyboard().held) return { refused: "held" };
    if (points) {
      let actor = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y);
      while (actor && !(actor instanceof Meta.WindowActor)) actor = actor.get_parent();
      if (!actor) return { refused: "covered" };
    }
    this._keep([...this._expected, ...events.map(([kind, ...values]) => ({ batch, kind, values }))]);
    if (events.some(([kind]) => kind === "move")) await this._layout.still();
    return {};
  }

  async _arrived() {
    const outcome = this._expected.length === 0 ? { arrived: true } : await new Promise((go) => this._waiting.push(go));
    // During a menu or a drag, events wait for the next frame, and then go to wherever the pointer is by then.
    if (global.stage.get_grab_actor()) await nextFrame();
    return outcome;
  }

  _keep(expected, arrived = true) {
    this._expected = expected;
    clearTimeout(this._lapse);
    if (expected.length > 0) this._lapse = setTimeout(() => this._keep([], false), arrivalMs);
    else for (const resolve of this._waiting.splice(0)) resolve({ arrived });
    this._listen();
  }

  /** Takes the event off the list, if it is on it. The helper has no real device. */
  _isExpected(event, kind, fits) {
    const found = this._expected.find((entry) => entry.kind === kind && fits(...entry.values));
    if (!found || event.get_source_device()?.get_device_node()) return false;
    this._keep(this._expected.filter((entry) => entry !== found));
    return true;
  }

  _listen() {
    const wanted = this._wanted.presses || this._expected.length > 0;
    if (wanted && !this._next) {
      this._next = this._idle.add_user_active_watch(() => {
        this._next = undefined;
        this._listen();
        const event = Clutter.get_current_event();
        if (event) this._see(event);
      });
    } else if (!wanted && this._next) {
      this._idle.remove_watch(this._next);
      this._next = undefined;
    }
  }

  _see(event) {
    const type = event.type();
    if (type === EventType.KEY_PRESS || type === EventType.KEY_RELEASE) {
      return this._key(event, type === EventType.KEY_PRESS);
    }
    const [x, y] = event.get_coords();
    const device = event.get_source_device();
    const place = { x: Math.round(x), y: Math.round(y) };
    if (type === EventType.MOTION) {
      if (this._isExpected(event, "move", (toX, toY) => Math.hypot(toX - x, toY - y) < 1)) this._pointer = device;
      else if (device !== this._pointer && this._wanted.motion && event.get_time() - this._movedAt >= motionMs) {
        this._movedAt = event.get_time();
        this._link.send({ event: "motion", ...place });
      }
    } else if (device === this._pointer) {
      if (type === EventType.SCROLL) this._isExpected(event, "wheel", () => true);
      else this._isExpected(event, "button", (_, down) => Boolean(down) === (type === EventType.BUTTON_PRESS));
    } else if (type === EventType.BUTTON_PRESS) {
      this._buttons.add(event.get_button());
      this._tell({ event: "button", ...place, held: true });
    } else if (type === EventType.BUTTON_RELEASE) {
      this._buttons.delete(event.get_button());
      if (this._buttons.size === 0) this._link.send({ event: "lifted" });
    } else if ([EventType.SCROLL, EventType.TOUCH_BEGIN, EventType.TOUCHPAD_PINCH].includes(type)) {
      this._tell({ event: "button", ...place, held: false });
    }
  }

  _key(event, down) {
    const code = event.get_key_code() - 8;
    if (event.get_flags() & Clutter.EventFlags.FLAG_REPEATED) {
      if (this._keys.has(code)) this._tell({ event: "key", escape: false });
      return;
    }
    if (this._isExpected(event, "key", (its, itsDown) => its === code && Boolean(itsDown) === down)) return;
    // An input method keeps the presses that it composes with, and lets only their releases through.
    if (!down && this._keys.delete(code)) return;
    if (down) this._keys.add(code);
    const escape = event.get_key_symbol() === Clutter.KEY_Escape;
    if (escape && down && this._wanted.escape) this._swallow(event.get_state());
    this._tell({ event: "key", escape });
  }

  /** Mutter looks for a binding only after this, so that the agent's own Esc never meets one. */
  _swallow(state) {
    const held = Object.keys(modifiers).filter((name) => state & modifiers[name]);
    const action = grab(`${held.join("")}Escape`);
    if (!action) return;
    const owner = {};
    const end = () => {
      clearTimeout(timer);
      global.display.disconnectObject(owner);
      ungrab(action);
    };
    const timer = setTimeout(end, 1000);
    if (withRelease) {
      global.display.connectObject("accelerator-deactivated", (_, its) => its === action && setTimeout(end), owner);
    }
  }

  /** The helper judges a press by where the windows and the focus are at that moment. */
  _tell(message) {
    if (!this._wanted.presses) return;
    this._layout.tell();
    this._link.send(message);
  }
}
