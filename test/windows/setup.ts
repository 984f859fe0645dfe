import { afterEach, beforeEach } from "vitest";
import { wine } from "./pc.ts";
import { notUnderWine } from "./wine-limits.ts";

// These are tried and must fail, so the list cannot outlive its reasons.
beforeEach(({ task }) => {
  if (wine && task.name in notUnderWine) Object.assign(task, { fails: true });
});
afterEach(({ task }) => {
  if (task.fails) console.log(`Not under Wine: ${task.result?.errors?.[0]?.message}. ${notUnderWine[task.name]}`);
});
