// The pieces that the sections are made of.
import { createContext, type ComponentChildren } from "preact";
import { useContext, useEffect, useId, useRef } from "preact/hooks";
import type { SettingsChange } from "../shapes.ts";

export interface Commands {
  /** Posts to a route, and tells the person `done` or why not. */
  command: (route: string, body: object, done: string) => void;
  change: (wanted: SettingsChange, done: string) => void;
}

export const CommandsContext = createContext<Commands | undefined>(undefined);

export function useCommands(): Commands {
  const commands = useContext(CommandsContext);
  if (!commands) throw new Error("No commands were provided.");
  return commands;
}

interface SectionProps {
  title: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, action, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <div class="row">
        <h2 id={id} tabIndex={-1}>
          {title}
        </h2>
        {action}
      </div>
      {children}
    </section>
  );
}

interface ChoiceProps {
  label: string;
  hint?: string;
  /** The group of a radio button. Without one it is a switch. */
  group?: string;
  on: boolean;
  toggle: (on: boolean) => void;
}

/** It shows what the file says, and so moves only once the file has. */
export function Choice({ label, hint, group, on, toggle }: ChoiceProps) {
  const id = useId();
  const shared = {
    checked: on,
    "aria-labelledby": `${id}-label`,
    "aria-describedby": hint ? `${id}-hint` : undefined,
    onClick: (event: Event) => {
      event.preventDefault();
      // After the click, at whose end the browser puts the old state back over anything that was drawn during it.
      setTimeout(() => toggle(!on));
    },
  };
  return (
    <label class="row choice">
      {group && <input type="radio" name={group} {...shared} />}
      <span class="grow">
        <span id={`${id}-label`}>{label}</span>
        {hint && <small id={`${id}-hint`}>{hint}</small>}
      </span>
      {!group && <input type="checkbox" role="switch" {...shared} />}
    </label>
  );
}

interface DialogProps {
  title: string;
  about: string;
  /** Called with the `value` of the button that closed it, which is empty after Esc. */
  closed: (answer: string) => void;
  children: ComponentChildren;
}

/** The browser keeps the focus inside it, and gives it back afterwards. */
export function Dialog({ title, about, closed, children }: DialogProps) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={`${id}-title`}
      aria-describedby={`${id}-about`}
      onClose={(event) => closed(event.currentTarget.returnValue)}
    >
      <h2 id={`${id}-title`}>{title}</h2>
      <p id={`${id}-about`}>{about}</p>
      <form method="dialog">{children}</form>
    </dialog>
  );
}
