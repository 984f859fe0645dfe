// Runs inside KWin for as long as the helper does. It tells of windows and the pointer, and arranges windows.
// A script can call D-Bus and cannot be called, so it keeps a call of `Next` open, which the helper answers with orders.
/* global workspace, callDBus, QTimer */

const HELPER = "org.halohand.Helper";
const SHORTCUTS = ["_k_session:escape", "_k_session:stop"];
// While one of these shows, it takes the keys and the clicks, though a window still counts as active.
const OVERVIEWS = ["overview", "windowview", "tileseditor", "cube"];
const CHANGES = [
  "frameGeometryChanged",
  "bufferGeometryChanged",
  "stackingOrderChanged",
  "minimizedChanged",
  "maximizedChanged",
  "fullScreenChanged",
  "desktopsChanged",
  "activitiesChanged",
  "hiddenChanged",
  "hiddenByShowDesktopChanged",
  "transientChanged",
];

let told = "";
let watchingPointer = false;
let moves = 0;

const call = (method, ...values) => callDBus(HELPER, "/", HELPER, method, ...values);
const idOf = (window) => (window ? String(window.internalId) : null);
const sides = (rect) => [rect.x, rect.y, rect.width, rect.height];
const pointer = () => [workspace.cursorPos.x, workspace.cursorPos.y];

function timer(interval, singleShot, due) {
  const made = new QTimer();
  made.interval = interval;
  made.singleShot = singleShot;
  made.timeout.connect(due);
  return made;
}

function describe(window, oldestFirst) {
  const here = window.onAllDesktops || window.desktops.some((each) => each === workspace.currentDesktop);
  const inActivity = window.activities.length === 0 || window.activities.includes(workspace.currentActivity);
  return {
    id: idOf(window),
    // The name of its C++ class is all that tells X11, the layer shell and KWin's own windows apart.
    type: /\w+(?=\()/.exec(String(window))[0],
    pid: window.pid,
    title: window.captionNormal,
    names: [window.resourceClass, window.resourceName, window.desktopFileName],
    bounds: sides(window.clientGeometry),
    frame: sides(window.frameGeometry),
    buffer: sides(window.bufferGeometry),
    popup: window.popupWindow || !window.managed,
    passive: window.tooltip || window.dndIcon || window.inputMethod || window.outline,
    shell: window.specialWindow || window.inputMethod,
    dialog: window.dialog,
    minimized: window.minimized,
    maximized: window.maximizeMode === 3,
    fullscreen: window.fullScreen,
    hidden: window.hidden,
    desktop: window.desktops.length === 1 ? window.desktops[0].x11DesktopNumber - 1 : null,
    elsewhere: !here || !inActivity,
    active: window.active,
    dragged: window.move || window.resize,
    modal: window.modal,
    opened: oldestFirst.indexOf(idOf(window)) + 1,
    owner: idOf(window.transientFor),
  };
}

/** Empty if nothing has changed since it was last told. */
function news() {
  const oldestFirst = workspace.windowList().map(idOf);
  const state = JSON.stringify({
    windows: workspace.stackingOrder.filter((window) => !window.deleted).map((window) => describe(window, oldestFirst)),
    monitors: workspace.screenOrder.map((each) => [each.name, sides(each.geometry), each.devicePixelRatio]),
    overview: OVERVIEWS.some((name) => workspace.isEffectActive(name)),
  });
  const changed = state !== told;
  told = state;
  return changed ? state : "";
}

const teller = timer(0, true, () => {
  const state = news();
  if (state) call("Changed", state);
});
const changed = () => teller.start();

function tellMoves() {
  if (moves > 0) call("Moved", JSON.stringify([moves, ...pointer()]));
  moves = 0;
}

// A gaming mouse reports 1,000 times a second, and a shake shows as well at an eighth of that.
const sampler = timer(8, true, tellMoves);

function moved() {
  if (!watchingPointer) return;
  moves++;
  if (sampler.active) return;
  tellMoves();
  sampler.start();
}

const actions = {
  focus(window) {
    workspace.activeWindow = window;
  },
  place(window, [x, y, width, height]) {
    const [frame, client] = [window.frameGeometry, window.clientGeometry];
    window.frameGeometry = {
      x: x + frame.x - client.x,
      y: y + frame.y - client.y,
      width: width + frame.width - client.width,
      height: height + frame.height - client.height,
    };
  },
  minimize(window) {
    window.minimized = true;
  },
  maximize(window) {
    window.minimized = false;
    window.setMaximize(true, true);
  },
  restore(window) {
    window.minimized = false;
    window.fullScreen = false;
    window.setMaximize(false, false);
  },
  close(window) {
    window.closeWindow();
  },
};

const orders = {
  look() {},
  watchPointer(wanted) {
    watchingPointer = wanted;
  },
  arrange(id, action, bounds) {
    const window = workspace.windowList().find((each) => idOf(each) === id);
    if (window) actions[action](window, bounds);
  },
  identify: (x11Windows) => x11Windows.map((number) => idOf(workspace.getClient(number))),
};

function next(results) {
  tellMoves();
  call("Next", news(), JSON.stringify({ results, pointer: pointer() }), (text) => {
    const done = [];
    try {
      for (const [name, ...values] of JSON.parse(text)) done.push(orders[name](...values));
    } finally {
      next(done);
    }
  });
}

/** However the helper has ended, the person gets their keys back. */
function leaveIfAlone() {
  const bus = "org.freedesktop.DBus";
  callDBus(bus, "/org/freedesktop/DBus", bus, "NameHasOwner", HELPER, (present) => {
    if (present) return;
    for (const name of SHORTCUTS) {
      callDBus("org.kde.kglobalaccel", "/kglobalaccel", "org.kde.KGlobalAccel", "unregister", "halohand", name);
    }
    callDBus("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting", "unloadScript", "halohand");
  });
}

function follow(window) {
  // A later KWin may lack one. The helper looks afresh before each operation anyway.
  for (const signal of CHANGES) if (window[signal]) window[signal].connect(changed);
  changed();
}

const watchdog = timer(400, false, leaveIfAlone);
watchdog.start();
workspace.windowList().forEach(follow);
workspace.windowAdded.connect(follow);
for (const signal of ["windowRemoved", "windowActivated", "currentDesktopChanged", "virtualScreenGeometryChanged"]) {
  workspace[signal].connect(changed);
}
workspace.cursorPosChanged.connect(moved);
next([]);
