import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { click, fails, key } from "../conformance/caller.ts";
import { python, until } from "../rig/index.ts";
import { paste, scene } from "./scene.ts";

const { desktop, person, theirs, form } = await scene();
const [gtk3, qt5, web] = [await form("gtk3"), await form("qt5"), await form("web")];

async function personCopies(content: Record<string, string | Buffer>) {
  const pairs = Object.entries(content).flatMap(([kind, data], at) => [kind, desktop.write(`copy${String(at)}`, data)]);
  await once(desktop.spawn(python, [join(import.meta.dirname, "copier.py"), ...pairs]).stdout, "data");
  await until("the copy", () => Object.keys(content).every((kind) => formats().includes(kind)));
}

const clipboard = (format = "UTF8_STRING") =>
  execFileSync("xclip", ["-o", "-selection", "clipboard", "-t", format], { env: desktop.env, maxBuffer: 1 << 26 });
const formats = () => String(clipboard("TARGETS")).trim().split("\n");

async function emptied(app: typeof gtk3, field = "Name") {
  await app.set(field, "");
  await app.inside.act([click(await app.middle(field))]);
  return app.inside;
}

test("a large image and rich text survive a paste into each toolkit", async () => {
  const image = createHash("shake256", { outputLength: 3_000_000 }).update("image").digest();
  await personCopies({ "image/png": image, "text/html": "<b>thé person's</b>", "text/plain": "thé person's" });
  const before = formats().filter((format) => format !== "SAVE_TARGETS");
  for (const app of [gtk3, qt5, web]) {
    await (await emptied(app)).act([paste("the agent's ñ")]);
    await app.holds("Name", "the agent's ñ");
    expect(formats().sort()).toEqual(before.sort());
    expect(clipboard("image/png").equals(image)).toBe(true);
    expect(String(clipboard("text/html"))).toBe("<b>thé person's</b>");
  }
  await theirs.tell({ do: "focus", name: "Name" });
  await person.press("ctrl+v");
  await theirs.holds("Name", "thé person's");
});

test("other apps never see the agent's text, and a copy made during the paste wins", async () => {
  await personCopies({ "text/plain": "older", "text/x-older": "" });
  const inside = await emptied(gtk3);
  await gtk3.forget();
  // Ctrl+B pastes nothing, so the offer stays open.
  const pasting = inside.act([{ ...paste("the agent's"), key: "b" }]).catch((error: unknown) => error);
  await gtk3.saw({ event: "key", key: "b" });
  expect(String(clipboard())).toBe("older");
  await personCopies({ "text/plain": "newer", "text/x-newer": "" });
  expect(await pasting).toMatchObject({ particulars: { delivery: "maybe" } });
  expect(String(clipboard())).toBe("newer");
  await inside.act([paste("again")]);
  expect(String(clipboard())).toBe("newer");
});

test("a megabyte is pasted whole", async () => {
  const text = `${"0123456789 abcdefghi ".repeat(4)}ñ\n`.repeat(12_000);
  await (await emptied(gtk3, "Notes")).act([paste(text)]);
  expect((await gtk3.value("Notes")) === text).toBe(true);
  await gtk3.set("Notes", "");
});

test("the agent copies and pastes on a clipboard of its own", async () => {
  await personCopies({ "text/plain": "the person's", "text/x-own": "" });
  await (await emptied(qt5)).act([key("v", "ctrl")], { clipboard: "paste" });
  expect(await qt5.value("Name")).toBe("");
  for (const [from, to] of [
    [gtk3, qt5],
    [qt5, web],
    [web, gtk3],
  ] as const) {
    await emptied(from);
    await from.set("Name", from.title);
    await from.inside.act([key("a", "ctrl"), key("x", "ctrl")], { clipboard: "copy" });
    expect(String(clipboard())).toBe("the person's");
    await (await emptied(to)).act([key("v", "ctrl")], { clipboard: "paste" });
    await to.holds("Name", from.title);
    expect(String(clipboard())).toBe("the person's");
  }
});

test("a middle click does not paste what the person has selected", async () => {
  await theirs.set("Name", "selected words");
  await theirs.tell({ do: "select", name: "Name", start: 0, end: 14 });
  await gtk3.set("Name", "");
  await gtk3.inside.act([click(await gtk3.middle("Name"), { button: "middle" })]);
  expect(await gtk3.value("Name")).toBe("");
  expect(await desktop.run("xclip", ["-o"])).toBe("selected words");
});

test("a password manager's secret stays with its owner", async () => {
  await personCopies({ "text/plain": "hunter2", "x-kde-passwordManagerHint": "secret" });
  await fails((await emptied(gtk3)).act([paste("text")]), "unsupported_capability", "none");
  expect(await gtk3.value("Name")).toBe("");
  expect(String(clipboard())).toBe("hunter2");
});
