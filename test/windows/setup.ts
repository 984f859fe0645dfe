import { beforeEach } from "vitest";
import { wine } from "./pc.ts";
import { notUnderWine } from "./wine-limits.ts";

beforeEach(({ task, skip }) => {
  if (wine && task.name in notUnderWine) skip(notUnderWine[task.name]);
});
