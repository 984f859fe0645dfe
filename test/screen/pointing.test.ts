// The pointing test, taken through the real server by a player that looks at the images. It needs no desktop.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { PNG } from "pngjs";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { iconColours } from "../../server/view/drawn-screens.ts";
import { Framing } from "../../server/view/framing.ts";
import { Raster } from "../../server/view/raster.ts";
import { contains, overlap, without } from "../../server/view/rectangles.ts";
import { Agent, type Reply } from "../rig/index.ts";

const folder = mkdtempSync(join(tmpdir(), "pointing-"));
afterAll(() => rmSync(folder, { recursive: true }));
const env = { HOME: folder, XDG_RUNTIME_DIR: folder };

async function connect(name: string, settings = {}) {
  const agent = await Agent.connect({ folder, env }, { name, settings: { screenTool: true, ...settings } });
  onTestFinished(() => agent.close());
  return agent;
}

/** Finds each patch of the named colour, and tells its shape by which parts of the box around it are filled. */
function look({ text, images }: Reply): number[] {
  const [, hue, shape] = /: the (\w+) ([a-z ]+)\./.exec(text)!;
  const { width, data } = PNG.sync.read(images[0]!.data);
  const [red, green, blue] = iconColours[hue!];
  const has = (x, y, at = (y * width + x) * 4) => data[at] === red && data[at + 1] === green && data[at + 2] === blue;
  const boxes: number[][] = [];
  for (let index = 0; index < data.length / 4; index++) {
    const [x, y] = [index % width, Math.floor(index / width)];
    if (!has(x, y)) continue;
    const box = boxes.find(([left, , right, bottom]) => x > left! - 16 && x < right! + 16 && y < bottom! + 2);
    if (box) box.splice(0, 4, Math.min(box[0]!, x), box[1]!, Math.max(box[2]!, x), y);
    else boxes.push([x, y, x, y]);
  }
  const found = boxes.filter(([left, top, right, bottom]) => {
    const at = (across, down) =>
      has(Math.round(left! + (right! - left!) * across), Math.round(top! + (bottom! - top!) * down));
    const seen = at(0, 0)
      ? "square"
      : at(0.05, 1)
        ? "triangle"
        : at(0.2, 0.2)
          ? "circle"
          : at(0, 0.39)
            ? "plus sign"
            : "diamond";
    return seen === shape;
  });
  expect(found, `${hue} ${shape}`).toHaveLength(1);
  const [left, top, right, bottom] = found[0]!;
  return [(left! + right!) >> 1, (top! + bottom!) >> 1];
}

const onGrid = ([x, y]: number[]) => [Math.round((x! * 1000) / 1280), Math.round((y! * 1000) / 800)];

async function take(agent: Agent, answer: (reply: Reply, index: number) => number[]) {
  const replies = [await agent.call("computer", { action: "pointing_test" })];
  for (let index = 0; index < 6; index++)
    replies.push(await agent.call("computer", { action: "pointing_test", coordinate: answer(replies[index]!, index) }));
  expect(new Set(replies.flatMap(({ images }) => images.map(({ data }) => data.toString("base64")))).size).toBe(3);
  return replies[6]!.text;
}

async function mayBatch(agent: Agent) {
  const { text } = await agent.call("computer", {
    actions: [{ action: "pointing_test" }, { action: "pointing_test" }],
  });
  return !text.startsWith("batch_too_large:");
}

test("another provider sends one action per call until it hits five of six", async () => {
  const agent = await connect("opencode");
  expect(await mayBatch(agent)).toBe(false);
  expect(await take(agent, (reply, index) => (index < 4 ? look(reply) : [0, 0]))).toMatch(/Not passed: 4 of 6/);
  expect(await mayBatch(agent)).toBe(false);
  expect(await take(agent, (reply, index) => (index < 5 ? look(reply) : [0, 0]))).toMatch(/Passed: 5 of 6/);
  expect(await mayBatch(agent)).toBe(true);
  expect(await mayBatch(await connect("codex-mcp-client"))).toBe(true);
});

test("answers in the wrong units are told apart, and a provider's setting puts that right", async () => {
  const agent = await connect("opencode");
  const answer = (reply) => onGrid(look(reply));
  expect(await take(agent, answer)).toMatch(/Not passed: .*"screenCoordinates": "grid"/);
  agent.configure({ screenTool: true, providers: { opencode: { screenCoordinates: "grid" } } });
  expect(await take(agent, answer)).toMatch(/Passed: 6 of 6/);
});

test("an earlier test's answers do not pass the next", async () => {
  const agent = await connect("cursor-vscode");
  const answers: number[][] = [];
  expect(await take(agent, (reply, index) => (answers[index] = look(reply)))).toMatch(/Passed/);
  expect(await take(agent, (_, index) => answers[index]!)).toMatch(/Not passed/);
});

const side = fc.integer({ min: 1, max: 8000 });
const place = fc.integer({ min: -8000, max: 8000 });
const rect = fc.record({ x: place, y: place, width: side, height: side });

test("every pixel of an image is a point of its monitor, wherever that lies, and leads back to itself", () => {
  const share = fc.double({ min: 0, max: 0.999, noNaN: true });
  const property = fc.property(rect, share, share, (area, across, down) => {
    const framing = new Framing(area, { width: 1280, height: 800 }, false);
    const { width, height } = framing.size;
    const pixel = { x: Math.floor(width * across), y: Math.floor(height * down) };
    expect(width <= 1280 && height <= 800).toBe(true);
    expect(contains(area, framing.pointAt(pixel))).toBe(true);
    expect(framing.coordinateOf(framing.pointAt(pixel))).toEqual(pixel);
    expect(contains(area, new Framing(area, framing.size, true).pointAt({ x: 999, y: 999 }))).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("what a cover leaves free is all the rest, and nothing under it", () => {
  const size = (each) => (each ? each.width * each.height : 0);
  const property = fc.property(rect, rect, (whole, cover) => {
    const free = without(whole, cover);
    expect(free.filter((part) => overlap(part, cover))).toEqual([]);
    expect(free.reduce((sum, part) => sum + size(part), 0)).toBe(size(whole) - size(overlap(whole, cover)));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a photograph that is too large as a PNG comes as a JPEG", () => {
  const raster = new Raster(400, 300, [0, 0, 0]);
  let noise = 1;
  const next = () => (noise = (noise * 48_271) % 2_147_483_647) & 255;
  raster.paint({ x: 0, y: 0, width: 400, height: 300 }, () => [next(), next(), next()]);
  const image = raster.encode(100_000)!;
  expect(image.mimeType).toBe("image/jpeg");
  expect(image.data.length).toBeLessThanOrEqual(100_000);
});
