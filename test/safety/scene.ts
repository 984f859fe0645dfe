// A desktop with the app that an agent works in, and another that the person works in.
import { onTestFinished } from "vitest";
import { connectHelper } from "../../server/helper/connect.ts";
import { Agent, Person, startFixture, testDesktop, until, type AgentOptions } from "../rig/index.ts";

export async function scene() {
  const desktop = await testDesktop();
  const person = new Person(desktop);
  const [form, other] = await Promise.all([
    startFixture(desktop, "gtk3", { title: "The agent's" }),
    startFixture(desktop, "qt5", { title: "The person's" }),
  ]);
  await person.place(form.window, { x: 30, y: 60 });
  await person.place(other.window, { x: 900, y: 330 });
  await person.activate(other.window);
  // Over neither app, where the idle clock holds nobody off.
  const aside = { x: 400, y: 5 };
  await person.move(aside);

  /** The windows of the halo and the pointer that show. */
  async function marks(): Promise<number[]> {
    const search = "xdotool search --onlyvisible --class halohand-overlay || true";
    return (await desktop.run("sh", ["-c", search])).split("\n").filter(Boolean).map(Number);
  }

  return {
    desktop,
    person,
    form,
    other,
    aside,
    marks,
    count: { app: form.app, name: "Count", role: "button" },
    longTyping: { app: form.app, name: "Notes", text: "word ".repeat(1600), keystrokes: true },

    /** An agent that leaves with the test. */
    connect: async (options?: AgentOptions): Promise<Agent> => {
      const agent = await Agent.connect(desktop, options);
      onTestFinished(async () => {
        await agent.close();
        await until("the halo to go", async () => (await marks()).length === 0);
        await person.move(aside);
        await Promise.all([form.forget(), other.forget()]);
      });
      return agent;
    },

    helperPid: async (): Promise<number> => {
      const helper = await connectHelper(desktop.env);
      const { pid } = await helper.request("hello", {});
      helper.close();
      return pid;
    },
  };
}
