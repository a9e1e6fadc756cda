// Makes each of the scrollers as tall as its content, and what holds it taller by as much.
// The window keeps its size, so `100vh` stays one screen. All else keeps its size and place too,
// but for what lies below a scroller, which moves down.
(tree, scrollers) => {
  const force = (element, styles) => {
    for (const [name, value] of Object.entries({ transition: "none", ...styles })) {
      element.style?.setProperty?.(name, value, "important");
    }
  };
  const fixHeight = (element, height) =>
    force(element, { height, "min-height": height, "max-height": height });

  // A wrapper without a box of its own stands for what is in it.
  const boxesIn = (element) =>
    [...tree.childrenOf(element, tree.nameOf(element))]
      .filter((child) => tree.nodeType(child) === 1)
      .flatMap((child) => {
        if (holders.has(child)) return [];
        const { display } = getComputedStyle(child);
        if (display === "none") return [];
        return display !== "contents" && tree.rectOf(child).height ? [child] : boxesIn(child);
      });

  const measure = (element) => {
    const { position, width, height, overflowY, gridTemplateRows } = getComputedStyle(element);
    return { element, rect: tree.rectOf(element), position, width, height, overflowY, gridTemplateRows };
  };

  // A fixed box adds nothing to the page's height, and is not painted below the first screen.
  const release = ({ element, position, width }) => {
    if (position === "fixed") force(element, { position: "absolute", width });
  };

  const putBack = ({ element, rect }, down) => {
    const { left, top } = tree.rectOf(element);
    const [x, y] = [rect.left - left, rect.top + down - top];
    if (Math.abs(x) >= 1 || Math.abs(y) >= 1) force(element, { translate: `${x}px ${y}px` });
  };

  // Each scroller and its ancestors, outermost first.
  const holders = new Map();
  for (const { path } of scrollers) path.at(-1).scrollTo({ top: 0, behavior: "instant" });
  for (const { path, rest } of scrollers) {
    for (const element of path) {
      if (!holders.has(element)) holders.set(element, { ...measure(element), rest: 0, gain: 0 });
    }
    holders.get(path.at(-1)).rest = rest;
  }
  for (const { path } of scrollers) {
    const inner = holders.get(path.at(-1)).rect;
    let gain = 0;
    for (const holder of path.map((element) => holders.get(element)).reverse()) {
      gain += holder.rest;
      if (gain >= holder.gain) Object.assign(holder, { gain, inner });
    }
  }

  const others = [];
  for (const { element, rest, gain, inner } of holders.values()) {
    for (const box of boxesIn(element).map(measure)) {
      const isBelow = box.rect.top >= inner.bottom - 1 && gain > rest;
      const isOutOfSight = box.position === "fixed" && box.rect.top >= innerHeight;
      if (isOutOfSight || !(rest || isBelow || box.rect.bottom <= inner.top + 1)) continue;
      others.push({ ...box, down: isBelow ? gain - rest : 0 });
    }
  }

  for (const holder of holders.values()) {
    const { element, rect, height, rest, gain, inner, overflowY, gridTemplateRows } = holder;
    release(holder);
    if (rest && gridTemplateRows !== "none") force(element, { "grid-template-rows": gridTemplateRows });
    if (rect.bottom < inner.bottom - 1 && overflowY === "visible") continue;
    const short = Math.max(0, inner.bottom - rect.bottom);
    if (gain + short && height.endsWith("px")) fixHeight(element, `${parseFloat(height) + gain + short}px`);
  }
  // All are measured before any is changed, since each change would cost another layout.
  const isStretched = ({ element, rect }) => Math.abs(tree.rectOf(element).height - rect.height) >= 1;
  for (const { element, height } of others.filter(isStretched)) fixHeight(element, height);
  for (const box of others) if (box.down) release(box);
  for (const holder of holders.values()) if (holder.rect.height) putBack(holder, 0);
  for (const box of others) {
    if (box.down || box.position === "absolute") putBack(box, box.down);
  }
}
