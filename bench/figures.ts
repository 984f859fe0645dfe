// Statistics, and Markdown tables on stdout.

function percentile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const [below = NaN, above = NaN] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below + (above - below) * (place % 1);
}

export const median = (values: number[]) => percentile(values, 0.5);
export const geometricMean = (values: number[]) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export const figure = (value: number) =>
  value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 10 ? 1 : 0 });
export const times = (ratio: number) => `${ratio.toFixed(ratio < 10 ? 2 : 0)}x`;
/** The median, and the 95th percentile in brackets. */
export const spread = (values: number[]) => `${figure(median(values))} (${figure(percentile(values, 0.95))})`;

/** One timed piece of work. It is `right` when the app's own state, or what the window is known to show, agrees. */
export interface Sample {
  ms: number;
  characters: number;
  right: boolean;
  /** The app's own CPU time, where that was measured. */
  appMs?: number;
}

export const durations = (samples: Sample[]) => samples.map(({ ms }) => ms);
export const characters = (samples: Sample[]) => median(samples.map((sample) => sample.characters));
export const appTime = (samples: Sample[]) => figure(median(samples.flatMap(({ appMs }) => appMs ?? [])));
export const allRight = (samples: Sample[]) => samples.every(({ right }) => right);
export const rightness = (samples: Sample[]) => `${samples.filter(({ right }) => right).length}/${samples.length}`;
export const speedup = (ours: Sample[], theirs: Sample[]) => median(durations(theirs)) / median(durations(ours));

export const tally = { met: 0, missed: 0 };

export function verdict(met: boolean): string {
  tally[met ? "met" : "missed"]++;
  return met ? "met" : "**missed**";
}

export function table(title: string, method: string, rows: Record<string, string>[]): void {
  const columns = Object.keys(rows[0] ?? {});
  if (columns.length === 0) return;
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((column) => row[column] ?? ""))];
  console.log(`\n## ${title}\n\n${method}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}

/** The columns that set the two side by side. */
export const sideBySide = (ours: Sample[], theirs: Sample[]) => ({
  "halohand, ms": spread(durations(ours)),
  "cua-driver, ms": spread(durations(theirs)),
  Speed: times(speedup(ours, theirs)),
  "Right: ours, its": `${rightness(ours)}, ${rightness(theirs)}`,
});
