import { messageOf } from "../errors.ts";
import { openInBrowser } from "../panel/browser.ts";
import { servePanel } from "../panel/server.ts";

export async function panel(open: boolean): Promise<void> {
  // An end by signal would skip the exit handlers.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(0));
  const url = await servePanel();
  console.log(url);
  console.error("Whoever has this address can change halohand's settings. It works until you press Ctrl+C.");
  if (!open) return;
  await openInBrowser(url).catch((thrown: unknown) => {
    console.error(`No browser opened (${messageOf(thrown)}). Open the address yourself.`);
  });
}
