import { expect, test } from "vitest";
import { findApp, sceneOf } from "../../server/policy/apps.ts";

const processes = ["editor", "nautilus"].map((name, index) => {
  return { pid: index + 1, start: "0", name, executable: `/bin/${name}`, argv: [], aliases: [], categories: [] };
});

function windowsOf(app: string, windows: [id: number, pid: number, owner?: number][]) {
  const listed = windows.map(([id, pid, owner]) => ({ id, pid, owner, title: "", kind: "normal", state: "normal" }));
  const { apps } = sceneOf({ windows: listed, processes, ancestors: [], now: 0 } as any);
  return findApp(apps, app)?.windows.map(({ id }) => id);
}

test("a file manager's dialog for an app, and that dialog's own, are the app's, and its other windows are not", () => {
  const windows: Parameters<typeof windowsOf>[1] = [
    [4, 2, 3],
    [3, 2, 1],
    [1, 1],
    [5, 2, 2],
    [2, 2],
  ];
  expect(windowsOf("editor", windows)).toEqual([4, 3, 1]);
  expect(windowsOf("nautilus", windows)).toEqual([5, 2]);
});

test("dialogs that own each other stay with their process", () => {
  expect(
    windowsOf("nautilus", [
      [1, 2, 2],
      [2, 2, 1],
    ]),
  ).toEqual([1, 2]);
});
