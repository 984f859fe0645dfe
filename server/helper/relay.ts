// What the panel and the command line say to servers, and hear back, through the helper's relay.
import * as z from "zod/mini";

const app = z.object({ key: z.string(), id: z.string(), name: z.string() });

export const report = z.object({
  provider: z.string(),
  label: z.string(),
  pid: z.int(),
  /** What this helper's desktop is to it. With `elsewhere` it has a private one, and only shows its cards here. */
  desktop: z.enum(["user", "private", "elsewhere"]),
  /** It was stopped, and asks before every app. */
  wary: z.boolean(),
  /** The access that cards have given it. */
  grants: z.array(app),
  /** The apps that its cards ask for. */
  asking: z.array(app),
  /** Where it has control. `in` is the window's scope, which `capture` takes. */
  control: z.optional(
    z.object({ app, in: z.optional(z.object({ window: z.int(), pid: z.int(), start: z.string() })) }),
  ),
});
export type Report = z.infer<typeof report>;

const message = z.discriminatedUnion("say", [
  /** Each agent answers with a report now, and with another after each change. */
  z.object({ say: z.literal("watch") }),
  /** An agent has joined, and would answer a `watch`. */
  z.object({ say: z.literal("joined") }),
  z.object({ say: z.literal("report"), report }),
  z.object({ say: z.literal("revoke"), key: z.string() }),
  z.object({ say: z.literal("stop") }),
  /** For the agents whose client is one of these processes. */
  z.object({ say: z.literal("turn-end"), ancestors: z.array(z.int()) }),
]);
export type Message = z.infer<typeof message>;

export const encodeMessage = (said: Message): string => JSON.stringify(said);

/** Nothing, for a message that only another version of halohand knows, whatever its form. */
export function decodeMessage(text: string): Message | undefined {
  try {
    return message.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
