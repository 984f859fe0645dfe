// What a soak leaves for the judge: plain data. Times are milliseconds on the monotonic clock, which the apps share.
import type { Deed } from "./plan.ts";

export const now = () => Number(process.hrtime.bigint()) / 1e6;

/** A line of an app's own log. */
export interface Line {
  event: "ready" | "press" | "toggle" | "key" | "text" | "stroke" | "touch" | "churn";
  time: number;
  key?: string;
  value?: string | boolean;
  keys?: string[];
  /** Of a change that was made at a random moment of a call. */
  racing?: boolean;
}

export interface Action {
  number: number;
  /** One connection, and one start of an app. */
  agent: string;
  app: string;
  deed: Deed;
  /** What the agent meant: the key of the control, as its results had shown it. */
  key: string;
  value?: string | boolean;
  start: number;
  end: number;
  /** It was stopped between two of its requests before it had landed, and its control was changed there. */
  held?: boolean;
  /** The first word of the answer, or `lost` if the server died. */
  outcome: string;
  delivery: "none" | "maybe" | "performed";
  answer: string;
}

/** A time in which nothing may land, for one agent or in one app or at all. */
export interface Ban {
  why: "fence" | "stop" | "settings" | "pause";
  from: number;
  to: number;
  agent?: string;
  app?: string;
}

export interface Checkpoint {
  after: string;
  /** Keys and buttons that the X server still held down. */
  held: string[];
  clipboard: { copied: string; pasted: string };
}

export interface Sample {
  process: "helper" | "server";
  pid: number;
  megabytes: number;
  files: number;
}

export interface Record {
  logs: { [app: string]: Line[] };
  actions: Action[];
  bans: Ban[];
  /** When an app was not running, so that it could only take an action later. */
  stalls: { app: string; from: number; to: number }[];
  checkpoints: Checkpoint[];
  samples: Sample[];
  /** Processes, devices and changes to the keymap that outlived the agents. */
  leftovers: string[];
  /** The apps that ended though no fault had killed them. */
  crashes: string[];
}

export const emptyRecord = (): Record => ({
  logs: {},
  actions: [],
  bans: [],
  stalls: [],
  checkpoints: [],
  samples: [],
  leftovers: [],
  crashes: [],
});

/** No action writes another's text, and no other text looks like one. The keymap has to be lent an é. */
export const tokenOf = (number: number) => `T${number % 8 ? "e" : "é"}${String(number).padStart(5, "0")}.`;
export const tokens = /T[eé]\d{5,}\./g;
export const personsText = "the person's";
