// Holds cua-driver in a process on the benchmark's desktop. A call is timed here, so the pipe costs the peer nothing.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

/** @typedef {{ text: string, isError: boolean, images: unknown[] }} Result */
/** @typedef {{ listToolsJson(): Promise<string>, callTool(tool: string, args: string): Promise<Result> }} Driver */

/** @type {(url: string) => Promise<{ CuaDriver: { create(options: undefined): Driver } }>} */
const load = (url) => import(url);
const driver = (await load(pathToFileURL(process.argv[2] ?? "").href)).CuaDriver.create(undefined);

for await (const line of createInterface({ input: process.stdin })) {
  const [tool = "", args = ""] = line.split("\t");
  const start = performance.now();
  const { text, isError, images } =
    tool === "tools/list"
      ? { text: await driver.listToolsJson(), isError: false, images: [] }
      : await driver.callTool(tool, args);
  console.log(JSON.stringify({ ms: performance.now() - start, text, isError, images: images.length }));
}
process.exit();
