/** The work's value in a box, or nothing once the time is up. An abort throws its reason. The work goes on. */
export async function until<Value>(
  work: Promise<Value>,
  timeMs: number,
  signal: AbortSignal,
): Promise<{ value: Value } | undefined> {
  let leave = (): void => undefined;
  const left = new Promise<undefined>((resolve) => {
    leave = () => {
      resolve(undefined);
    };
  });
  const timer = setTimeout(leave, signal.aborted ? 0 : Math.max(0, timeMs));
  signal.addEventListener("abort", leave);
  try {
    const first = await Promise.race([work.then((value) => ({ value })), left]);
    signal.throwIfAborted();
    return first;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", leave);
  }
}
