// Loaded into a server on Linux, this makes it believe that it runs on a Mac, and take Apple's tools from PRETEND_TOOLS.
// The product itself has no switch for it.
import { ChildProcess } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";

Object.defineProperty(process, "platform", { value: "darwin" });
// The stand-ins themselves are Linux programs.
delete process.env.NODE_OPTIONS;

const { spawn } = ChildProcess.prototype;
ChildProcess.prototype.spawn = function (options) {
  const standIn = join(process.env.PRETEND_TOOLS, basename(options.file));
  if (options.file.startsWith("/usr/bin/") && existsSync(standIn)) options.file = standIn;
  return spawn.call(this, options);
};
