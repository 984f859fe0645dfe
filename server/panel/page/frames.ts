// One picture for a live view.
import { desktopView } from "../shapes.ts";
import { request } from "./api.ts";

export type Frame = (query: string, signal: AbortSignal) => Promise<ImageBitmap>;

export const controlledWindow: Frame = async (query, signal) =>
  createImageBitmap(await (await request(`view?${query}`, { signal })).blob());

const decode = (base64: string): Promise<ImageBitmap> =>
  createImageBitmap(new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]));

export const privateDesktop: Frame = async (query, signal) => {
  const { width, height, windows } = desktopView.parse(await (await request(`desktop?${query}`, { signal })).json());
  const canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw it.");
  Object.assign(pen, { font: "28px system-ui", textAlign: "center", strokeStyle: "#18181c", lineWidth: 3 });

  const plate = (colour: string, x: number, y: number, across: number, down: number, words = ""): void => {
    pen.fillStyle = colour;
    pen.fillRect(x, y, across, down);
    pen.fillStyle = "#fff";
    pen.fillText(words, x + across / 2, y + down / 2, across - 16);
  };

  plate("#3a3e46", 0, 0, width, height, windows.length === 0 ? "No app is open" : "");
  for (const { bounds, jpeg, missing } of windows) {
    const place = [bounds.x, bounds.y, bounds.width, bounds.height] as const;
    pen.strokeRect(...place);
    if (jpeg === undefined) {
      plate("#606060", ...place, missing);
    } else {
      const picture = await decode(jpeg);
      pen.drawImage(picture, ...place);
      picture.close();
    }
  }
  return canvas.transferToImageBitmap();
};
