// The server's end of the socket, against a helper of this test's own that answers with any bytes.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { errorCodes } from "../../server/errors.ts";
import { HelperClient } from "../../server/helper/client.ts";
import { encodeFrame } from "../../server/helper/frames.ts";
import { maxFrameBytes } from "../../server/helper/protocol.ts";
import { brokenBodies, damaged, framed, lengthOf } from "./frames.ts";

const folder = mkdtempSync(join(tmpdir(), "halohand-frames-"));
const sound = { id: 1, result: { blocks: [{ handle: "h", text: "añ 👍🏽" }], truncated: false } };
let next: { bytes: Buffer; hangsUp: boolean };
const helper = createServer((socket) => {
  socket.on("error", () => socket.destroy()).once("data", () => socket[next.hangsUp ? "end" : "write"](next.bytes));
});
await once(helper.listen(join(folder, "socket")), "listening");
afterAll(() => {
  helper.close();
  rmSync(folder, { recursive: true, force: true });
});

async function answered(bytes: Buffer, hangsUp = false) {
  next = { bytes, hangsUp };
  const client = (await HelperClient.open(join(folder, "socket")))!;
  const args = { window: 1, pid: 1, start: "", handle: "h", limit: 9 };
  return client
    .request("text", args, { timeoutMs: 50_000 })
    .catch((failure) => failure)
    .finally(() => client.close());
}

test.each([
  ["is ten times too long", () => lengthOf(10 * maxFrameBytes)],
  ...Object.entries(brokenBodies).map(([name, body]) => [name, () => framed(body())] as const),
] as const)("a frame that %s fails the call at once, and the next connection is sound", async (_, bytes) => {
  expect(await answered(bytes())).toMatchObject({ code: "computer_use_unavailable" });
  expect(await answered(encodeFrame(sound))).toEqual(sound.result);
});

test("a reply that is cut anywhere is never taken for an answer", async () => {
  const frame = encodeFrame(sound);
  for (let end = 0; end < frame.length; end++) {
    expect(await answered(frame.subarray(0, end), true)).toMatchObject({ particulars: { delivery: "maybe" } });
  }
});

test("a damaged reply gives a well-formed result or a code, and spoils no later one", async () => {
  const property = fc.asyncProperty(damaged(encodeFrame(sound).subarray(4)), async (body) => {
    const answer = await answered(framed(body), true);
    if (answer instanceof Error) expect(errorCodes).toContain(answer["code"]);
    else expect(answer.truncated).toBeTypeOf("boolean");
    expect(await answered(encodeFrame(sound))).toEqual(sound.result);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
