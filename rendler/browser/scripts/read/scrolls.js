// Whether a window with scrollbars would show one at its side.
(() => {
  // The root's overflow, or else the body's, is the viewport's (CSS Overflow 3).
  const overflow = [document.documentElement, document.body]
    .map((element) => (element ? getComputedStyle(element).overflowY : "visible"))
    .find((value) => value !== "visible");
  const overflows = document.scrollingElement?.scrollHeight > innerHeight;
  return String(overflow === "scroll" || (overflows && overflow !== "hidden" && overflow !== "clip"));
})()
