// How setup speaks with the person.
import * as prompts from "@clack/prompts";

/** The person said no, or pressed Ctrl+C. */
export class Declined extends Error {}

export const hasTerminal = (): boolean => process.stdin.isTTY && process.stdout.isTTY;

export function answered<Answer>(answer: Answer | symbol): Answer {
  if (typeof answer === "symbol") throw new Declined();
  return answer;
}

export async function confirm(message: string, initialValue: boolean): Promise<boolean> {
  return answered<boolean>(await prompts.confirm({ message, initialValue }));
}

/** Shows that something is going on, and for how long it has. */
export async function during<Value>(message: string, work: () => Promise<Value>): Promise<Value> {
  // In a log, each frame would be a line.
  if (!hasTerminal()) return work();
  const spinner = prompts.spinner({ indicator: "timer", withGuide: false });
  // The spinner answers Ctrl+C by exiting as if all were well.
  const interrupted = (): void => void (process.exitCode = 130);
  process.once("exit", interrupted);
  spinner.start(message);
  try {
    return await work();
  } finally {
    process.off("exit", interrupted);
    spinner.clear();
  }
}
