// The real clients. Each stays alive between turns, so that only its hook can be what frees the control.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { until, type Environment } from "../rig/index.ts";
import { anthropic, Model, openAi } from "./model.ts";

export const quietClaude = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_AUTOUPDATER: "1",
};

/** What the person had in config.toml before setup. */
export const codexConfig = (url: string) => `# Mine
model = "scripted"
model_provider = "loopback"
check_for_update_on_startup = false
approval_policy = "never"

[model_providers.loopback]
name = "loopback"
base_url = "${url}/v1"
wire_api = "responses"

[analytics]
enabled = false

[feedback]
enabled = false

[features]
plugins = false
apps = false
`;

export const models = async () => ({
  claude: await new Model(anthropic).listen(),
  codex: await new Model(openAi).listen(),
});

/** Its HOME is in the desktop's folder, by which the desktop knows to end it. */
function start(model: Model, command: string, args: string[], env: Environment) {
  const child = spawn(command, args, { env, cwd: env.HOME });
  const heard: any[] = [];
  child.stderr.on("data", (chunk) => (model.clientLog += chunk));
  createInterface({ input: child.stdout }).on("line", (line) => {
    model.clientLog += `${line.slice(0, 500)}\n`;
    heard.push(JSON.parse(line));
  });
  const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
  async function take(fits: (message: any) => boolean) {
    const found = await until(
      () => `${fits}\n${model.clientLog.slice(-3000)}`,
      () => heard.find(fits),
      60_000,
    );
    return heard.splice(heard.indexOf(found), 1)[0];
  }
  return { child, send, take };
}

export async function startClaude(model: Model, env: Environment) {
  const streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  const { child, send, take } = start(model, "claude", ["-p", ...streams, "--allowedTools", "mcp__halohand"], {
    ...env,
    ...quietClaude,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "unused",
  });
  return {
    child,
    model,
    beginTurn: async () => void send({ type: "user", message: { role: "user", content: "Go" } }),
    async endTurn() {
      await model.say({ text: "Done" });
      await take(({ type }) => type === "result");
    },
  };
}

export async function startCodex(model: Model, env: Environment) {
  const approval = 'mcp_servers.halohand.default_tools_approval_mode="approve"';
  const { child, send, take } = start(model, "codex", ["app-server", "-c", approval], env);
  async function ask(method: string, params: object) {
    send({ id: method, method, params });
    const { result, error } = await take(({ id }) => id === method);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  await ask("initialize", { clientInfo: { name: "test", version: "1" } });
  send({ method: "initialized" });
  const { thread } = await ask("thread/start", { cwd: env.HOME });
  return {
    child,
    model,
    beginTurn: () => ask("turn/start", { threadId: thread.id, input: [{ type: "text", text: "Go" }] }),
    async endTurn() {
      await model.say({ text: "Done" });
      await take(({ method }) => method === "turn/completed");
    },
  };
}
