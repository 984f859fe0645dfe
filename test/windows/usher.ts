// Runs on Windows' Node, and lets the tests in over loopback, since Linux cannot open a pipe inside Wine.
// A connection's first line says what it wants and gets one line back. The rest is that program's stdio, or the helper's pipe.
import { spawn } from "node:child_process";
import { renameSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo, type Socket } from "node:net";
import { join } from "node:path";

const [folder = "", token, USERPROFILE, LOCALAPPDATA] = process.argv.slice(2);
// The user's own helper, settings and cache are left alone. The server reads these as it loads.
Object.assign(process.env, { USERPROFILE, LOCALAPPDATA });
const { connectHelper } = await import("../../server/helper/connect.ts");
const { dotnet } = await import("../../server/helper/windows.ts");

async function serve(socket: Socket, wish: { token: string; run?: string[]; env?: object }) {
  if (wish.token !== token) return void socket.destroy();
  const answer = (facts: object) => socket.write(`${JSON.stringify({ ...facts, ancestor: process.ppid })}\n`);
  if (wish.run) {
    const [program, ...args] = wish.run;
    const child = spawn(program === "node" ? process.execPath : dotnet()!, args, {
      env: { ...process.env, ...wish.env },
      windowsHide: program === "node",
    });
    answer({ pid: child.pid, env: process.env });
    socket.on("close", () => child.kill()).pipe(child.stdin.on("error", () => socket.destroy()));
    child.stdout.pipe(socket);
    child.stderr.on("data", (text) => writeFileSync(join(folder, "log"), text, { flag: "a" }));
    return;
  }
  const pipe = (await connectHelper())["socket"].removeAllListeners("data");
  answer({});
  socket.on("close", () => pipe.destroy()).pipe(pipe.on("close", () => socket.destroy()));
  pipe.pipe(socket);
}

const server = createServer({ noDelay: true }, (socket) => {
  socket.on("error", () => socket.destroy());
  socket.once("data", (line) => {
    serve(socket, JSON.parse(String(line))).catch((error) => socket.end(`${JSON.stringify({ error: error.stack })}\n`));
  });
}).listen(0, "127.0.0.1", () => {
  writeFileSync(join(folder, "port.new"), String((server.address() as AddressInfo).port));
  renameSync(join(folder, "port.new"), join(folder, "port"));
});
