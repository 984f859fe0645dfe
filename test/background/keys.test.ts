import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { click, fails, key } from "../conformance/caller.ts";
import { decodeImage, launch, python, until } from "../rig/index.ts";
import { scene, type } from "./scene.ts";

const { desktop, person, theirs, caller, behind, form, release, hasOwnDevices } = await scene();
const [gtk3, gtk4, qt5, web] = [await form("gtk3"), await form("gtk4"), await form("qt5"), await form("web")];
const forms = [gtk3, gtk4, qt5, web];
const keymap = () => desktop.run("xkbcomp", ["-w", "0", "-xkb", desktop.env.DISPLAY ?? "", "-"]);

async function emptied(app: typeof gtk3, field: string) {
  await app.set(field, "");
  await app.inside.act([click(await app.middle(field))]);
  return app.inside;
}

async function useLayout(layout: string) {
  // Without a key from it first, the person's keyboard would bring its old layout back with its next one.
  await person.press("Shift_L");
  await desktop.run("setxkbmap", [layout]);
  onTestFinished(async () => void (await desktop.run("setxkbmap", ["us"])));
}

test.each(["de", "fr", "ru", "us,ru"])("text is exact on %s, Ctrl+Z undoes, and the layout stays", async (layout) => {
  await useLayout(layout);
  const before = await keymap();
  const text = "zy@€<|ñ^`Ж";
  for (const app of forms) {
    await (await emptied(app, "Name")).act([type(text)]);
    await app.holds("Name", text);
    await app.forget();
    await app.inside.act([key("z", "ctrl")]);
    await app.saw({ event: "key", key: "z", down: true, modifiers: ["ctrl"] });
    // A GTK 3 field has no undo.
    if (app !== gtk3) await until("the undo", async () => (await app.value("Name")) !== text);
  }
  await release();
  await until("the devices to go", async () => !(await hasOwnDevices()));
  expect(await keymap()).toBe(before);
});

test("the person's Caps Lock and held modifiers stay theirs", async () => {
  await person.xdotool("key", "Caps_Lock", "keydown", "Control_L");
  onTestFinished(async () => void (await person.xdotool("keyup", "Control_L", "key", "Caps_Lock")));
  for (const app of forms) {
    await (await emptied(app, "Name")).act([type("aB ñÑ 1!")]);
    await app.holds("Name", "aB ñÑ 1!");
  }
});

test("more characters than the keymap has room for arrive whole", async () => {
  const text = `${String.fromCodePoint(...Array.from({ length: 90 }, (_, index) => 0x4e00 + index))} 👍🏽 end`;
  for (const app of forms) {
    await (await emptied(app, "Notes")).act([type(text)]);
    await app.holds("Notes", text);
  }
});

test("5,000 characters arrive in order", async () => {
  const text = Array.from({ length: 500 }, (_, index) => `Line ${String(index).padStart(4, "0")}\n`).join("");
  await (await emptied(qt5, "Notes")).act([type(text)], {}, { timeoutMs: 50_000 });
  await qt5.holds("Notes", text);
  await qt5.set("Notes", "");
});

test("a control character is refused before anything is typed", async () => {
  await fails((await emptied(gtk3, "Name")).act([type("ab\u0007")]), "invalid_argument", "none");
  expect(await gtk3.value("Name")).toBe("");
});

test("a key that the window manager has a shortcut for goes to the app", async () => {
  await gtk3.forget();
  await gtk3.inside.act([key("F1", "meta"), key("F2", "meta")]);
  await gtk3.saw({ event: "key", key: "F2", down: true });
  expect(await person.xdotool("get_desktop")).toBe("0");
});

