// What the rules look at, in the window's coordinates while nothing is scrolled.
//   boxes     the elements that may show, in the order of the tree
//   contents  the texts, controls and images. A text's `lines` are the boxes of its letters.
//   clips     a box's `clip` is the nearest element that cuts it, and that one's `outer` is the next
({ tree, fixed, rects, letters }, mask) => {
  const CONTROLS = new Set(["input", "select", "textarea", "button"]);
  const IMAGES = new Set(["img", "svg", "canvas", "video", "iframe", "embed", "object"]);
  const OPAQUE = new Set([...IMAGES, "select", "textarea", "audio", "math", "noscript", "rt"]);
  const MOST_LABELS = 300; // of a drawing
  const CLOSED = 4; // px; a box that clips and is smaller is closed, or is for screen readers
  const masks = mask.join(",");
  const [boxes, contents] = [[], []];

  const root = document.documentElement;
  const body = tree.bodyOf(document);
  const scroller = document.scrollingElement ?? root;
  // The root's overflow, or else the body's, is the viewport's (CSS Overflow 3).
  const clipsViewport = getComputedStyle(root).overflow === "visible" ? body : root;
  const scrolls = !/hidden|clip/.test(getComputedStyle(clipsViewport ?? root).overflowX);
  const isFromRight = getComputedStyle(body ?? root).direction === "rtl";
  const overflow = scrolls ? Math.max(scroller.scrollWidth - innerWidth, 0) : 0;
  const screen = rects.of(0, -Infinity, innerWidth, Infinity);
  const pageRect = {
    ...screen,
    top: 0,
    ...(isFromRight ? { left: -overflow } : { right: innerWidth + overflow }),
  };
  const pageClip = { rect: pageRect, isPage: true };
  const windowClip = { rect: rects.of(0, 0, innerWidth, innerHeight), isPage: true };

  const holderOf = (box) => {
    let holder = box.parent;
    const holds = (each) =>
      (box.position === "absolute" && each.position !== "static") || fixed.holds(each.style);
    while (holder && !holds(holder)) holder = holder.parent;
    return fixed.isOnTop(box.element) ? null : holder;
  };

  const clipBy = (box) => {
    const { element, style, rect } = box;
    const isContained = /paint|content|strict/.test(style.contain);
    const [x, y = x] = style.overflow
      .split(" ")
      .map((way) => (way === "visible" && isContained ? "clip" : way));
    if ((x === "visible" && y === "visible") || element === root || element === clipsViewport)
      return box.clip;
    const border = (side) => parseFloat(style[`border${side}Width`]) || 0;
    const inner = rects.of(
      x === "visible" ? -Infinity : rect.left + border("Left"),
      y === "visible" ? -Infinity : rect.top + border("Top"),
      x === "visible" ? Infinity : rect.right - border("Right"),
      y === "visible" ? Infinity : rect.bottom - border("Bottom"),
    );
    const scrollsX = /auto|scroll/.test(x) && element.scrollWidth > element.clientWidth;
    const scrollsY = /auto|scroll/.test(y) && element.scrollHeight > element.clientHeight;
    return { box, rect: inner, outer: box.clip, scrollsX, scrollsY };
  };

  const addBox = (element, parent) => {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none") return null;
    const opacity = (parent?.opacity ?? 1) * style.opacity;
    if (opacity < 0.05 || (masks && Element.prototype.matches.call(element, masks))) return null;
    const name = tree.nameOf(element);
    const kind = CONTROLS.has(name) ? "control" : IMAGES.has(name) ? "image" : null;
    const isBlock = kind || (display !== "inline" && display !== "contents");
    const { position } = style;
    const box = {
      element,
      name,
      parent,
      style,
      display,
      position,
      opacity,
      kind,
      isBlock,
      order: boxes.length,
    };
    const { left, top, right, bottom, width, height } = tree.rectOf(element);
    box.rect = { left, top, right, bottom, width, height };
    box.firstContent = contents.length;
    box.clip = parent?.inner ?? pageClip;
    box.pinned = parent?.pinned;
    if (position === "absolute" || position === "fixed") {
      const holder = holderOf(box);
      box.clip = holder?.inner ?? (position === "fixed" ? windowClip : pageClip);
      if (position === "fixed" && !holder) box.pinned = box;
    } else if (position === "sticky") box.pinned = box;
    box.inner = isBlock && (name === "svg" || !OPAQUE.has(name)) && name !== "input" ? clipBy(box) : box.clip;
    const { rect } = box.inner;
    if (box.inner.box === box && Math.min(rects.width(rect), rects.height(rect)) < CLOSED) return null;
    boxes.push(box);
    if (kind && Math.min(box.rect.width, box.rect.height) >= CLOSED && style.visibility === "visible") {
      contents.push({ kind, box, holder: parent, clip: box.clip, rect: box.rect, lines: [box.rect] });
      if (kind === "control") addLetters(box, letters.ofField(box));
    }
    return box;
  };

  const addLetters = (box, found) => {
    if (!found.lines.length) return;
    contents.push({
      kind: "text",
      box,
      holder: box,
      clip: box.inner,
      rect: found.lines.reduce(rects.around),
      ...found,
    });
  };
  const addText = (node, box) => {
    if (!/\S/.test(node.textContent) || box.style.visibility !== "visible") return;
    addLetters(box, letters.ofNode(node, (box.fontSize ??= parseFloat(box.style.fontSize))));
  };
  // Of a drawing, only the level texts are looked at.
  const addLabels = (drawing) => {
    for (const text of [...drawing.element.querySelectorAll("text:not(:has(textPath))")].slice(
      0,
      MOST_LABELS,
    )) {
      const box = Math.abs(text.getScreenCTM?.()?.b ?? 1) < 0.02 && addBox(text, drawing);
      if (box) addText(text, Object.assign(box, { isLabel: true, isBlock: false }));
    }
  };

  // A stack, not recursion: pages nest deeper than scripts may.
  for (const stack = [[root, null]]; stack.length;) {
    const [node, parent] = stack.pop();
    const type = tree.nodeType(node);
    if (type === Node.TEXT_NODE) addText(node, parent);
    const box = type === Node.ELEMENT_NODE && addBox(node, parent);
    if (box?.name === "svg") addLabels(box);
    if (!box || OPAQUE.has(box.name) || (box.isBlock && box.style.contentVisibility === "hidden")) continue;
    const children = tree.childrenOf(node, box.name);
    for (let at = children.length; at--;) stack.push([children[at], box]);
  }
  for (let at = boxes.length; at--;) {
    const box = boxes[at];
    box.last ??= box.order;
    if (!box.parent) continue;
    (box.parent.children ??= []).push(box);
    box.parent.last ??= box.last;
  }
  pageClip.box = windowClip.box = boxes[0];

  // Where the contents of a clip can be brought into view: with `scrolled`, by scrolling it too.
  const reach = (clip, scrolled) => {
    if (!clip) return rects.of(-Infinity, -Infinity, Infinity, Infinity);
    const key = scrolled ? "reach" : "port";
    if (clip[key]) return clip[key];
    const rect = rects.common(clip.rect, reach(clip.outer, scrolled));
    if (scrolled && rects.area(rect) && clip.scrollsX)
      Object.assign(rect, { left: -Infinity, right: Infinity });
    if (scrolled && rects.area(rect) && clip.scrollsY)
      Object.assign(rect, { top: -Infinity, bottom: Infinity });
    return (clip[key] = rect);
  };
  const paneOf = (clip) => (!clip || clip.scrollsX || clip.scrollsY ? clip : paneOf(clip.outer));
  const holds = (box, other) => box.order <= other.order && other.order <= box.last;
  // From a box outwards, until but without `outer`.
  const pathOf = (box, outer) => {
    const path = [];
    for (let each = box; each && each !== outer; each = each.parent) path.push(each);
    return path;
  };
  const commonHolder = (a, b) => pathOf(a).find((each) => holds(each, b));
  const contentsIn = (box) =>
    (box.contents ??= contents
      .slice(box.firstContent, boxes[box.last + 1]?.firstContent)
      .filter((each) => holds(box, each.box)));
  return {
    boxes,
    contents,
    overflow,
    isFromRight,
    screen,
    windowClip,
    scrollable: scroller.scrollHeight - innerHeight,
    reach,
    paneOf,
    holds,
    pathOf,
    commonHolder,
    contentsIn,
  };
}
