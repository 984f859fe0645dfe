import type { Picture } from "./road/sight.ts";

export const errorCodes = [
  "computer_use_disabled",
  "computer_use_unavailable",
  "settings_invalid",
  "permission_denied",
  "look_only",
  "grant_denied",
  "approval_pending",
  "busy",
  "user_active",
  "paused",
  "cancelled",
  "app_not_found",
  "app_ambiguous",
  "app_blocked",
  "activation_failed",
  "window_not_found",
  "window_on_other_space",
  "window_not_focused",
  "window_stale",
  "element_not_found",
  "element_ambiguous",
  "element_not_clickable",
  "action_not_supported",
  "value_not_settable",
  "password_field",
  "focus_unverified",
  "shortcut_refused",
  "expectation_not_met",
  "expectation_unreadable",
  "unsupported_capability",
  "screenshot_failed",
  "accessibility_error",
  "action_timeout",
  "batch_too_large",
  "invalid_argument",
  "provider_incompatible",
  "protocol_error",
] as const;
export type ErrorCode = (typeof errorCodes)[number];

/** How much of an action reached the app. */
export const deliveries = ["none", "maybe", "performed"] as const;
export type Delivery = (typeof deliveries)[number];

const nextSteps: Record<ErrorCode, string> = {
  computer_use_disabled: "Only the person can turn it on; call status and tell them how.",
  computer_use_unavailable: "Ask the person to run `halohand doctor`.",
  settings_invalid: "Everything is off until the person corrects the file.",
  permission_denied: "Ask the person to run `halohand doctor`.",
  look_only: "Tell the person what to do instead.",
  grant_denied: "Do not try another way in; ask the person.",
  approval_pending: "Ask the person to answer the halohand card, then call again.",
  busy: "You can still read. Try again when that agent is done.",
  user_active: "Look at what changed before you act again.",
  paused: "Wait until the person runs `halohand resume`.",
  cancelled: "Do not go on unless the person asks you to.",
  app_not_found: "Call list_apps, or activate_app to launch it.",
  app_ambiguous: "Pass one of these as app.",
  app_blocked: "Do not try another way in; ask the person to do this part.",
  activation_failed: "Call list_apps to see what runs.",
  window_not_found: "Call list_windows.",
  window_on_other_space: "Pass restore_window: true or call activate_app, if the person will not mind.",
  window_not_focused: "Pass restore_window: true if the window may come forward and take the person's focus.",
  window_stale: "Take a new screenshot.",
  element_not_found: "Call get_app_state or find.",
  element_ambiguous: "Pass one of these ids as element.",
  element_not_clickable: "Call get_app_state to see what is in the way.",
  action_not_supported: "Try another tool or element.",
  value_not_settable: "Call get_app_state with the element to see what it takes.",
  password_field: "Ask the person to fill it in.",
  focus_unverified: "Call get_app_state to see what has the focus.",
  shortcut_refused: "Use activate_app or manage_window to change apps and windows.",
  expectation_not_met: "Look before you retry: the action ran.",
  expectation_unreadable: "Look before you retry: the action ran.",
  unsupported_capability: "Call status to see what this desktop can do.",
  screenshot_failed: "Use get_app_state instead.",
  accessibility_error: "Look again, or work from a screenshot.",
  action_timeout: "Look before you retry.",
  batch_too_large: "Split it into several calls.",
  invalid_argument: "Correct the call and try again.",
  provider_incompatible: "Ask the person to restart the other agents, so that all run one version of halohand.",
  protocol_error: "Try once more, then ask the person to run `halohand doctor`.",
};

interface Particulars {
  /** Replaces the code's usual next step. */
  next?: string;
  /** Element lines or a diff, shown under the message. */
  lines?: string[];
  pictures?: Picture[];
  delivery?: Delivery;
}

/** The one way in which a call fails: a code, its cause and the next step. */
export class Failure extends Error {
  constructor(
    readonly code: ErrorCode,
    cause: string,
    readonly particulars: Particulars = {},
  ) {
    super(/[.?!]$/.test(cause) ? cause : `${cause}.`);
  }

  static from(thrown: unknown): Failure {
    if (thrown instanceof Failure) return thrown;
    return new Failure("protocol_error", `halohand failed: ${messageOf(thrown)}`);
  }

  with(particulars: Particulars): Failure {
    return new Failure(this.code, this.message, { ...this.particulars, ...particulars });
  }

  get headline(): string {
    return `${this.code}: ${this.message} ${this.particulars.next ?? nextSteps[this.code]}`;
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** Whether it is a failure of ours, or a system error, with one of these codes. */
export function hasCode(thrown: unknown, ...codes: (ErrorCode | `E${string}`)[]): boolean {
  return thrown instanceof Error && "code" in thrown && codes.some((code) => code === thrown.code);
}

/** For `.catch`: turns those failures into `undefined`, and throws any other. */
export function tolerate(...codes: (ErrorCode | `E${string}`)[]): (thrown: unknown) => undefined {
  return (thrown) => {
    if (!hasCode(thrown, ...codes)) throw thrown;
  };
}