test("in the foreground, a change of focus ends the typing and says how far it got", async () => {
  await emptied(gtk3, "Notes");
  await Promise.all([gtk3.forget(), theirs.forget()]);
  const typing = gtk3.inside.act([type("x".repeat(8000))], { foreground: true }).catch((error: unknown) => error);
  const early = typing.then((outcome) => expect.unreachable(`The typing ended early: ${String(outcome)}`));
  await Promise.race([gtk3.saw({ event: "key", key: "x" }), early]);
  await person.activate(theirs.window);
  const failure = await typing;
  expect(failure).toMatchObject({ code: "window_not_focused", particulars: { delivery: "maybe" } });
  await gtk3.holds("Notes", "x".repeat(Number(/after (\d+) of 8000/.exec(String(failure))?.[1])));
  await theirs.sync();
  expect(theirs.events({ event: "key" })).toEqual([]);
});

test("an app that is busy when control ends survives the devices' removal", async () => {
  const colour = await gtk3.middle("Colour");
  await gtk3.inside.act([{ do: "attend" }]);
  // The drop-down then opens with the agent's devices while the app is catching up.
  const thawed = gtk3.tell({ do: "freeze", ms: 1500 });
  await fails(gtk3.inside.send([click(colour)], {}, { timeoutMs: 700 }), "action_timeout");
  await release();
  await thawed;
  await until("the devices to go", async () => !(await hasOwnDevices()));
  await gtk3.sync();
});

test("the agent's pointer enters no other app as it is made, which its removal could then crash", async () => {
  await release();
  await until("the devices to go", async () => !(await hasOwnDevices()));
  await person.xdotool("mousemove", "0", "0");
  let entered = "";
  const bystander = desktop.spawn(python, ["-B", join(import.meta.dirname, "bystander.py")]);
  onTestFinished(async () => {
    bystander.kill();
    await person.activate(theirs.window);
  });
  bystander.stdout.on("data", (chunk) => (entered += String(chunk)));
  await person.activate((await desktop.window("Bystander")).id);
  await gtk3.inside.act([{ do: "attend" }]);
  await person.xdotool("mousemove", "500", "500");
  await until("the person's pointer", () => entered.includes("Virtual core pointer"));
  expect(entered).not.toContain("halohand");
});

describe("apps with no accessibility", () => {
  test("xterm is identified without its word, and takes keys", async () => {
    const file = join(desktop.home, "typed");
    const xterm = await launch(desktop, "xterm", ["-bg", "magenta", "-T", "Plain", "-e", "sh", "-c", `cat >${file}`]);
    await desktop.run("xprop", ["-id", String(xterm.window), "-remove", "_NET_WM_PID"]);
    const inside = await behind(xterm);
    expect(inside.scope.pid).toBe(xterm.pid);
    expect(decodeImage((await inside.capture()).data).at({ x: 400, y: 250 })).toEqual([255, 0, 255]);
    await inside.act([type("Añb €\n"), { do: "paste", text: "pasted\n", key: "Insert", modifiers: ["shift"] }]);
    await expect.poll(() => existsSync(file) && readFileSync(file, "utf8")).toBe("Añb €\npasted\n");
    await xterm.close();
  });

  test("Tk takes a click and keys", async () => {
    let said = "";
    const child = desktop.spawn(python, [join(import.meta.dirname, "tk_field.py")]);
    child.stdout.on("data", (chunk) => (said += String(chunk)));
    const { id, title } = await desktop.window("Tk field");
    await (await behind({ window: id, title })).act([click({ x: 20, y: 10 }), type("Añb €\n")]);
    await expect.poll(() => said).toBe("Añb €\n");
    expect(await person.focus()).toBe(theirs.window);
  });
});

test("text is exact while an input method composes", async () => {
  // The engine runs on the first python3 that it finds.
  desktop
    .spawn("ibus-daemon", ["--panel=disable", "--emoji-extension=disable"], { PATH: "/usr/bin:/bin" })
    .stdout.resume();
  const engine = "ibus engine anthy; ibus engine || true";
  await until("IBus", async () => (await desktop.run("sh", ["-c", engine])).trim() === "anthy", 30_000);
  const app = await form("gtk3", { title: "Composing", env: { GTK_IM_MODULE: "ibus" } });
  await app.inside.act([click(await app.middle("Notes")), type("konnichiwa\nsekai")]);
  await app.holds("Notes", "konnichiwa\nsekai");
  expect(caller.interruptions).toEqual([]);
});
