// The files that follow from the schemas, by path.
import * as z from "zod/mini";
import { settingsSchema } from "../server/policy/settings.ts";
import { tools } from "../server/tools/registry.ts";

const notice = "<!-- Written by `npm run generate`. -->";
const shared = new Set([
  "app",
  "window",
  "element",
  "name",
  "role",
  "snapshot_id",
  "x",
  "y",
  "expect",
  "screenshot",
  "restore_window",
]);

function typeOf(schema: z.core.JSONSchema._JSONSchema | undefined): string {
  if (typeof schema !== "object") return "any";
  if (schema.enum) return schema.enum.map((value) => `\`${String(value)}\``).join(", ");
  if (schema.properties)
    return `{${Object.keys(schema.properties)
      .map((key) => `\`${key}\``)
      .join(", ")}}`;
  if (schema.type === "array") return `list of ${typeOf(Array.isArray(schema.items) ? undefined : schema.items)}`;
  return String(schema.type);
}

function toolsPage(): string {
  const sections = tools.map(({ name, description, input }) => {
    const { properties = {}, required = [] } = z.toJSONSchema(input, { io: "input" });
    const keys = Object.keys(properties);
    const own = keys.filter((key) => !shared.has(key));
    const rows = own.map(
      (key) => `- \`${key}\`${required.includes(key) ? " (required)" : ""}: ${typeOf(properties[key])}`,
    );
    const common = keys.filter((key) => shared.has(key)).map((key) => `\`${key}\``);
    if (common.length > 0) rows.push(`- Shared: ${common.join(", ")}`);
    return [`## ${name}`, description, rows.join("\n")].filter(Boolean).join("\n\n");
  });
  const intro = "[Working with apps](working-with-apps.md) explains the shared arguments and the results.";
  return `${[notice, "# Tools", intro, ...sections].join("\n\n")}\n`;
}

export function generated(): Record<string, string> {
  const schema = z.toJSONSchema(settingsSchema, { io: "input", target: "draft-7" });
  return { "settings.schema.json": `${JSON.stringify(schema, undefined, 2)}\n`, "docs/tools.md": toolsPage() };
}
