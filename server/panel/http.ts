// Who may speak to the panel, and what it will read from them.
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type * as z from "zod/mini";
import { complaintOf } from "../complaint.ts";
import { messageOf } from "../errors.ts";

const maxBodyBytes = 16 * 1024;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    cause: string,
  ) {
    super(cause);
  }
}

export const securityHeaders = new Map([
  [
    "Content-Security-Policy",
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
      "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
  ],
  ["Referrer-Policy", "no-referrer"],
  ["X-Content-Type-Options", "nosniff"],
  ["Cross-Origin-Opener-Policy", "same-origin"],
  ["Cross-Origin-Resource-Policy", "same-origin"],
  ["Cache-Control", "no-store"],
]);

/** A site can point a name of its own at loopback, and any site can have the browser send a request here. */
export function refuseStrangers({ headers: { host, origin }, socket }: IncomingMessage): void {
  const own = `127.0.0.1:${String(socket.localPort)}`;
  if (host !== own) throw new Refusal(403, `The Host must be ${own}.`);
  if (origin !== undefined && origin !== `http://${own}`) throw new Refusal(403, "The Origin must be the panel's own.");
}

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Never a cookie, which a browser would hand to every other port of this machine. */
export function demandToken({ headers: { authorization = "" } }: IncomingMessage, token: string): void {
  if (timingSafeEqual(digest(authorization), digest(`Bearer ${token}`))) return;
  throw new Refusal(401, "Send the token that `halohand panel` printed, as `Authorization: Bearer <token>`.");
}

export async function readBody<Body>(request: IncomingMessage, schema: z.ZodMiniType<Body>): Promise<Body> {
  const chunks: Buffer[] = [];
  let size = 0;
  const stream: AsyncIterable<Buffer> = request.iterator({ destroyOnReturn: false });
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBodyBytes) throw new Refusal(413, `A body can have ${String(maxBodyBytes)} bytes at most.`);
    chunks.push(chunk);
  }
  const parsed = schema.safeParse(parseJson(Buffer.concat(chunks).toString() || "{}"));
  if (parsed.success) return parsed.data;
  throw new Refusal(400, parsed.error.issues.map((issue) => complaintOf(issue).cause).join("; "));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (thrown) {
    throw new Refusal(400, `The body is not JSON: ${messageOf(thrown)}`);
  }
}

export function send(response: ServerResponse, type: string, body: string | Uint8Array, status = 200): void {
  response.writeHead(status, { "Content-Type": type, "Content-Length": Buffer.byteLength(body) }).end(body);
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  send(response, "application/json", JSON.stringify(value), status);
}
