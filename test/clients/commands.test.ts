// setup, doctor, the hook and the help, run as a person or a client runs them.
import { chmodSync, existsSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { shellLine } from "../../server/setup/launch-line.ts";
import { Agent, bin, python, startFixture, testDesktop, until } from "../rig/index.ts";
import { hiding } from "./apart.ts";

const desktop = await testDesktop();
const form = await startFixture(desktop, "gtk3", { title: "A private title" });

/** A person with a home of their own, and no client but those that a test gives them. */
function newcomer(extra = {}) {
  const home = mkdtempSync(join(desktop.home, "person-"));
  const env = {
    ...desktop.env,
    HOME: home,
    PATH: join(home, "bin"),
    XDG_CONFIG_HOME: "",
    XDG_STATE_HOME: "",
    ...extra,
  };
  const options = { env, extendEnv: false, reject: false, all: true } as const;
  const path = (name) => join(home, name);
  return {
    path,
    write: (name, text) => desktop.write(join(home.slice(desktop.home.length), name), text),
    settings: () => JSON.parse(readFileSync(path(".config/halohand/settings.json"), "utf8")),
    run: (args, before = []) => execa("/usr/bin/env", [...before, process.execPath, bin, ...args], options),
    /** In a terminal, with these keys at each question. */
    async converse(args, ...answers) {
      const line = `/bin/stty cols 100 rows 50; ${shellLine([process.execPath, bin, ...args])}`;
      const child = execa("/usr/bin/script", ["-qec", line, "/dev/null"], options);
      let screen = "";
      child.stdout.on("data", (chunk) => (screen += stripVTControlCharacters(String(chunk))));
      for (const [question, keys] of answers) {
        await until(
          () => `${question} in ${screen}`,
          () => screen.includes(question),
        );
        child.stdin.write(keys);
      }
      return { exitCode: (await child).exitCode, screen };
    },
  };
}

test.each([
  [["setup", "cursor"], /model's provider.*no terminal.*nothing was changed.*--yes/s],
  [["setup", "--remove"], /no terminal/],
  [["setup", "cursr", "--yes"], /no client "cursr".*cursor/],
  [["setup", "cursor", "--yes", "--set", "approval=never"], /approval=never: approval: expected one of/],
  [["setup", "cursor", "--yes", "--set", "lookonly=true"], /unknown key "lookonly"/],
  [["setup", "cursor", "--yes", "--set", "lookOnly"], /expected key=value/],
  [["setup", "--yse"], /--yse.*--help/],
  [["doctor", "--yes"], /^Usage: halohand doctor/],
])("%j says why not, and changes nothing", async (args, cause) => {
  const person = newcomer();
  expect(await person.run(args)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(cause) });
  expect(readdirSync(person.path(""))).toEqual([]);
});

test("in a terminal it shows the risks, offers the installed clients, and confirms allow-all", async () => {
  const person = newcomer();
  person.write(".cursor/mcp.json", "{}");
  const declined = await person.converse(
    ["setup", "cursor", "--set", "approval=allow-all"],
    ["Turn halohand on for Cursor?", "\r"],
    ["Allow every app without asking?", "\r"],
  );
  expect(declined).toEqual({ exitCode: 1, screen: expect.stringMatching(/model's provider.*Nothing was changed/s) });
  expect(readdirSync(person.path(""), { recursive: true })).toEqual([".cursor", ".cursor/mcp.json"]);

  const agreed = await person.converse(["setup"], ["Which clients", "\r"], ["Turn halohand on for Cursor?", "y"]);
  expect(agreed).toEqual({ exitCode: 0, screen: expect.stringMatching(/has read a test window.*Cursor: registered/s) });
  expect(person.settings()).toEqual({ enabled: true, providers: { cursor: true } });
});

test("--set changes settings, one broken file holds up no other client, and --remove turns them off", async () => {
  const person = newcomer({ DISPLAY: "" });
  person.write(".gemini/settings.json", "{oops");
  const sets = ["allowedApps=a, b", "providers.omp.lookOnly=true", "maxImageSize=800"].flatMap((each) => [
    "--set",
    each,
  ]);
  const { exitCode, stdout } = await person.run([
    "setup",
    "gemini",
    "omp",
    "claude",
    "claude-desktop",
    "other",
    "-y",
    ...sets,
  ]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/Gemini CLI: ~\/.gemini\/settings.json:1:2: not valid JSON.*Oh My Pi: registered/s);
  expect(JSON.parse(stdout.slice(stdout.indexOf("\n{"))).mcpServers.halohand.args).toEqual([bin]);
  const providers = { claude: true, gemini: true, omp: { lookOnly: true }, other: true };
  expect(person.settings()).toEqual({ enabled: true, providers, allowedApps: ["a", "b"], maxImageSize: 800 });

  expect(await person.run(["setup", "omp", "claude-desktop", "--remove", "--yes"])).toMatchObject({ exitCode: 0 });
  expect(person.settings().providers).toEqual({ ...providers, omp: { lookOnly: true, enabled: false } });
  expect(existsSync(person.path(".omp"))).toBe(false);
});

test("doctor reads a window of its own, tells nothing of the person's, and notes a client that is not registered", async () => {
  const person = newcomer();
  person.write(".config/halohand/settings.json", '{"enabled": true, "providers": {"codex": true}}');
  person.write(".cursor/mcp.json", "{}");
  const { exitCode, all } = await person.run(["doctor"]);
  expect(all).toMatch(/^ok +Read a test window's text.*^note +Cursor .*not registered\n +halohand setup cursor$/ms);
  expect(exitCode).toBe(0);
  expect(all).not.toContain("private title");
  await expect.poll(async () => (await desktop.windows()).map(({ title }) => title)).toEqual(["A private title"]);
});

test("doctor fails where apps cannot be read", async () => {
  const { exitCode, stdout } = await newcomer({ NO_AT_BRIDGE: "1" }).run(["doctor"]);
  expect(stdout).toMatch(/^MISSING +A test window can be read.*\n +Unset NO_AT_BRIDGE/m);
  expect(exitCode).toBe(1);
});

test("doctor names a missing package, and setup installs it", async () => {
  const modules = dirname((await desktop.run(python, ["-c", "import Xlib; print(Xlib.__path__[0])"])).trim());
  const person = newcomer({ DISPLAY: "" });
  const before = [`PATH=${person.path("bin")}:/usr/bin:/bin`, ...hiding(modules)];
  // These stand in for the package managers: they bring the modules back.
  for (const name of ["apt-get", "dnf", "pacman"]) {
    chmodSync(person.write(`bin/${name}`, `#!/bin/sh\necho "$@" >"$HOME/asked"\numount '${modules}'`), 0o755);
  }
  const { requirements } = JSON.parse((await person.run(["doctor", "--json"], before)).stdout);
  expect(requirements.find(({ what }) => what === "python-xlib")).toMatchObject({
    met: false,
    fix: expect.stringMatching(/^(apt-get install|dnf install|pacman -S --needed) python3?-xlib$/),
  });
  expect(existsSync(person.path("asked"))).toBe(false);
  expect(await person.run(["setup", "cursor", "--yes"], before)).toMatchObject({ exitCode: 0 });
  expect(readFileSync(person.path("asked"), "utf8")).toMatch(/python3?-xlib/);
});

test("the hook frees the control of its own client alone, and prints nothing", async () => {
  const agent = await Agent.connect(desktop);
  onTestFinished(() => agent.close());
  await agent.ok("click", { app: form.app, name: "Count" });
  const hook = shellLine([process.execPath, bin, "hook", "turn-end", '{"type":"agent-turn-complete"}']);
  // It waits until its parent has gone, and is then no descendant of this client.
  await desktop.run("sh", ["-c", `(while [ -e /proc/$$ ]; do sleep 0.02; done; ${hook}) &`]);
  expect(await agent.ok("status")).toContain("control: you");
  expect(await desktop.run("sh", ["-c", `${hook} 2>&1; exit`])).toBe("");
  await expect.poll(() => agent.ok("status")).toContain("control: nobody");
});

test("every command in the help has a page of its own", async () => {
  const person = newcomer();
  expect((await person.run(["--version"])).stdout).toBe(manifest.version);
  const names = [...(await person.run(["--help"])).stdout.matchAll(/^ {2}halohand (\w+)/gm)].map(([, name]) => name);
  expect(names).toHaveLength(10);
  for (const name of names) {
    expect((await person.run([name, "--help"])).stdout).toMatch(new RegExp(`^Usage: halohand ${name}.*\n\n\\w`));
  }
});
