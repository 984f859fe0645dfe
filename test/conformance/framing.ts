// Frames that no server would send. Each may cost its own connection, and nothing else.
import { once } from "node:events";
import fc from "fast-check";
import { expect, test } from "vitest";
import { until } from "../../scripts/desktop/until.ts";
import { encodeFrame } from "../../server/helper/frames.ts";
import { maxFrameBytes, operations } from "../../server/helper/protocol.ts";
import { brokenBodies, damaged, framed, lengthOf } from "../properties/frames.ts";
import type { Caller } from "./caller.ts";
import type { Stage } from "./stage.ts";

export function framingCases(stage: Stage, observer: Caller) {
  /** The observer's connection is as old as the helper, so it would not outlast a crash. */
  const stillServes = async () =>
    expect(await observer.request("status", {}, { timeoutMs: 50_000 })).toMatchObject({ mine: false });

  test.each([
    ["is a byte too long", () => lengthOf(maxFrameBytes + 1)],
    ["is ten times too long", () => lengthOf(10 * maxFrameBytes)],
    ["has the greatest length", () => lengthOf(2 ** 32 - 1)],
    ...Object.entries(brokenBodies).map(([name, body]) => [name, () => framed(body())] as const),
  ] as const)("a frame that %s closes that connection alone", async (_, bytes) => {
    const client = await stage.connect();
    client["socket"].write(bytes());
    await until("the connection to close", () => client.closed, 50_000);
    await stillServes();
  });

  test("a frame that is cut anywhere waits for its rest, or goes with its connection", async () => {
    const frame = encodeFrame({ cancel: 70_000 });
    const [patient, gone] = [await stage.connect(), await stage.connect()];
    for (const byte of frame) {
      patient["socket"].write(Buffer.of(byte));
      await stillServes();
    }
    expect(await patient.request("status", {})).toMatchObject({ mine: false });
    patient.close();
    gone["socket"].write(frame.subarray(0, -2), () => gone.close());
    await once(gone["socket"], "close");
    await stillServes();
  });

  test("a damaged request is answered, or closes that connection alone", { timeout: 240_000 }, async () => {
    const args = { message: "añ", to: 70_000, more: [1.5, -200, true, { bytes: Buffer.of(1, 2) }] };
    const sound = encodeFrame({ id: 70_000, op: "relay", args, timeoutMs: 5000 }).subarray(4);
    let [client, closings] = [await stage.connect(), 0];
    for (const body of fc.sample(damaged(sound), { seed: 1, numRuns: 40 })) {
      client["socket"].write(framed(body));
      const answer = await client.request("status", {}, { timeoutMs: 50_000 }).catch((failure) => failure);
      if (!client.closed) expect(answer, body.toString("hex")).toMatchObject({ mine: false });
      else [client, closings] = [await stage.connect(), closings + 1];
    }
    client.close();
    expect(closings).toBeGreaterThan(5);
    await stillServes();
  });

  test("any value in any argument is answered with a code of its own", async () => {
    // The rest would stop, ask or launch, given the chance.
    const ops = ["read", "inspect", "text", "rows", "cell", "capture", "control", "act"] as const;
    const extreme = fc.constantFrom(
      -1,
      0,
      2 ** 31,
      2 ** 53 - 1,
      -(2 ** 53) + 1,
      1e300,
      NaN,
      Infinity,
      "",
      null,
      [],
      {},
    );
    const request = fc.constantFrom(...ops).chain((op) => {
      const fields = Object.keys(operations[op].args.shape).map((key) => [key, fc.oneof(extreme, fc.nat(9))]);
      return fc.tuple(fc.constant(op), fc.record(Object.fromEntries(fields), { noNullPrototype: true }));
    });
    const client = await stage.connect();
    for (const [op, args] of fc.sample(request, { seed: 1, numRuns: 200 })) {
      const answer = await client.request(op, args as never, { timeoutMs: 50_000 }).catch((failure) => failure);
      expect(answer.code, JSON.stringify([op, args])).toMatch(/^(protocol_error|invalid_argument|window_not_found)$/);
    }
    client.close();
    await stillServes();
  });
}
