// For a screenshot below the first screen: hides fixed elements, and keeps sticky ones where they are.
() => {
  const MARK = "data-rendler-fixed";
  const force = ({ style }, values) => {
    for (const [name, value] of Object.entries(values)) style?.setProperty?.(name, value, "important");
  };
  const elementsIn = (root) => [...root.querySelectorAll("*")];
  const rootsIn = (root) => [
    root,
    ...elementsIn(root).flatMap(({ shadowRoot }) => (shadowRoot?.host ? rootsIn(shadowRoot) : [])),
  ];
  // Within a transformed element, what is fixed scrolls along.
  const isTransformed = (element) => {
    for (; element; element = element.parentElement) {
      if (getComputedStyle(element).transform !== "none") return true;
    }
    return false;
  };
  const isFixed = (element, part) =>
    getComputedStyle(element, part === "self" ? null : `::${part}`).position === "fixed" &&
    !isTransformed(part === "self" ? element.parentElement : element);

  addEventListener("scroll", (event) => event.stopImmediatePropagation(), true);
  force(document.documentElement, { "scroll-snap-type": "none", "overflow-anchor": "none" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`[${MARK}~=self], [${MARK}~=before]::before, [${MARK}~=after]::after,
    ::backdrop { opacity: 0 !important; transition: none !important }`);
  const roots = rootsIn(document);
  const elements = roots.flatMap(elementsIn);
  const sticky = elements.filter((element) => getComputedStyle(element).position === "sticky");
  const stuck = sticky.map((element) => element.getBoundingClientRect());
  const fixed = elements.map((each) => ["self", "before", "after"].filter((part) => isFixed(each, part)));

  fixed.forEach((parts, at) => parts.length && elements[at].setAttribute(MARK, parts.join(" ")));
  for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  for (const element of sticky) force(element, { position: "relative", inset: "auto" });
  const loose = sticky.map((element) => element.getBoundingClientRect());
  sticky.forEach((element, at) => {
    force(element, { left: `${stuck[at].x - loose[at].x}px`, top: `${stuck[at].y - loose[at].y}px` });
  });
}
