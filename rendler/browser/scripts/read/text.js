// The visible text, the same in every browser, less that of the masked elements.
// Also gives the elements that browsers skip until they are scrolled to.
(tree, masked, root = document.documentElement) => {
  // Their children are fallbacks or data, and are not painted.
  const OPAQUE = new Set([
    "audio", "canvas", "desc", "embed", "metadata", "noscript", "object", "script", "style",
    "title", "video",
  ]);

  const MATHML = "http://www.w3.org/1998/Math/MathML";

  const childrenOf = (element, name) => {
    if (!tree.isFrame(name)) return tree.childrenOf(element, name);
    const inner = element.contentDocument?.documentElement;
    return inner ? [inner] : [];
  };

  const labelOf = (element, name) => {
    if (name === "select") return [...element.selectedOptions].map((o) => o.label).join(" ");
    if (name === "textarea") return element.value;
    if (name !== "input") return null;
    const shown = /^(text|search|email|url|tel|number|button|submit|reset)$/;
    return shown.test(element.type) ? element.value : "";
  };

  const shownAs = (text, { whiteSpace, textTransform }) => {
    if (textTransform === "uppercase") text = text.toUpperCase();
    if (textTransform === "lowercase") text = text.toLowerCase();
    return whiteSpace.startsWith("pre") ? text : text.replace(/\s+/g, " ");
  };

  const pieces = [];
  const deferred = [];
  // A stack, not recursion: pages nest deeper than scripts may.
  const stack = [root];
  while (stack.length) {
    const item = stack.pop();
    if (typeof item === "string") {
      pieces.push(item);
      continue;
    }
    const name = tree.nameOf(item);
    if (OPAQUE.has(name) || masked.has(item)) continue;
    const style = getComputedStyle(item);
    const { display } = style;
    if (display === "none" || style.opacity === "0") continue;
    if (style.contentVisibility === "auto") deferred.push(item);
    const visible = style.visibility === "visible";
    const isFormula = item.namespaceURI === MATHML; // Each browser has another display for its parts.
    const inline = isFormula || (/^(inline|contents|ruby)/.test(display) && name !== "br");
    const gap = inline ? "" : display === "table-cell" ? " " : "\n";
    const label = labelOf(item, name);
    if (label !== null) {
      if (visible) pieces.push(` ${label} `);
      continue;
    }
    if (style.contentVisibility === "hidden" || (!visible && name.endsWith("frame"))) continue;
    pieces.push(gap);
    stack.push(gap);
    const children = childrenOf(item, name);
    for (let index = children.length - 1; index >= 0; index--) {
      const child = children[index];
      const nodeType = tree.nodeType(child);
      if (nodeType === Node.ELEMENT_NODE) stack.push(child);
      else if (nodeType === Node.TEXT_NODE && visible) stack.push(shownAs(child.data, style));
    }
  }
  const text = pieces.join("").replace(/[^\S\n]+/g, " ").replace(/ ?\n\s*/g, "\n").trim();
  return { text, deferred };
}
