// Keeps what the test has opened or hovers over in sight while the page scrolls under the pointer.
// Gives a function that puts the page's selectors back. Its other changes are for a journal to undo.
(roots, adopt) => {
  const [HOVERED, PINNED] = ["data-rendler-hover", "data-rendler-pin"];
  const HOVER = /\\.|"[^"]*"|:hover(?![\w-])/g; // An escaped or quoted one is part of a name.
  const SHOWING = ["display", "visibility", "opacity", "transform", "translate", "scale", "max-height",
    "clip", "clip-path", "color", "background-color"];
  const selectors = new Map();
  let hasUnreadable = false;

  const rewrite = (sheet) => {
    let rules = [];
    try {
      rules = sheet?.cssRules ?? [];
    } catch {
      hasUnreadable = true; // It is from another origin.
    }
    for (const rule of rules) {
      const old = rule.selectorText;
      if (old?.includes(":hover") && !selectors.has(rule)) {
        selectors.set(rule, old);
        // An attribute has the specificity of a pseudo-class.
        rule.selectorText = old.replace(HOVER, (found) => (found === ":hover" ? `[${HOVERED}]` : found));
      }
      rewrite(rule.styleSheet ?? rule);
    }
  };

  // In quirks mode, a bare `:hover` matches only links.
  const hovered = new Set(roots.flatMap((root) => [...root.querySelectorAll(":is(*):hover")]));
  for (const element of hovered) element.setAttribute(HOVERED, "");
  if (hovered.size) {
    for (const root of roots) [...root.styleSheets, ...root.adoptedStyleSheets].forEach(rewrite);
  }

  const namesToPin = (element) => {
    const { position, display } = getComputedStyle(element);
    if (display === "none") return [];
    // A script that has placed a popup would move it out of the window, after its anchor.
    const isPlaced = position === "fixed" && /\b(transform|translate|inset|top):/.test(element.style.cssText);
    const mayBeMenu = hasUnreadable && (position === "absolute" || hovered.has(element.parentElement));
    return [...(isPlaced ? [...element.style, "visibility"] : []), ...(mayBeMenu ? SHOWING : [])];
  };
  for (const root of roots) {
    const pinned = [...root.querySelectorAll("*")]
      .map((element) => {
        const valueOf = (name) => `${name}: ${getComputedStyle(element).getPropertyValue(name)} !important;`;
        return [element, namesToPin(element).map(valueOf).join("")];
      })
      .filter(([, values]) => values);
    pinned.forEach(([element], at) => element.setAttribute(PINNED, at));
    adopt(root, `@layer { ${pinned.map(([, values], at) => `[${PINNED}="${at}"] { ${values} }`).join("")} }`);
  }
  return () => selectors.forEach((old, rule) => (rule.selectorText = old));
}
