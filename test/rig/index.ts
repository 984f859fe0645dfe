// All that a desktop test needs.
import { afterAll } from "vitest";
import { Desktop, type DesktopOptions } from "../../scripts/desktop/desktop.ts";

export * from "../../scripts/desktop/agent.ts";
export * from "../../scripts/desktop/apps.ts";
export * from "../../scripts/desktop/desktop.ts";
export * from "../../scripts/desktop/until.ts";
export * from "./fixture.ts";
export * from "./image.ts";
export * from "./person.ts";

/** A desktop that lasts for the file or the `describe` block that awaits this. */
export function testDesktop(options?: DesktopOptions): Promise<Desktop> {
  const starting = Desktop.start(options);
  afterAll(async () => (await starting).stop());
  return starting;
}
