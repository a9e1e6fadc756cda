// Which part of the page a screenshot shows, if not all of it: one element, a story's component, or
// the window with all that --explore has disclosed. Gives that `area` on the page.
(tree, { framing }, page) => {
  const SHADOW = 16; // px around a component
  const STORYBOOKS_OWN =
    ".sb-wrapper, #storybook-docs, #docs-root, #storybook-highlights-root, script, style";
  const { ceil, floor, max, min } = Math;
  const acting = globalThis.rendlerActing; // from states/commands.js

  const around = (rects, margin = 0) => {
    const edge = (name, extreme) => rects.reduce((most, each) => extreme(most, each[name]), rects[0][name]);
    const x = max(floor(edge("left", min) + scrollX) - margin, page.x);
    const y = max(floor(edge("top", min) + scrollY) - margin, 0);
    const right = min(ceil(edge("right", max) + scrollX) + margin, page.x + page.width);
    const bottom = min(ceil(edge("bottom", max) + scrollY) + margin, page.height);
    return right > x && bottom > y ? { x, y, width: right - x, height: bottom - y } : page;
  };
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };

  // With all that hangs out of them, as a submenu does.
  const rectsOf = (elements) => {
    const rects = [];
    for (const stack = [...elements]; stack.length;) {
      const element = stack.pop();
      const { display, opacity, overflow, visibility } = getComputedStyle(element);
      if (display === "none" || opacity === "0") continue;
      const rect = tree.rectOf(element);
      const isOnPage = rect.right + scrollX > page.x && rect.bottom + scrollY > 0;
      if (rect.width > 1 && rect.height > 1 && isOnPage && visibility === "visible") rects.push(rect);
      if (overflow === "visible") for (const child of tree.elementsIn(element)) stack.push(child);
    }
    return rects.length ? rects : [screen];
  };

  if (framing === "element" && acting?.element) return around(rectsOf([acting.element]));
  if (framing === "story") {
    // Frameworks put dialogs and tooltips at the end of the body.
    const parts = tree
      .elementsIn(tree.bodyOf(document))
      .filter((each) => !tree.matches(each, STORYBOOKS_OWN));
    return around(rectsOf(parts), SHADOW);
  }
  if (framing !== "window") return page;
  // What is fixed or in a pane does not reach further when the window scrolls.
  const isInFlow = (element) => {
    for (let each = element; tree.parentOf(each); each = tree.parentOf(each)) {
      const { position, overflowY } = getComputedStyle(each);
      const isPane = each !== element && each !== tree.bodyOf(document) && /auto|scroll/.test(overflowY);
      if (position === "fixed" || (isPane && each.scrollHeight > each.clientHeight + 1)) return false;
    }
    return true;
  };
  const { y, height } = around([screen, ...(acting?.roots ?? []).filter(isInFlow).map(tree.rectOf)]);
  return { ...page, y, height };
}
