import { Failure } from "../errors.ts";
import type { Tool } from "../road/road.ts";
import { quote } from "../view/text.ts";
import { activateApp } from "./activate-app.ts";
import { click } from "./click.ts";
import { computer } from "./computer.ts";
import { drag } from "./drag.ts";
import { find } from "./find.ts";
import { getAppState } from "./get-app-state.ts";
import { hover } from "./hover.ts";
import { listApps } from "./list-apps.ts";
import { listWindows } from "./list-windows.ts";
import { manageWindow } from "./manage-window.ts";
import { pasteText } from "./paste-text.ts";
import { performAction } from "./perform-action.ts";
import { pressKey } from "./press-key.ts";
import { readText } from "./read-text.ts";
import { runSteps } from "./run-steps.ts";
import { screenshot } from "./screenshot.ts";
import { scroll } from "./scroll.ts";
import { selectMenu } from "./select-menu.ts";
import { selectText } from "./select-text.ts";
import { setValue } from "./set-value.ts";
import { status } from "./status.ts";
import { typeText } from "./type-text.ts";
import { waitFor } from "./wait-for.ts";

const single = [
  status,
  listApps,
  listWindows,
  getAppState,
  find,
  readText,
  screenshot,
  waitFor,
  click,
  hover,
  setValue,
  selectText,
  typeText,
  pasteText,
  pressKey,
  scroll,
  drag,
  performAction,
  selectMenu,
  activateApp,
  manageWindow,
];

export const tools = [...single, runSteps(single), computer];

export function toolNamed(name: string): Tool | Failure {
  return (
    tools.find((tool) => tool.name === name) ??
    new Failure("invalid_argument", `There is no tool ${quote(name, 100)}`, {
      next: `Use one of: ${tools.map((tool) => tool.name).join(", ")}.`,
    })
  );
}
