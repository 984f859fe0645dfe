// The real server, with an empty cache, and stand-ins for Apple's tools. The other files use the helper built here.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Agent } from "../../scripts/desktop/agent.ts";
import { until } from "../../scripts/desktop/until.ts";
import { HelperClient } from "../../server/helper/client.ts";
import { macos } from "../../server/helper/macos.ts";
import { readSources } from "../../server/helper/prepare.ts";
import { Form } from "./form.ts";
import { pretendMac } from "./stage.ts";
import { pretendEnvironment } from "./tools.ts";

const { mac, folder, env } = pretendMac();
const caches = (home: string) => join(home, "Library/Caches/halohand");

async function connect(changes = {}) {
  const agent = await Agent.connect({ folder, env: { ...env, ...changes } });
  onTestFinished(() => agent.close());
  return agent;
}

const compiling = (failure: string) =>
  `[[ $2 == --version ]] && echo "Apple Swift version 6.1" || { echo "${failure}"; exit 1; }`;

test.each([
  ["no tools", { "xcode-select": "exit 2" }, /Command Line Tools.*xcode-select --install/s],
  ["an old compiler", { xcrun: "echo Apple Swift version 5.8.1" }, /Swift 5\.9.*softwareupdate/s],
  ["an unread licence", { xcrun: "echo run sudo xcodebuild -license; exit 69" }, /sudo xcodebuild -license/],
  ["an old system", { sw_vers: "echo 13.6" }, /macOS 14 or later/],
  ["a failed build", { xcrun: compiling("a.swift:1: error: no luck") }, /error: no luck.*report/s],
  [
    "a stale SDK",
    { xcrun: compiling("error: this SDK is not supported by the compiler") },
    /rm -rf \S+CommandLineTools/,
  ],
])("%s is named with its next step, and leaves no helper", async (name, tools, says) => {
  const broken = await pretendEnvironment(join(folder, name), { xcrun: compiling("unexpected"), ...tools });
  const { text } = await (await connect(broken)).call("list_apps");
  expect(text).toMatch(/^computer_use_unavailable:/);
  expect(text).toMatch(says);
  expect(existsSync(caches(broken.HOME)) ? readdirSync(caches(broken.HOME)) : []).toEqual([]);
  // On a real Mac without the tools, xcrun opens an installer.
  if (name === "no tools") expect(readFileSync(join(broken.PRETEND_TOOLS, "calls"), "utf8")).not.toContain("xcrun");
});

test("only what the helper is made of is hashed and built", () => {
  const paths = readSources(macos).files.map(([path]) => path);
  expect(paths).toEqual(expect.arrayContaining(["Info.plist", "core/control/Lock.swift", "native/main.swift"]));
  expect(paths).not.toContain(".swift-format");
  expect(readSources(macos).files.join()).not.toMatch(/pretend/i);
});

test("two servers share one build, say how it goes, and start it as an app", async () => {
  new Form(mac, "Letter");
  const progress: (string | undefined)[] = [];
  const listing = async (agent: Agent) => {
    const { text } = await agent.call(
      "list_apps",
      {},
      { timeout: 550_000, onprogress: ({ message }) => progress.push(message) },
    );
    return !/^action_timeout: Building/.test(text) && text;
  };
  const agents = [await connect(), await connect()];
  for (const text of await Promise.all(agents.map((agent) => until("the build", () => listing(agent), 550_000)))) {
    expect(text).toContain('"Form"');
  }
  expect(progress.join()).toContain("Building the helper");

  const app = join(caches(env.HOME), `helper-${readSources(macos).version}`, "halohand.app");
  expect(readFileSync(join(app, "Contents/Info.plist"), "utf8")).toContain("halohand.helper");
  const calls = () => readFileSync(join(env.PRETEND_TOOLS, "calls"), "utf8");
  expect(calls()).toContain(`-a ${app} --args --socket`);

  async function helperPid() {
    const client = (await HelperClient.open(join(folder, "halohand/macos.sock")))!;
    return (await client.request("hello", {}).finally(() => client.close())).pid;
  }
  const first = await helperPid();
  process.kill(first, "SIGKILL");
  await until("a new helper", async () => !(await agents[0]!.call("list_apps")).isError);
  expect(await helperPid()).not.toBe(first);
  expect(calls().match(/^(xcrun --sdk|codesign)/gm)).toEqual(["xcrun --sdk", "codesign"]);
});
