import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeFrame, FrameReader } from "../../server/helper/frames.ts";
import { rulesFor } from "../../server/policy/rules.ts";
import shake from "../vectors/shake.json" with { type: "json" };

test("messages come out whole however the stream is cut", () => {
  const messages = fc.array(
    fc.record({ id: fc.integer(), text: fc.string({ unit: "binary" }) }, { noNullPrototype: true }),
    { minLength: 1 },
  );
  const property = fc.property(messages, fc.integer({ min: 1, max: 40 }), (sent, size) => {
    const stream = Buffer.concat(sent.map(encodeFrame));
    const reader = new FrameReader();
    const got = [];
    for (let at = 0; at < stream.length; at += size) got.push(...reader.push(stream.subarray(at, at + size)));
    expect(got).toEqual(sent);
  });
  fc.assert(property, { seed: 1 });
});

test("a frame is plain msgpack, with no key for what is left out", () => {
  expect(encodeFrame({ a: 1, b: undefined }).toString("hex")).toBe("0000000481a16101");
});

test("a frame that is too long is refused by its header", () => {
  expect(() => new FrameReader().push(Buffer.from("7fffffff", "hex"))).toThrow(/too long/);
});

test("the server sends the shake thresholds that the vectors prove", () => {
  expect(rulesFor({ escapeStops: true }).shake).toEqual(shake.rules.shake);
});

test("helpers give up on a hung app within 3 seconds, and end control after an idle minute", () => {
  const { hungMs, idleReleaseMs } = rulesFor({ escapeStops: true });
  expect(hungMs).toBeLessThan(3000);
  expect(idleReleaseMs).toBe(60_000);
});
