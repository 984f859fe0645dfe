// What `--help` says.
import { settingsPath } from "../files.ts";

export const stopKey = process.platform === "darwin" ? "⌃⌥⌘." : "Ctrl+Alt+Shift+.";

export const overview = (): string => `halohand lets agents work in your desktop apps while you stay in charge.

Get started
  halohand setup      Turn it on, and register it with your clients
  halohand doctor     Check each requirement, and show its fix

Stay in charge
  halohand panel      See and control what agents do, on a local page
  halohand stop       Stop every agent, and end their access
  halohand pause      Hold every agent, later ones too
  halohand resume     End a pause
  halohand log        Print the audit log

For scripts and clients
  halohand call       Call one tool from a shell
  halohand serve      Speak MCP over stdio. This is the default
  halohand hook       Release a client's control at the end of its turn

Esc or a shake of the mouse stops an agent that has control.
${stopKey} stops all at any time.

An edit of the settings holds at once. They are in
${settingsPath}

\`halohand <command> --help\` has more. --version prints the version.`;

const lessons: Record<string, () => string | Promise<string>> = {
  setup: () => `Shows the risks and asks. It then prepares the helper, turns the clients on in
the settings, and registers halohand and its end-of-turn hook with each.
It is safe to run again.

  client            claude, claude-desktop, codex, gemini, cursor, opencode or
                    omp. With none, it offers those that are installed.
                    "other" turns on \`halohand call\` and every other client,
                    and prints the configuration to paste
  -y, --yes         Answer yes to every question: the risks, missing packages
                    and "allow-all"
  --set key=value   Change a setting; may be repeated. A value is JSON or a
                    bare word, and a list of apps has commas. With no client,
                    it turns nobody on
  --remove          Take halohand out of those clients, or of all

  halohand setup
  halohand setup claude codex --yes --set allowedApps=mousepad,galculator
  halohand setup --set providers.codex.lookOnly=true
  halohand setup --remove`,

  doctor: () => `Checks the system's packages and permissions, the desktop, the helper and the
settings, and gives the fix for each that fails. It opens a small window for a
moment, and reads and captures that; it reads none of yours. It also tells
which installed clients are registered.

  --json   { ok, requirements, clients }, each a list of { what, met, fix }

It exits with 1 if a requirement is not met. A client that is not registered
is only a note.`,

  panel: () => `Serves the control page on this machine alone, prints its address and opens
it. It shows who has control and what they may use, and has the switches and
the brakes. Ctrl+C ends it.

  --no-open   Only print the address. It holds a token: keep it to yourself`,

  stop: () => `Ends every agent's running call, control and access. From then on each asks
before every app, under every setting. ${stopKey} does the same.`,

  pause: () => `Ends every running call, and holds all agents until \`halohand resume\`, also
those that connect later. They keep their access.`,

  resume: () => "Ends a pause.",

  log: () => `Prints the time, agent, app, tool and outcome of each call. The log never
holds text, values, keys, titles or coordinates.

  --json   One JSON object to a line

  halohand log | tail`,

  async call() {
    const { tools } = await import("../tools/registry.ts");
    const names = tools.map(({ name }) => name).join(", ");
    return `Calls one tool under the same rules as any agent, as the provider "other",
which \`halohand setup other\` turns on. Element ids do not outlast a call, so
name the target. A - reads the JSON from stdin. It exits with 1 if the tool
fails.

${names.replace(/(.{1,76})(?: |$)/g, "  $1\n")}
  halohand call list_apps
  halohand call get_app_state '{"app": "Mousepad"}'
  halohand call select_menu '{"app": "Mousepad", "path": ["File", "Save"]}'`;
  },

  serve: () => `Speaks MCP on stdin and stdout, for one agent. A client starts this;
\`halohand setup\` tells it how. Until the settings turn that client on, it
offers only the tool \`status\`.`,

  hook: () => `Releases the control of the client that runs it, so that the halo goes and
another agent need not wait out 60 idle seconds. \`halohand setup\` makes it
each client's end-of-turn hook. It prints nothing.`,
};

export async function lesson(usage: string): Promise<string> {
  return `Usage: halohand ${usage}\n\n${(await lessons[usage.split(" ")[0] ?? ""]?.()) ?? ""}`;
}
