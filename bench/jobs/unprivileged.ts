// Does the named jobs, and prints each outcome as a line of JSON.
import { jobs } from "./list.ts";
import { attempts } from "./workplace.ts";

const named = process.argv.slice(2).flatMap((name) => jobs[name] ?? []);
for await (const outcome of attempts(named)) console.log(JSON.stringify(outcome));
