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

  // With its dialogs and tooltips, which frameworks put at the end of the body.
  const componentRects = () => {
    const rects = [];
    const stack = tree
      .elementsIn(tree.bodyOf(document))
      .filter((each) => !tree.matches(each, STORYBOOKS_OWN));
    while (stack.length) {
      const element = stack.pop();
      const { display, visibility } = getComputedStyle(element);
      if (display === "none") continue;
      const rect = tree.rectOf(element);
      const isOnPage = rect.right > page.x && rect.bottom > 0;
      if (rect.width > 1 && rect.height > 1 && isOnPage && visibility === "visible") rects.push(rect);
      for (const child of tree.elementsIn(element)) stack.push(child);
    }
    return rects.length ? rects : [screen];
  };

  if (framing === "element" && acting?.element) return around([tree.rectOf(acting.element)]);
  if (framing === "story") return around(componentRects(), SHADOW);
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
