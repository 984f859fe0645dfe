// Apps that hold ten times what is read of them. Each answer keeps to its size, and says what was left out.
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { limits } from "../../server/limits.ts";
import { python, testDesktop, until } from "../rig/index.ts";
import { cappedAgent } from "./capped.ts";

const desktop = await testDesktop();
const agent = await cappedAgent(desktop);
afterAll(() => agent.close());
await agent.ok("list_apps");

async function vast(kind: string, size: number, caller = agent) {
  const child = desktop.spawn(python, ["-B", join(import.meta.dirname, "vast.py"), kind, String(size)]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const { id } = await desktop.window(kind);
  return async (tool: string, args = {}, timeout = 130_000) => {
    const reply = await caller.call(tool, { window: id, ...args }, { timeout });
    expect(reply.text.length).toBeLessThanOrEqual(limits.resultCharacters);
    return reply;
  };
}

test("a window too wide for an image, with a name too long for a line", async () => {
  const call = await vast("width", 15_680);
  const { text, images } = await call("get_app_state", { screenshot: true });
  expect(text).toMatch(/"(wide ){120}…".*snapshot_id: \w+ 1568x/s);
  expect(images[0]!.data.length).toBeLessThan(limits.imageBytes);
});

test("too many elements in view", async () => {
  const call = await vast("controls", 10 * limits.elementsInView);
  expect((await call("get_app_state")).text).toMatch(/Label 0 0.*left out for size/s);
});

test("too many elements to search", { timeout: 300_000 }, async () => {
  const call = await vast("scrolled", 10 * limits.elementsSearched);
  const { text } = await call("find", { name: "Label 250 99" });
  expect(text).toMatch(/text "Label 250 99".*too large to search whole.*30,000 elements/s);
});

test("work that would take ten times what the client waits for is ended in time", async () => {
  const [omp, budgetMs] = [await cappedAgent(desktop, { name: "omp" }), 25_000];
  onTestFinished(() => omp.close());
  const call = await vast("slow", (10 * budgetMs * 1000) / limits.keystrokes, omp);
  const typing = { name: "Text", text: "x".repeat(limits.keystrokes), keystrokes: true };
  expect((await call("type_text", typing, budgetMs + 5000)).text).toMatch(/^action_timeout: [^]*delivery: maybe$/);
  await call("type_text", { ...typing, text: "end" });
  expect((await call("read_text")).text).toMatch(/"x{1,999}end"/);
});

test("a document too long to read or search", async () => {
  const call = await vast("document", 10 * limits.documentCharacters);
  expect((await call("get_app_state")).text).toContain("/80000000");
  expect((await call("read_text", { offset: 7_996_000, limit: 13 })).text).toContain('\n"Line 00001999"');
  const beyond = { name: "Text", text: "Line 00019000" };
  expect((await call("find", beyond)).text).toMatch(/too large to search whole.*8 million/);
  expect((await call("select_text", beyond)).text).toMatch(/^element_not_found: .*8 million/);
});

test("a table too long to search, whose every row can still be read", { timeout: 300_000 }, async () => {
  const call = await vast("table", 10 * limits.cellsSearched);
  expect((await call("read_text", { offset: 999_999 })).text).toContain('["Row 1000000"]');
  expect((await call("wait_for", { name: "Row 1000000", gone: true })).text).toMatch(
    /^unsupported_capability: .*100,000 cells/,
  );
});

test("a table too wide to read", async () => {
  const call = await vast("columns", 2560);
  expect((await call("read_text")).text).toMatch(/Row 2.*Only the first 256 columns/s);
  expect((await call("find", { text: "Nowhere" })).text).toMatch(/too large to search whole.*256 columns/);
});

test("a clipboard too large to put back is left alone", async () => {
  const call = await vast("document", 4000);
  const copier = desktop.spawn("sh", ["-c", "head -c 480M /dev/zero | xclip -quiet -selection clipboard -t image/png"]);
  onTestFinished(() => void process.kill(-copier.pid!, "SIGKILL"));
  const formats = () => desktop.run("xclip", ["-o", "-selection", "clipboard", "-t", "TARGETS"]).catch(() => "");
  await until("the copy", formats, 50_000);
  expect((await call("paste_text", { name: "Text", text: "x" })).text).toMatch(/^unsupported_capability: .*48 MB/);
  expect((await call("read_text")).text).toContain("chars=0-4000/4000");
  // It ends when another takes the clipboard.
  expect(copier.exitCode).toBeNull();
});

test("a page is exact wherever it starts, in a toolkit that counts UTF-16 units", async () => {
  const call = await vast("faces", 70_000);
  const characters = Array.from(Array.from({ length: 70_000 }, (_, number) => `👍${number}👍\n`).join(""));
  for (const offset of [0, 1, 2, 3, 400_000, 500_001, characters.length - 5]) {
    const [, page] = (await call("read_text", { offset, limit: 9 })).text.split("\n");
    expect(JSON.parse(page!)).toBe(characters.slice(offset, offset + 9).join(""));
  }
});
