// A running `halohand panel`, and agents that share its settings file.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { Agent, bin, openSettings, type Desktop } from "../rig/index.ts";

export async function startPanel(desktop: Desktop, args = ["--no-open"], moreEnv = {}) {
  const settingsPath = desktop.write("panel-settings.json", JSON.stringify(openSettings));
  const env = { HALOHAND_SETTINGS: settingsPath };
  const child = desktop.spawn(process.execPath, [bin, "panel", ...args], { ...env, ...moreEnv });
  const exited = once(child, "exit");
  const [url] = await Promise.race([once(createInterface({ input: child.stdout }), "line"), exited]);
  if (typeof url !== "string") throw new Error(`The panel did not start.\n${desktop.log()}`);
  const { origin, port, hash } = new URL(url);
  const token = hash.replace("#token=", "");

  /** Unlike fetch, it sends any header as given. */
  async function open(path: string, { method = "GET", headers = {}, body = undefined as any } = {}) {
    const sending = request(origin + path, {
      method,
      agent: false,
      headers: { Authorization: `Bearer ${token}`, ...headers },
    });
    sending.end(body);
    return (await once(sending, "response"))[0];
  }

  async function send(path: string, options = {}) {
    const response = await open(path, options);
    const bytes = await buffer(response);
    const json = response.headers["content-type"] === "application/json" && JSON.parse(bytes.toString());
    return { status: response.statusCode, headers: response.headers, bytes, json };
  }

  return {
    url,
    origin,
    port: Number(port),
    token,
    env,
    pid: child.pid,
    send,
    get: async (route: string) => (await send(`/api/${route}`)).json,
    post: (route: string, body = {}) => send(`/api/${route}`, { method: "POST", body: JSON.stringify(body) }),
    settings: () => readFileSync(settingsPath, "utf8"),

    configure(settings: object | string) {
      const text = typeof settings === "string" ? settings : JSON.stringify({ ...openSettings, ...settings });
      writeFileSync(settingsPath, text);
    },

    /** The latest of each event, until the test ends or `close`. */
    async follow() {
      const response = await open("/api/events");
      const latest: any = { close: () => response.destroy() };
      let event = "";
      createInterface({ input: response })
        .on("line", (line) => {
          if (line.startsWith("event: ")) event = line.slice(7);
          if (line.startsWith("data: ")) latest[event] = JSON.parse(line.slice(6));
        })
        .on("error", (error) => (latest.error = error));
      onTestFinished(() => void latest.close());
      return latest;
    },

    /** An agent that has joined the helper, and leaves with the test. */
    async connect(name = "claude-code") {
      const agent = await Agent.connect(desktop, { name, env });
      onTestFinished(() => agent.close());
      await agent.ok("status");
      return agent;
    },

    async end() {
      child.kill("SIGINT");
      await exited;
    },
  };
}
