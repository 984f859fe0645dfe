// The panel's HTTP server. The page itself holds nothing secret; everything under /api needs the token.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import { Failure, messageOf } from "../errors.ts";
import { packageFolder } from "../files.ts";
import { demandToken, Refusal, refuseStrangers, securityHeaders, send, sendJson } from "./http.ts";
import { apiRoutes, type Route } from "./routes.ts";

const pageFiles = [
  ["/", "panel.html", "text/html; charset=utf-8"],
  ["/panel.js", "panel.js", "text/javascript; charset=utf-8"],
  ["/panel.css", "panel.css", "text/css; charset=utf-8"],
  ["/panel.svg", "panel.svg", "image/svg+xml"],
] as const;

const pageRoutes = (): Route[] =>
  pageFiles.map(([path, name, type]) => {
    const content = readFileSync(join(packageFolder, "dist", name));
    return { method: "GET", path, answer: ({ response }) => send(response, type, content) };
  });

function fail(response: ServerResponse, thrown: unknown): void {
  if (response.headersSent) {
    console.error(`halohand: ${messageOf(thrown)}`);
    response.destroy();
    return;
  }
  // Otherwise the rest of a refused body would be read, however long it is.
  response.setHeader("Connection", "close");
  if (thrown instanceof Failure) sendJson(response, { error: thrown.message, code: thrown.code }, 409);
  else sendJson(response, { error: messageOf(thrown) }, thrown instanceof Refusal ? thrown.status : 500);
}

/** Returns the page's URL. The token is in its fragment, which a browser sends to nobody. */
export async function servePanel(): Promise<string> {
  const token = randomBytes(32).toString("base64url");
  const routes = [...pageRoutes(), ...apiRoutes()];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(securityHeaders);
    refuseStrangers(request);
    const [path = "", query] = (request.url ?? "").split("?");
    // Any other document at this address would share the page's token without the title that shuts agents out.
    if (request.headers["sec-fetch-dest"] === "document" && path !== "/") {
      response.writeHead(303, { Location: "/" }).end();
      return;
    }
    if (path.startsWith("/api/")) demandToken(request, token);
    const route = routes.find((each) => each.path === path);
    if (!route) throw new Refusal(404, "There is no such route.");
    if (request.method !== route.method) {
      response.setHeader("Allow", route.method);
      throw new Refusal(405, `This route takes ${route.method}.`);
    }
    const result = await route.answer({ request, response, query: new URLSearchParams(query) });
    if (!response.headersSent) sendJson(response, result ?? {});
  }

  const limits = { requestTimeout: 10_000, connectionsCheckingInterval: 5000 };
  const server = createServer(limits, (request, response) => {
    answer(request, response).catch((thrown: unknown) => fail(response, thrown));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = server.address();
  if (address === null || typeof address === "string") throw new Error("The panel got no port.");
  return `http://127.0.0.1:${String(address.port)}/#token=${token}`;
}
