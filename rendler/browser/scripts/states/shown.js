// Gives a function that lists the elements which a visitor can see or scroll to, in document order,
// each with its own words or image. Those of a closed menu are not among them, however it is hidden.
(tree, fixed) => () => {
  const LEAST = 2; // px; what is only for screen readers has 1
  const FAR = 1e8;
  const { max, min } = Math;
  const common = (a, b) => ({
    left: max(a.left, b.left),
    top: max(a.top, b.top),
    right: min(a.right, b.right),
    bottom: min(a.bottom, b.bottom),
  });
  const hasRoom = ({ left, top, right, bottom }) => right - left >= LEAST && bottom - top >= LEAST;
  const page = { left: 0, top: -scrollY, right: innerWidth, bottom: FAR };
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };

  const clipOfContent = (clip, rect, { overflowX, overflowY }) => {
    const own = {
      ...(overflowX === "visible" ? { left: -FAR, right: FAR } : { left: rect.left, right: rect.right }),
      ...(overflowY === "visible" ? { top: -FAR, bottom: FAR } : { top: rect.top, bottom: rect.bottom }),
    };
    const inner = common(clip, own);
    if (hasRoom(inner) && /auto|scroll/.test(overflowX)) Object.assign(inner, { left: -FAR, right: FAR });
    if (hasRoom(inner) && /auto|scroll/.test(overflowY)) Object.assign(inner, { top: -FAR, bottom: FAR });
    return inner;
  };

  const contentOf = (element, name) => {
    let content = name === "img" ? element.currentSrc : "";
    for (const child of tree.childrenOf(element, name)) if (tree.nodeType(child) === 3) content += child.data;
    return content.trim();
  };

  const shown = new Map();
  const body = tree.bodyOf(document);
  for (const stack = body ? [[body, page, page]] : []; stack.length;) {
    const [element, inFlow, ifAbsolute] = stack.pop();
    const style = getComputedStyle(element);
    const { display, position } = style;
    const isClipped = style.clip === "rect(0px, 0px, 0px, 0px)" || /^circle\(0\D*\b/.test(style.clipPath);
    if (display === "none" || style.opacity === "0" || isClipped) continue;
    let clip = position === "absolute" ? ifAbsolute : inFlow;
    if (position === "absolute" && fixed.isOnTop(element)) clip = page;
    if (position === "fixed") clip = fixed.isToWindow(element) ? screen : ifAbsolute;
    const rect = tree.rectOf(element);
    const name = tree.nameOf(element);
    if (style.visibility === "visible" && hasRoom(common(rect, clip)))
      shown.set(element, contentOf(element, name));
    if (name === "svg" || name === "select" || style.contentVisibility === "hidden") continue;
    const hasEdge = element !== body && display !== "inline" && display !== "contents";
    const inner = hasEdge && style.overflow !== "visible" ? clipOfContent(clip, rect, style) : clip;
    const isHolder = position !== "static" || style.transform !== "none";
    for (const child of tree.elementsIn(element).reverse())
      stack.push([child, inner, isHolder ? inner : ifAbsolute]);
  }
  return shown;
}
