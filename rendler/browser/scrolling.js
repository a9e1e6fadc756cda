// Scrolls to a place, as if a camera moved over the page while that stays at its first screen.
async (left, top) => {
  const MARK = "data-rendler-fixed";
  const force = ({ style }, values) => {
    for (const [name, value] of Object.entries(values)) style.setProperty(name, value, "important");
  };
  const rootsIn = (root) => [
    root,
    ...[...root.querySelectorAll("*")].flatMap(({ shadowRoot }) => (shadowRoot ? rootsIn(shadowRoot) : [])),
  ];
  const isFixed = (element, pseudo) =>
    getComputedStyle(element, pseudo).position === "fixed" && staysOnScreen(element, pseudo);
  // Within a transformed element, what is fixed scrolls along.
  const staysOnScreen = (element, pseudo) => {
    for (let outer = pseudo ? element : element.parentElement; outer; outer = outer.parentElement) {
      if (getComputedStyle(outer).transform !== "none") return false;
    }
    return true;
  };

  const detach = () => {
    addEventListener("scroll", (event) => event.stopImmediatePropagation(), true);
    force(document.documentElement, { "scroll-snap-type": "none", "overflow-anchor": "none" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`[${MARK}~=self], [${MARK}~=before]::before, [${MARK}~=after]::after,
      ::backdrop { opacity: 0 !important }`);
    const sticky = [];
    for (const root of rootsIn(document)) {
      root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
      for (const element of root.querySelectorAll("*")) {
        const parts = ["self", "before", "after"].filter((x) => isFixed(element, x === "self" ? null : `::${x}`));
        if (parts.length) element.setAttribute(MARK, parts.join(" "));
        if (getComputedStyle(element).position === "sticky") sticky.push(element);
      }
    }
    const stuck = sticky.map((element) => element.getBoundingClientRect());
    for (const element of sticky) force(element, { position: "relative", inset: "auto" });
    const loose = sticky.map((element) => element.getBoundingClientRect());
    sticky.forEach((element, at) => {
      force(element, { left: `${stuck[at].x - loose[at].x}px`, top: `${stuck[at].y - loose[at].y}px` });
    });
  };

  if (!left && !top) {
    // Some browsers would paint a scrollbar. The viewport's overflow is the root's, or the body's.
    const { documentElement: root, body } = document;
    const owner = [root, body].find((x) => x && getComputedStyle(x).overflow !== "visible");
    force(owner ?? root, { overflow: "hidden" });
  }
  if ((left || top) && !globalThis.rendlerIsDetached) {
    globalThis.rendlerIsDetached = true;
    detach();
  }
  scrollTo({ left, top, behavior: "instant" });
  // Until it has been painted. The page's timers and animation frames are frozen by now.
  await document.documentElement.animate(null, left || top ? 35 : 300).finished;
  return JSON.stringify([Math.round(scrollX), Math.round(scrollY)]);
}
