// Finds the scroll containers that hold content which the window does not scroll to: the main pane
// of an app shell, or a page that a modal has locked. Small ones are left as a visitor sees them.
// Gives each one's `path` from the root, and how many pixels it hides as `rest`.
(tree) => {
  // Shares of the window. They are not round, so that no usual layout lies on the edge.
  const [LEAST_WIDTH, LEAST_HEIGHT, SLIGHT] = [0.37, 0.53, 0.27];
  const LEAST_REST = 4; // px; browsers round a box's content differently
  const WIDGET = "pre, code, textarea, select, [role=listbox], [role=menu]";
  const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
  const [root, body] = [document.documentElement, tree.bodyOf(document)];
  if (!body) return [];
  const { elementsIn, matches } = tree;
  const slack = SLIGHT * innerHeight;
  const rootOverflow = getComputedStyle(root).overflowY;
  // The root's overflow, or else the body's, is the viewport's (CSS Overflow 3).
  const viewports = rootOverflow === "visible" ? body : root;
  const isLock = (overflow) => overflow === "hidden" || overflow === "clip";
  const pageRest = (document.scrollingElement ?? root).scrollHeight - innerHeight;
  if (pageRest > slack && !isLock(getComputedStyle(viewports).overflowY)) return [];

  const isLarge = (element) => {
    const { left, right, top, bottom } = tree.rectOf(element);
    const width = Math.min(right, innerWidth) - Math.max(left, 0);
    const height = Math.min(bottom, innerHeight) - Math.max(top, 0);
    const isMain = matches(element, "main, [role=main]");
    const [across, down] = isMain ? [SLIGHT, SLIGHT] : [LEAST_WIDTH, LEAST_HEIGHT];
    return width > across * innerWidth && height > down * innerHeight;
  };

  const isWidget = (element) => {
    const children = elementsIn(element);
    const wrapsOne = children.length === 1 && !matches(element, "body, main, [role=main]");
    return matches(wrapsOne ? children[0] : element, WIDGET) || matches(element, WIDGET);
  };

  // A list that makes only the rows in view would be a few rows above a very long blank.
  const isVirtual = (element) => {
    if (element.scrollHeight < 20 * innerHeight) return false;
    const middle = tree.rectOf(element).top - element.scrollTop + element.scrollHeight / 2;
    for (const stack = elementsIn(element); stack.length; ) {
      const each = stack.pop();
      const { top, bottom } = tree.rectOf(each);
      if (top > middle || (bottom > middle && tree.nodeType(tree.firstChild(each) ?? each) === 3)) {
        return false;
      }
      for (const child of elementsIn(each)) stack.push(child);
    }
    return elementsIn(element).length > 0;
  };

  // The scrolling element's own measures are the window's.
  const bottomOf = (element) =>
    element === document.scrollingElement
      ? elementsIn(element).reduce((most, each) => Math.max(most, bottomOf(each)), 0)
      : tree.rectOf(element).top + element.scrollHeight;

  // Only under a modal is a wrapper's hidden overflow a lock. Elsewhere it may be the very fault.
  const isUnderModal = (element) => {
    let cover = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
    if (!cover || element.contains(cover) || !element.innerText?.trim()) return false;
    if (element.inert) return true;
    for (; cover && !cover.contains(element); cover = cover.parentElement) {
      if (tree.shadowOf(cover) || getComputedStyle(cover).position === "fixed") return true;
    }
    return false;
  };

  const [panes, locks] = [[], []];
  const pathOf = (step) => {
    const path = [];
    for (; step; step = step.above) path.unshift(step.element);
    return path;
  };
  for (const stack = [{ element: root }]; stack.length; ) {
    const step = stack.pop();
    const { element } = step;
    const isPage = element === root || element === body;
    if (isPage || element.scrollHeight > LEAST_HEIGHT * slack) {
      const { overflowY, position, opacity, visibility } = getComputedStyle(element);
      if (opacity === "0" || matches(element, DIALOG)) continue;
      const overflow = element === viewports ? "visible" : overflowY;
      const rest = overflow === "visible" ? 0 : element.scrollHeight - element.clientHeight;
      const counts = () => visibility === "visible" && isLarge(element) && !isWidget(element);
      if (rest > LEAST_REST && !isLock(overflow)) {
        if (counts() && !isVirtual(element)) panes.push({ path: pathOf(step), rest, reach: rest });
        if (rest > slack) continue; // What scrolls in there is part of a page that scrolls.
      } else if (rest > LEAST_REST || position === "fixed") {
        const reach = bottomOf(element) - innerHeight;
        const isLocked = reach > LEAST_REST && (isPage || (counts() && isUnderModal(element)));
        if (isLocked) locks.push({ path: pathOf(step), rest, reach });
      }
    }
    for (const child of elementsIn(element)) stack.push({ element: child, above: step });
  }
  // A shell may keep a drawer out of sight, and a modal may scroll: the content is the longer one.
  const longest = (found) => Math.max(0, ...found.map(({ reach }) => reach));
  const outside = Math.max(longest(locks), pageRest > slack ? pageRest : 0);
  return longest(panes) > outside ? panes : locks;
}
