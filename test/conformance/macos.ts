// A real Mac's own desktop, made ready by test/real-mac/run.ts. The pretend Mac's stage is test/macos/stage.ts.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { afterAll, onTestFinished } from "vitest";
import type { HelperClient } from "../../server/helper/client.ts";
import { connectHelper } from "../../server/helper/connect.ts";
import { bundle, startForm, startHands } from "../real-mac/apps.ts";
import { personWith } from "../real-mac/person.ts";
import type { Fixture } from "../rig/fixture.ts";
import type { Platform } from "./stage.ts";

export const platform: Platform = {
  toolkits: { appkit: { table: true } },

  async start() {
    const hands = startHands();
    const [clients, forms]: [HelperClient[], Fixture[]] = [[], []];
    afterAll(async () => {
      for (const client of clients) client.close();
      await Promise.all([hands, ...forms].map((each) => each.close()));
    });
    return {
      async connect() {
        const client = await connectHelper();
        clients.push(client);
        return client;
      },
      async form(_, options) {
        const form = await startForm(options?.title);
        forms.push(form);
        return form;
      },
      person: personWith(hands, forms),
      command: "meta",
      copy: async (text) => void (await hands.tell({ do: "copy", text })),
      clipboard: async () => (await hands.tell({ do: "clipboard" })).text as string,
      suspend(pid) {
        process.kill(pid, "SIGSTOP");
        return () => process.kill(pid, "SIGCONT");
      },
      async install(name) {
        const applications = join(homedir(), "Applications");
        mkdirSync(applications, { recursive: true });
        // A new folder, so that no app of the person's is replaced.
        const parent = mkdtempSync(join(applications, "halohand-test-"));
        onTestFinished(() => rmSync(parent, { recursive: true }));
        const app = await bundle(name, parent);
        onTestFinished(async () => void (await hands.tell({ do: "end", app })));
        return {};
      },
    };
  },
};
