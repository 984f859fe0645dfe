// The page's side of the routes.
import type * as z from "zod/mini";
import { refusal } from "../shapes.ts";

/** Moves the token from the address bar to this tab's own storage, where it survives a reload. */
export function takeToken(): boolean {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given === null) return false;
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", "/");
  return true;
}

export class Refused extends Error {
  constructor(
    readonly status: number,
    cause: string,
  ) {
    super(cause);
  }
}

export const wordsOf = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : String(thrown));

export async function request(route: string, init: RequestInit = {}): Promise<Response> {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token") ?? ""}` };
  const response = await fetch(`/api/${route}`, { ...init, headers }).catch((cause: unknown) => {
    throw new Error("The panel does not answer.", { cause });
  });
  if (!response.ok) throw new Refused(response.status, refusal.parse(await response.json()).error);
  return response;
}

export async function get<Value>(route: string, schema: z.ZodMiniType<Value>): Promise<Value> {
  return schema.parse(await (await request(route)).json());
}

export async function post(route: string, body: object = {}): Promise<unknown> {
  return (await request(route, { method: "POST", body: JSON.stringify(body) })).json();
}

/** Returns when the stream ends. EventSource cannot send the token as a header. */
export async function follow(heard: (event: string, data: unknown) => void, signal: AbortSignal): Promise<void> {
  const reader = (await request("events", { signal })).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader?.read(); read?.done === false; read = await reader?.read()) {
    const blocks = (rest + read.value).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const block of blocks) {
      const [event = "", data = ""] = block.split("\n").map((line) => line.slice(line.indexOf(" ") + 1));
      heard(event, JSON.parse(data));
    }
  }
}
