import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Agent, bin, id, startFixture, testDesktop, toolkits } from "../rig/index.ts";

const desktop = await testDesktop();
const secret = "tr0ub4dor&3";

test.each(toolkits)("a password in %s appears nowhere, and cannot be written", async (toolkit) => {
  const agent = await Agent.connect(desktop);
  await agent.ok("list_apps");
  const form = await startFixture(desktop, toolkit);
  onTestFinished(async () => {
    await agent.close();
    await form.close();
  });
  const said = [];
  const call = async (tool, args) => {
    const { text } = await agent.call(tool, { app: form.app, ...args });
    said.push(text);
    return text;
  };
  const field = { name: "Password", role: "textbox" };

  await call("wait_for", field);
  const empty = await call("get_app_state");
  await form.set("Password", secret);
  const line = (text) => text.split("\n").find((each) => each.includes('textbox "Password"'));
  expect(line(await call("get_app_state"))).toBe(line(empty));
  expect(await call("get_app_state", { element: id(empty, /textbox "Password"/) })).toContain("[redacted]");
  await call("read_text", { role: "window" });
  for (const text of ["ub4do", "•••", "●●●"]) expect(await call("find", { text })).toMatch(/^Nothing matches\./);
  expect(await call("wait_for", { value: "ub4do", timeout_ms: 0 })).toMatch(/^action_timeout:/);
  expect(await call("click", { name: "Count", expect: { ...field, value: "tr0" } })).toMatch(
    /^expectation_unreadable:/,
  );

  expect(await call("click", field)).toMatch(/^~ +\[\d+\] textbox "Password" = \[redacted\] focused$/m);

  for (const [tool, args] of [
    ["read_text", field],
    ["wait_for", { ...field, value: "tr0" }],
    ["select_text", { ...field, text: "tr0" }],
    ["set_value", { ...field, value: "x" }],
    ["type_text", { ...field, text: "x" }],
    ["paste_text", { ...field, text: "x" }],
    ["press_key", { ...field, key: "x" }],
    // From here on it has the focus.
    ["type_text", { text: "x", keystrokes: true }],
    ["press_key", { key: "Ctrl+V" }],
    ["press_key", { key: "Backspace" }],
  ]) {
    expect(await call(tool, args), `${tool} ${JSON.stringify(args)}`).toMatch(/^password_field:/);
  }
  await call("press_key", { key: "Shift+Tab" });
  await call("type_text", { text: "\tx", keystrokes: true });
  expect(await form.value("Password")).toBe(secret);

  const runtime = join(desktop.env.XDG_RUNTIME_DIR, "halohand");
  const logs = readdirSync(runtime).filter((name) => name.endsWith(".log"));
  const written = [
    await desktop.run(process.execPath, [bin, "log"], agent.env),
    agent.stderr,
    ...logs.map((name) => readFileSync(join(runtime, name), "utf8")),
  ];
  expect([...said, ...written].join("\n")).not.toMatch(/tr0ub4|dor&3|[•●]{2}/);
});
