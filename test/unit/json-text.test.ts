import fc from "fast-check";
import { expect, test } from "vitest";
import { valueAt, withValue } from "../../server/json-text.ts";

test.each([
  ['{\n  "a": 1 // why\n}', '{\n  "a": 1, // why\n  "b": 2\n}'],
  ['{\r\n\t"a": 1,\r\n\t// "c": 3\r\n}\r\n', '{\r\n\t"a": 1,\r\n\t// "c": 3\r\n\t"b": 2,\r\n}\r\n'],
  ['{"a":[1,   2]}', '{"a":[1,   2], "b": 2}'],
  ["{}", '{\n  "b": 2\n}'],
  ["{ // none\n}", '{ // none\n  "b": 2\n}'],
])("a key is added to %j in its own style, and taken out without a trace", (before, after) => {
  expect(withValue(before, ["b"], 2)).toBe(after);
  expect(withValue(after, ["b"], undefined)).toBe(before);
});

test("a value that is there already changes nothing, however it is laid out", () => {
  const text = '{"a": {"b": [ 1,/* two */2 ]}}';
  expect(withValue(text, ["a"], { b: [1, 2] })).toBe(text);
});

test("a list is no place for a key", () => {
  expect(() => withValue('{\n "a": []}', ["a", "b"], 1)).toThrow("2:7: expected an object");
});

test.each([
  ["```json\n{}\n```", '1:1: not valid JSON (unexpected "```json")'],
  ["{“enabled”: true}", '1:2: not valid JSON (unexpected "“enabled”")'],
  ['{"maxImageSize": NaN}', '1:18: not valid JSON (unexpected "NaN")'],
])("what is no JSON is named: %j", (text, said) => {
  expect(() => valueAt(text, [])).toThrow(said);
});

test("appending and removing keep every comment and every other value", () => {
  const gap = fc.constantFrom("", " ", "\n", "\n  ", "\r\n\t", " // c\n", " // c\n  ", "/* c */", "\n// c\n");
  const list = fc.tuple(fc.array(fc.tuple(gap, gap), { maxLength: 4 }), fc.boolean(), gap, fc.nat());
  const comments = (text) => text.match(/\/\/ c|\/\* c \*\//g) ?? [];
  const holds = fc.property(list, ([gaps, trailing, end, pick]) => {
    const values = gaps.map((_, index) => index);
    const text = `[${gaps.map(([a, b], index) => a + index + b).join(",")}${trailing && gaps.length ? "," : ""}${end}]`;
    const index = pick % (values.length || 1);
    const [longer, shorter] = [withValue(text, [-1], { new: [1] }), withValue(text, [index], undefined)];
    expect(valueAt(longer, [])).toEqual([...values, { new: [1] }]);
    expect(valueAt(shorter, [])).toEqual(values.toSpliced(index, 1));
    expect([comments(longer), comments(shorter)]).toEqual([comments(text), comments(text)]);
    if (!trailing) expect(longer + shorter).not.toMatch(/,(\s|\/\/ c|\/\* c \*\/)*\]/);
  });
  fc.assert(holds, { seed: 1, numRuns: 1000 });
});
