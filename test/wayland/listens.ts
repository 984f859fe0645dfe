import { readFileSync } from "node:fs";

/**
 * Whether a socket takes connections. Its file is there before that, and after its owner has gone.
 * The kernel is asked, as a trial connection would count as a client.
 */
export const listens = (path: string): boolean =>
  readFileSync("/proc/net/unix", "utf8")
    .split("\n")
    .some((line) => line.endsWith(` ${path}`) && line.split(" ")[3] === "00010000");
