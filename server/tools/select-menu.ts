import * as z from "zod/mini";
import { selectMenu as choose } from "../road/routes/menu.ts";
import { quote } from "../view/text.ts";
import { defineAction } from "./define.ts";
import { actionInput, windowInput } from "./inputs.ts";

export const selectMenu = defineAction({
  name: "select_menu",
  description:
    'Choose a menu item by its path, such as ["File", "Save As"], without opening the menus first. Also picks from an open context menu.',
  aim: "content",
  input: z.strictObject({
    ...windowInput,
    path: z.array(z.string().check(z.minLength(1), z.maxLength(200))).check(z.minLength(1), z.maxLength(10)),
    ...actionInput,
  }),
  describe: ({ path }) => `Choose ${path.map((item) => quote(item)).join(" > ")} from the menu`,
  run: ({ path }, { hand }) => choose(hand, path),
});
