// The panes that are in the page's screenshot, outer ones first, each with its box there.
// Of an explored state, only those that have to do with what has appeared.
(tree, { restOf }, mask) => {
  const LEAST_SIDE = 12; // px
  const acting = globalThis.rendlerActing; // from states/commands.js
  const { kind, area, scroll } = globalThis.rendlerFraming; // from read/read.js

  const boxOf = (element) => {
    const { x, y, width, height } = tree.rectOf(element);
    return [x + scroll[0] - area.x, y + scroll[1] - area.y, width, height].map(Math.round);
  };
  const isWanted = (element) => {
    const [x, y, width, height] = boxOf(element);
    const isInPicture = x + width > 0 && x < area.width && y + height > 0 && y < area.height;
    if (!isInPicture || Math.min(width, height) < LEAST_SIDE) return false;
    if (kind === "element") return Boolean(acting.element?.contains(element));
    return kind !== "window" || acting.appeared.has(element) || acting.roots.some((x) => element.contains(x));
  };
  const isClosed = (element) =>
    element.clientHeight < 2 && element.scrollHeight > 2 && getComputedStyle(element).overflowY !== "visible";

  scrollTo({ left: scroll[0], top: scroll[1], behavior: "instant" });
  globalThis.rendlerAttach?.(); // from read/pinned.js
  const body = tree.bodyOf(document);
  const panes = [];
  for (const stack = body ? [[body, false]] : []; stack.length;) {
    const [element, isInner] = stack.pop();
    const name = tree.nameOf(element);
    if (name === "svg" || name === "select" || mask.some((each) => tree.matches(element, each))) continue;
    if (element !== body && isClosed(element)) continue;
    const isPane =
      element !== body &&
      restOf(element) &&
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      (isInner || isWanted(element));
    if (isPane) panes.push({ element, onPage: boxOf(element), isInner });
    for (const child of tree.elementsIn(element).reverse()) stack.push([child, isInner || isPane]);
  }
  return panes;
}
