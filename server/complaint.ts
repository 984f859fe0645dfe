// Says in one phrase why a value does not fit its schema.
import en from "zod/v4/locales/en.js";
import * as z from "zod/mini";

z.config(en());

export interface Complaint {
  path: PropertyKey[];
  cause: string;
}

export function complaintOf(issue: z.core.$ZodIssue): Complaint {
  if (issue.code === "invalid_union") {
    // The branch that got past the value's type is the one that was meant.
    const meant = issue.errors.flat().find(({ code, path }) => code !== "invalid_type" || path.length > 0);
    if (meant) return complaintOf({ ...meant, path: [...issue.path, ...meant.path] });
    const types = issue.errors.flat().flatMap((branch) => (branch.code === "invalid_type" ? branch.expected : []));
    return complaintOf({ code: "custom", path: issue.path, message: `expected ${types.join(" or ")}` });
  }
  if (issue.code === "unrecognized_keys") {
    const path = [...issue.path, ...issue.keys.slice(0, 1)];
    return { path, cause: `unknown key ${JSON.stringify(path.join(".").slice(0, 100))}` };
  }
  const message = issue.message.replace(/^Invalid (input|option): /, "").replace(/, received undefined$/, ", got none");
  return { path: issue.path, cause: issue.path.length > 0 ? `${z.core.toDotPath(issue.path)}: ${message}` : message };
}
