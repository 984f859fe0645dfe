/** When an update removes the focused control, the nearest heading takes the focus, or the browser would drop it. */
export function keepFocusNearby(): void {
  let trail: Element[] = [];
  document.addEventListener("focusin", (event) => {
    trail = event.composedPath().filter((target) => target instanceof Element);
  });
  new MutationObserver(() => {
    if (trail[0]?.isConnected !== false || document.activeElement !== document.body) return;
    const headings = trail
      .filter((element) => element.isConnected)
      .map((element) => element.querySelector<HTMLElement>("[tabindex='-1']"));
    headings.find((heading) => heading !== null)?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
