/** The cases that Wine cannot run, by name, and why. docs/windows.md lists the same. */
export const notUnderWine: Record<string, string> = {
  "is captured with nothing of the window on top": "Under Wine a covered window's image lacks what the app drew.",
};
