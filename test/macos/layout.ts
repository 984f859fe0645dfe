// A part of the German layout, by key code, so that nothing passes by taking the keys to be where a US keyboard has them.
const layer = (characters: string) =>
  Object.fromEntries([...characters].flatMap((character, code) => (character === "_" ? [] : [[code, character]])));

export const german: Record<"plain" | "shifted" | "option", Record<number, string>> = {
  plain: layer("asdfhgyxcv_bqwerzt123465_97ß80+ouüip_ljäkö#,-nm._ <"),
  shifted: layer("ASDFHGYXCV°BQWERZT!\"§$&%_)/?(=*OUÜIP_LJÄKÖ';_NM:_ >"),
  option: { 14: "€", 26: "|", 37: "@" },
};

/** By X11's names, which the fixtures log. */
export const namedKeys: Record<number, string> = {
  36: "Return",
  48: "Tab",
  51: "BackSpace",
  53: "Escape",
  115: "Home",
  119: "End",
  123: "Left",
  124: "Right",
  125: "Down",
  126: "Up",
};
