import GLib from "gi://GLib";

export const now = () => GLib.get_monotonic_time() / 1000;

/** Whether it came true in time. */
export async function until(condition, patienceMs) {
  for (const deadline = now() + patienceMs; !condition();) {
    if (now() > deadline) return false;
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  return true;
}

/** A monitor that is off has no frames, so it gives up after a second. */
export function nextFrame() {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      global.stage.disconnect(handler);
      resolve();
    };
    const timer = setTimeout(end, 1000);
    const handler = global.stage.connect("after-update", end);
    global.stage.schedule_update();
  });
}

/** Calls a method that ends in a callback, and gives the result to finish it with. */
export const finished = (start) => new Promise((resolve) => start((_, result) => resolve(result)));
