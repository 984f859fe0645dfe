import { afterAll, onTestFinished } from "vitest";
import type { HelperClient } from "../../server/helper/client.ts";
import type { Fixture } from "../rig/fixture.ts";
import { connect, startPerson } from "../windows/pc.ts";
import type { Platform } from "./stage.ts";

export const platform = {
  toolkits: { winforms: { table: true } },
  inputNeedsForeground: true,

  async start() {
    // The desktop outlasts the file, so the file leaves it as it was.
    const [clients, forms]: [HelperClient[], Fixture[]] = [[], []];
    afterAll(async () => {
      for (const client of clients) client.close();
      for (const form of forms) await form.close();
      person.hands.socket.destroy();
    });
    const person = await startPerson();
    const { hands } = person;
    return {
      connect: async () => clients[clients.push(await connect()) - 1]!,
      form: async (_: string, options?: { title?: string }) =>
        forms[forms.push(await person.form(options?.title)) - 1]!,
      person,
      ancestor: hands.ancestor,
      command: "ctrl" as const,
      copy: async (text: string) => void (await hands.tell({ do: "copy", formats: { UnicodeText: text } })),
      clipboard: async () => (await hands.tell({ do: "clipboard" })).text as string,
      async suspend(pid: number) {
        await hands.tell({ do: "suspend", pid });
        return async () => void (await hands.tell({ do: "resume", pid }));
      },
      async install(name: string) {
        await hands.tell({ do: "install", name });
        onTestFinished(async () => {
          await hands.tell({ do: "uninstall", name });
          for (const { title, pid } of (await person.look()).windows)
            if (title === name) await hands.tell({ do: "end", pid });
        });
        return hands.env;
      },
    };
  },
} satisfies Platform;
