// The whole-screen tool through the real server, on a Retina display to the left of the main one and above it.
import { expect, onTestFinished, test } from "vitest";
import { Agent } from "../../scripts/desktop/agent.ts";
import { decodeImage, magenta } from "../rig/image.ts";
import { startStage } from "./stage.ts";

const stage = await startStage();

test("a click lands on what the image shows at a negative origin, and a blocked app is masked", async () => {
  stage.mac.settings.scale = 2;
  const form = await stage.form("pretend");
  await stage.person.place(form.window, { x: -1300, y: -150 });
  const agent = await Agent.connect(stage, { settings: { screenTool: true } });
  onTestFinished(() => agent.close());
  const look = async () =>
    decodeImage((await agent.call("computer", { action: "screenshot", monitor: 2 })).images[0]!.data);

  const image = await look();
  expect(image).toMatchObject({ width: 1280, height: 800 });
  const { x, y, width, height } = image.find(magenta)!;
  const click = { action: "left_click", coordinate: [x + (width >> 1), y + (height >> 1)] };
  await agent.ok("computer", click);
  await form.saw({ event: "click", onMark: true });

  const [, app] = /app=("[^"]+")/.exec(await agent.ok("computer", { action: "list_windows" }))!;
  agent.configure({ screenTool: true, blockedApps: [JSON.parse(app!)] });
  expect((await look()).find(magenta)).toBeUndefined();
  expect((await agent.call("computer", click)).text).toMatch(/^app_blocked:/);
});
