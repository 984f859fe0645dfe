import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkout, decodeImage, magenta, Person, startFixture, testDesktop, toolkits, until } from "./index.ts";

const desktop = await testDesktop();
const person = new Person(desktop);

test("the display refuses a client without its cookie", async () => {
  await expect(desktop.run("xprop", ["-root"], { XAUTHORITY: "/dev/null" })).rejects.toThrow(/unable to open/);
});

test.each(toolkits)("the %s fixture witnesses what the person does", async (toolkit) => {
  const form = await startFixture(desktop, toolkit);
  await person.activate(form.window);
  await person.click(await form.middle("Code"), form.window);
  await person.type("ab");
  await form.holds("Code", "AB");
  await form.saw({ event: "key", key: "b", down: false });
  await person.click(await form.middle("Mark"), form.window);
  await form.saw({ event: "click", x: 175, y: 45, onMark: true });
  expect(decodeImage(await desktop.screenshot()).find(magenta)).toMatchObject({ width: 30, height: 30 });
  await form.close();
});

test("a desktop goes when its owner is killed, detached programs included", async () => {
  const script = `
    const { Desktop } = await import("./scripts/desktop/desktop.ts");
    const desktop = await Desktop.start();
    const daemon = await desktop.run("sh", ["-c", "setsid sleep 600 >/dev/null 2>&1 & echo $!"]);
    console.log(JSON.stringify([desktop.folder, Number(daemon), desktop.spawn("env", ["-i", "sleep", "600"]).pid]));`;
  const owner = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", script], { cwd: checkout });
  const [folder, ...pids] = JSON.parse(String(await once(owner.stdout, "data")));
  const runs = (pid) => existsSync(`/proc/${pid}`) && !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z");
  expect(pids.map(runs)).toEqual([true, true]);
  owner.kill("SIGKILL");
  await until("the folder to go", () => !existsSync(folder));
  expect(pids.map(runs)).toEqual([false, false]);
});
