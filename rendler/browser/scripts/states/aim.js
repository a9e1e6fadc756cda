// Brings an element into view, and finds a point at which the pointer would meet it.
(tree, fixed) => {
  const { max, min, round } = Math;
  const holds = (element, other) => {
    for (let each = other; each; each = tree.parentOf(each)) {
      if (each === element || each.control === element) return true;
    }
    return false;
  };
  const elementAt = (x, y) => {
    let found = document.elementFromPoint(x, y);
    for (let inner; (inner = found && tree.shadowOf(found)?.elementFromPoint(x, y)) && inner !== found;) {
      found = inner;
    }
    return found;
  };

  // Its middle, or else near a corner. Gives what is in the way if there is no such point.
  const pointIn = (element) => {
    let cover = null;
    for (const rect of element.getClientRects()) {
      const [left, right] = [max(rect.left, 0), min(rect.right, innerWidth - 1)];
      const [top, bottom] = [max(rect.top, 0), min(rect.bottom, innerHeight - 1)];
      if (right <= left || bottom <= top) continue;
      for (const [across, down] of [
        [0.5, 0.5],
        [0.15, 0.2],
        [0.85, 0.2],
        [0.15, 0.8],
        [0.85, 0.8],
      ]) {
        const point = [round(left + across * (right - left)), round(top + down * (bottom - top))];
        const hit = elementAt(...point);
        // Over slotted text, the hit is its host.
        if (holds(element, hit) || (hit && tree.shadowOf(hit)?.contains(element))) return { point };
        cover ??= hit;
      }
    }
    return { cover };
  };

  const scrollIntoView = (element, block) =>
    Element.prototype.scrollIntoView.call(element, { block, inline: "nearest", behavior: "instant" });
  const isPinned = (element) =>
    [{ style: getComputedStyle(element) }, ...fixed.stylesAround(element)].some(({ style }) =>
      /fixed|sticky/.test(style.position),
    );

  // A banner or a newsletter's dialog that the page has put up by itself would stop all exploring.
  const uncover = (element) => {
    for (let tries = 0; tries < 4; tries++) {
      const { cover } = pointIn(element);
      const around = cover
        ? [{ element: cover, style: getComputedStyle(cover) }, ...fixed.stylesAround(cover)]
        : [];
      const layer = around.findLast(
        (x) => x.style.position === "fixed" && !holds(x.element, element),
      )?.element;
      if (!layer) return;
      if (tree.matches(layer, "dialog[open]")) layer.close();
      layer.style.setProperty("display", "none", "important");
    }
  };

  // How far it scrolls follows the element's place smoothly, so that two sides scroll alike.
  // A control that --explore begins with gets room below it, for what it discloses.
  const reveal = (element, isExplored) => {
    const excess = tree.rectOf(element).top - innerHeight / 3;
    if (isExplored && excess > 0 && !isPinned(element)) {
      scrollBy({ top: round(excess), behavior: "instant" });
    }
    scrollIntoView(element, "nearest");
    if (isExplored) uncover(element);
    if (!pointIn(element).point) scrollIntoView(element, "center");
  };
  return { elementAt, holds, pointIn, reveal, scrollIntoView };
}
