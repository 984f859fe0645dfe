// The live view of a controlled window or a private desktop.
import { useEffect, useRef, useState } from "preact/hooks";
import { wordsOf } from "./api.ts";
import type { Frame } from "./frames.ts";

const betweenFramesMs = 400;

export function View({ agent, of, frame }: { agent: string; of: string; frame: Frame }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [missing, setMissing] = useState<string | undefined>("Loading…");

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    let timer: number | undefined;

    async function draw(): Promise<void> {
      const picture = await frame(`agent=${encodeURIComponent(agent)}`, signal);
      if (!canvas.current) return;
      Object.assign(canvas.current, { width: picture.width, height: picture.height });
      canvas.current.getContext("bitmaprenderer")?.transferFromImageBitmap(picture);
      setMissing(undefined);
    }

    async function next(): Promise<void> {
      if (!document.hidden) await draw().catch((thrown: unknown) => setMissing(`No picture: ${wordsOf(thrown)}`));
      if (!signal.aborted) timer = window.setTimeout(() => void next(), betweenFramesMs);
    }

    void next();
    return () => {
      leaving.abort();
      clearTimeout(timer);
    };
  }, [agent, frame]);

  return (
    <div class="view">
      <canvas ref={canvas} role="img" aria-label={`Live view of ${of}`} hidden={missing !== undefined} />
      {missing !== undefined && <p class="muted">{missing}</p>}
    </div>
  );
}
