// Holds a page that a test has open for its capture. Rendler's scripts go through `rendlerHold.run`,
// and `release` leaves the page as it was. Until then it does not hear of what they do.
(roots, newJournal, newMotion, pin) => {
  const MUTED = `scroll scrollend resize blur focus focusin focusout animationstart animationiteration
    animationend transitionend mousemove mouseover mouseout mouseenter mouseleave pointermove pointerover
    pointerout pointerenter pointerleave`.split(/\s+/);
  const motion = newMotion(roots);
  // A window's scrollbar would fade in and out, or cover a part of each screen. One that only takes
  // room at the side stays, since charts redraw themselves when their width changes.
  const { clientWidth, scrollWidth } = document.scrollingElement ?? document.documentElement;
  const keepsScrollbar = clientWidth < innerWidth && scrollWidth <= clientWidth;
  const STILL = `@layer { ${motion.style}
    *, ::before, ::after { transition-duration: 0s !important; transition-delay: 0s !important }
    ${keepsScrollbar ? "" : ":root { scrollbar-width: none !important }"} }`;
  const [still, pins, scripts] = [newJournal(roots), newJournal(roots), newJournal(roots)];
  const views = roots.map((root) => root.defaultView).filter(Boolean);
  const focused = roots.map((root) => root.activeElement).filter(Boolean);
  const scrolled = roots
    .flatMap((root) => [...root.querySelectorAll("*")])
    .filter((element) => element.scrollLeft || element.scrollTop)
    .map((element) => [element, element.scrollLeft, element.scrollTop]);
  scrolled.push([window, scrollX, scrollY]);

  const muting = new AbortController();
  const mute = (event) => event.stopImmediatePropagation();
  // A scroll event does not leave its shadow root.
  for (const target of [...views, ...roots.filter((root) => root.host)]) {
    for (const type of MUTED) target.addEventListener(type, mute, { capture: true, signal: muting.signal });
  }
  const unpin = pins.record(() => pin(roots, pins.adopt));
  still.record(() => roots.forEach((root) => still.adopt(root, STILL)));

  // No timer, since a test may have stopped the page's clock.
  const painted = () => document.documentElement.animate(null, 35).finished.then(() => "");
  const run = (script) => scripts.record(() => motion.during(script));
  const release = async () => {
    for (const name of Object.keys(window)) if (/^rendler[A-Z]/.test(name)) delete window[name];
    motion.resume();
    scripts.undo();
    // Transitions are still off, or the way back would be one.
    for (const view of views) view.document.documentElement?.getBoundingClientRect();
    still.undo();
    for (const [target, left, top] of scrolled) target.scrollTo({ left, top, behavior: "instant" });
    // `hide` takes the focus from what it removes.
    const hasLostFocus = ({ ownerDocument }) => ownerDocument.activeElement === ownerDocument.body;
    focused.findLast(hasLostFocus)?.focus({ preventScroll: true });
    // The browser finds what is under the pointer with its next frames.
    await painted();
    await painted();
    unpin();
    pins.undo();
    muting.abort();
    return "";
  };
  globalThis.rendlerHold = { painted, release, run };
  return "";
}
