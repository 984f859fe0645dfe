// Bad frames, for both ends of the socket.
import fc from "fast-check";

export function lengthOf(bytes: number): Buffer {
  const header = Buffer.alloc(4);
  header.writeUInt32BE(bytes);
  return header;
}

export const framed = (body: Buffer) => Buffer.concat([lengthOf(body.length), body]);

const hex = (text: string) => Buffer.from(text, "hex");
/** The map `{ a: … }`. */
const holding = (...value: Buffer[]) => Buffer.concat([hex("81a161"), ...value]);

export const brokenBodies: Record<string, () => Buffer> = {
  "is empty": () => hex(""),
  "is no map": () => hex("07"),
  "is no msgpack": () => hex("c1"),
  "ends inside a value": () => holding(hex("a56162")),
  "goes on after its map": () => hex("8080"),
  "has a map as a key": () => hex("818000"),
  "claims four billion items": () => holding(hex("ddffffffff")),
  "claims four billion keys": () => hex("dfffffffff"),
  "claims a text of 4 GB": () => holding(hex("dbffffffff")),
  "claims 4 GB of bytes": () => holding(hex("c6ffffffff")),
  "claims 2,000 lists of 30,000 items inside each other": () =>
    holding(Buffer.alloc(6000, hex("dc7530")), Buffer.alloc(40_000)),
  "nests a million lists": () => holding(Buffer.alloc(1e6, 0x91), hex("00")),
  "nests 300,000 maps": () => holding(Buffer.alloc(9e5, hex("81a161")), hex("00")),
};

/** With a few bytes replaced, often by one that starts a long value, and perhaps cut. */
export const damaged = (sound: Buffer) =>
  fc
    .tuple(
      fc.array(fc.tuple(fc.nat(sound.length - 1), fc.oneof(fc.nat(255), fc.integer({ min: 0xc0, max: 0xdf }))), {
        minLength: 1,
        maxLength: 3,
      }),
      fc.option(fc.nat(sound.length), { freq: 2, nil: undefined }),
    )
    .map(([changes, end]) => {
      const body = Buffer.from(sound);
      for (const [at, byte] of changes) body[at] = byte;
      return body.subarray(0, end);
    });
