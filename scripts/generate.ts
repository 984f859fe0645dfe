// Writes the files that follow from the schemas. A unit test fails while one is out of date.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageFolder } from "../server/files.ts";
import { generated } from "./generated.ts";

for (const [path, text] of Object.entries(generated())) writeFileSync(join(packageFolder, path), text);
