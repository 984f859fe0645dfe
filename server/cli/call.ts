import { text } from "node:stream/consumers";
import { Failure, messageOf } from "../errors.ts";
import { fileHolds } from "../policy/holds.ts";
import { Agent } from "../road/agent.ts";
import { travel } from "../road/road.ts";
import { savePicture } from "../tools/saved-pictures.ts";
import { toolNamed } from "../tools/registry.ts";

function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (thrown) {
    throw new Failure("invalid_argument", `The arguments are not JSON: ${messageOf(thrown)}`);
  }
}

export async function call(tool: string, json = "{}"): Promise<void> {
  const named = toolNamed(tool);
  if (named instanceof Failure) throw named;
  const args = parseArguments(json === "-" ? await text(process.stdin) : json);
  let lastId = 0;
  const profile = { provider: "other", label: "Command line", budgetMs: 120_000 } as const;
  const agent = new Agent(profile, { holds: fileHolds, nextId: () => ++lastId, continues: true });
  const answer = await travel(agent, named, args);
  if (agent.desktops.private && tool !== "run_steps" && tool !== "status") {
    console.error("This command's private desktop ends now, with its apps. To do more on one, use run_steps.");
  }
  agent.close();
  console.log(answer.text);
  for (const picture of answer.pictures) console.log(await savePicture(picture));
  process.exitCode = answer.isError ? 1 : 0;
}
