import { styleText } from "node:util";
import { installCommand } from "../helper/linux.ts";
import { checkReadiness, type Finding } from "../setup/readiness.ts";

function lineOf({ what, met, optional, fix = "" }: Finding): string {
  const [word, colour] = met
    ? ["ok", "green" as const]
    : optional
      ? ["note", "yellow" as const]
      : ["MISSING", "red" as const];
  const padded = word.padEnd(9);
  const isColoured = process.stdout.isTTY && process.stdout.hasColors();
  return `${isColoured ? styleText(colour, padded) : padded}${what}${met ? "" : `\n${" ".repeat(9)}${fix}`}`;
}

export async function doctor(json: boolean): Promise<void> {
  const findings = await checkReadiness({ proving: true });
  const requirements = findings.filter(({ optional }) => !optional);
  const clients = findings.filter(({ optional }) => optional);
  const ok = requirements.every(({ met }) => met);
  const packages = requirements.flatMap((requirement) => requirement.package ?? []);
  const atOnce = packages.length > 1 ? [`\nAll the packages at once: ${installCommand(packages).join(" ")}`] : [];
  console.log(
    json
      ? JSON.stringify({ ok, requirements, clients }, undefined, 2)
      : [...findings.map(lineOf), ...atOnce].join("\n"),
  );
  process.exitCode = ok ? 0 : 1;
}
