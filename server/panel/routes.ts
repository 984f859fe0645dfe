// The routes under /api, which docs/panel.md describes. None answers a card: only the person at the desktop does.
import type { IncomingMessage, ServerResponse } from "node:http";
import * as z from "zod/mini";
import { settingsPath } from "../files.ts";
import { setPaused } from "../policy/holds.ts";
import { SettingsFile } from "../policy/settings-file.ts";
import { pauseAll, stopAll } from "../road/brakes.ts";
import { checkReadiness } from "../setup/readiness.ts";
import { appsRunning } from "./apps.ts";
import { desktopViewOf } from "./desktop-view.ts";
import { readBody, send } from "./http.ts";
import { Lookout } from "./lookout.ts";
import { revoke, stopAgent, viewOf } from "./reins.ts";
import { editsFor } from "./settings.ts";
import { settingsChange, type Readiness } from "./shapes.ts";
import { latestCalls, statusOf, streamEvents } from "./status.ts";

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  query: URLSearchParams;
}

export interface Route {
  method: "GET" | "POST";
  path: string;
  /** What it returns is sent as JSON, unless it has answered by itself. */
  answer(exchange: Exchange): unknown;
}

const get = (path: string, answer: Route["answer"]): Route => ({ method: "GET", path, answer });

const nothing = z.strictObject({});
const agent = z.string();

export function apiRoutes(): Route[] {
  const lookout = new Lookout();
  const settings = new SettingsFile(settingsPath);
  let checking: Promise<Readiness> | undefined;

  const post = <Body>(path: string, schema: z.ZodMiniType<Body>, act: (body: Body) => unknown): Route => ({
    method: "POST",
    path,
    async answer({ request }) {
      const result: unknown = await act(await readBody(request, schema));
      lookout.tell();
      return result;
    },
  });

  return [
    get("/api/status", () => lookout.during(() => statusOf(lookout, settings))),
    get("/api/events", ({ response }) => lookout.during(() => streamEvents(response, lookout, settings))),
    get("/api/calls", latestCalls),
    get("/api/apps", () => appsRunning(settings.read())),
    get("/api/readiness", () => (checking ??= checkReadiness().finally(() => (checking = undefined)))),
    get("/api/view", async ({ response, query }) => {
      send(response, "image/jpeg", await viewOf(lookout, query.get("agent") ?? ""));
    }),
    get("/api/desktop", ({ query }) => desktopViewOf(lookout, query.get("agent") ?? "")),

    post("/api/stop-all", nothing, async () => ({ agents: await stopAll() })),
    post("/api/pause", nothing, async () => ({ agents: await pauseAll() })),
    post("/api/resume", nothing, () => setPaused(false)),
    post("/api/stop", z.strictObject({ agent }), (body) => stopAgent(lookout, body.agent)),
    post("/api/revoke", z.strictObject({ agent, key: z.string() }), (body) => revoke(lookout, body.agent, body.key)),
    post("/api/settings", settingsChange, async (wanted) => {
      await settings.change((current) => editsFor(current, wanted));
      return settings.read();
    }),
  ];
}
