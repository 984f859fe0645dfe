/** The cases that Wine cannot run, by name, and why. docs/windows.md lists the same. */
export const notUnderWine: Record<string, string> = {
  "is captured with nothing of the window on top":
    "Wine's PrintWindow draws nothing of another process's window, so a covered one answers screenshot_failed.",
};
