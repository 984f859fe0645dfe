// The server as plain stdio through ssh, against an sshd of the test's own on loopback.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { shellLine } from "../../server/setup/launch-line.ts";
import { bin, checkout, openSettings, testDesktop, until } from "../rig/index.ts";
import { desktopIn, editing, holds } from "./scene.ts";
import { findSshd } from "./sshd.ts";

const desktop = await testDesktop();
const at = (name: string) => join(desktop.home, name);

async function startSshd() {
  for (const key of ["host", "user"]) await desktop.run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", at(key)]);
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as any;
  await once(probe.close(), "close");
  const found = await findSshd();
  const config = [
    ...found.config,
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${at("host")}`,
    `AuthorizedKeysFile ${at("user.pub")}`,
    ...["AuthenticationMethods publickey", "StrictModes no", "PermitUserRC no", "PidFile none"],
  ];
  const sshd = [found.program, "-D", "-e", "-f", desktop.write("sshd_config", config.join("\n"))];
  // As root it wants a user and a folder that its package would make, which it gets in a mount namespace of its own.
  const users = desktop.write("passwd", `${readFileSync("/etc/passwd", "utf8")}sshd:x:65534:65534::/:/bin/false\n`);
  const mounts = 'mount -t tmpfs none /run; mkdir /run/sshd; mount --bind "$0" /etc/passwd; exec "$@"';
  const withRun = ["unshare", "--mount", "sh", "-ec", mounts, users];
  const [command, ...args] = process.getuid() === 0 ? [...withRun, ...sshd] : sshd;
  desktop.spawn(command, args, found.env);
  await until(desktop.log.bind(desktop), () => desktop.log().includes("Server listening"));
  const known = desktop.write("known_hosts", `[127.0.0.1]:${port} ${readFileSync(at("host.pub"), "utf8")}`);
  const options = ["BatchMode=yes", "IdentitiesOnly=yes", "StrictHostKeyChecking=yes", `UserKnownHostsFile=${known}`];
  const login = ["-F", "none", "-T", "-p", String(port), "-i", at("user"), "-l", userInfo().username];
  return [...login, ...options.flatMap((option) => ["-o", option]), "127.0.0.1"];
}

test("no package that the tests install is a server that would start listening", () => {
  expect(readFileSync(join(checkout, "scripts/packages.json"), "utf8")).not.toContain("openssh-server");
});

test("an agent saves a file over ssh, and its desktop goes when the connection is cut", async () => {
  const settings = desktop.write("ssh.json", JSON.stringify({ ...openSettings, desktop: "private" }));
  const variables = [`HOME=${desktop.home}`, `XDG_RUNTIME_DIR=${desktop.env.XDG_RUNTIME_DIR}`, "DISPLAY="];
  const remote = shellLine(["env", ...variables, `HALOHAND_SETTINGS=${settings}`, process.execPath, bin]);
  const transport = new StdioClientTransport({ command: "ssh", args: [...(await startSshd()), remote] });
  const client = new Client({ name: "claude-code", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(transport);
  async function call(name: string, args = {}) {
    const { content, isError }: any = await client.callTool({ name, arguments: args });
    expect(isError, content[0].text).toBeUndefined();
    return content;
  }

  const own = desktopIn((await call("status"))[0].text);
  const file = desktop.write("remote.txt", "");
  for (const { tool, args } of editing(file, "from afar ✓")) await call(tool, args);
  await holds(file, "from afar ✓");
  expect(await call("screenshot", { app: "mousepad" })).toContainEqual(expect.objectContaining({ type: "image" }));
  process.kill(transport.pid, "SIGKILL");
  await own.isRemoved();
});
