// Prepares a document for its screenshot, and reads its size, text, links and Visual DOM.
// It runs isolated from the page's scripts. `parts` holds the scripts of those names.
// With a `placement` among the options, the document is a frame's.
// Of a document that has more of something than `options.most` allows, it gives only that word.
(parts, options) => {
  const { tree } = parts;
  const fixed = parts.fixed(tree);
  const broken = (globalThis.rendlerBroken ??= new Map()); // each image that did not load, with its alt
  const roots = [];
  const links = new Set();
  let elements = 0;
  const masked = new Map(); // each element, with the frames that it lies in
  const widgets = new Map();
  const framesAround = new Map();
  const WIDGETS = `audio, video, meter, progress, iframe[src*=".pdf" i], embed[src*=".pdf" i],
    object[data*=".pdf" i], [type="application/pdf" i]:is(embed, object),
    input:is([type=color], [type=file], [type=range])`;

  const findRoots = (root, frames) => {
    roots.push({ root, frames });
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let element; (element = walker.nextNode()); elements++) {
      if (tree.shadowOf(element)) findRoots(tree.shadowOf(element), frames);
      const name = tree.nameOf(element);
      if (!tree.isFrame(name) && name !== "object") continue;
      framesAround.set(element, frames);
      if (element.contentDocument) findRoots(element.contentDocument, [...frames, element]);
    }
  };

  const boxOf = (element, frames) => {
    const { x, y, width, height } = tree.rectOf(element);
    const [offsetX, offsetY] = options.offset ?? [scrollX - area.x, scrollY - area.y];
    let [left, top] = [x + offsetX, y + offsetY];
    for (const frame of frames) {
      const outer = frame.getBoundingClientRect();
      left += outer.x + frame.clientLeft;
      top += outer.y + frame.clientTop;
    }
    const [x0, y0] = [Math.floor(left), Math.floor(top)];
    return [x0, y0, Math.ceil(left + width) - x0, Math.ceil(top + height) - y0];
  };

  const collect = ({ root, frames }) => {
    for (const selector of options.mask) {
      for (const element of root.querySelectorAll(selector)) masked.set(element, frames);
    }
    for (const element of root.querySelectorAll(WIDGETS)) widgets.set(element, frames);
    for (const link of root.querySelectorAll("a[href], area[href]")) {
      if (typeof link.href === "string") links.add(link.href.replace(/#(?![/!]).*/, ""));
    }
  };

  findRoots(document, []);
  if (elements > options.most.elements) return "elements";
  const isTop = !options.placement;
  // After steps the window stays where it is. Scrolling would take the pointer off what it is over.
  const acting = isTop && options.hasSteps ? globalThis.rendlerActing : null; // from states/commands.js
  if (isTop && !options.hasSteps) scrollTo({ left: 0, top: 0, behavior: "instant" });
  for (const { root } of roots) parts.stabilize(root, options, broken);
  roots.forEach(collect);
  if (links.size > options.most.links) return "links";
  const { text, deferred } = parts.text(tree, masked);
  for (const { style } of deferred) {
    style.setProperty("content-visibility", "visible", "important");
    style.setProperty("contain", "content", "important");
  }
  if (isTop && options.unrolls && !options.hasSteps) parts.unroll(tree, parts.scrollers(tree));
  acting?.noteAppeared();

  const page = document.scrollingElement ?? document.documentElement;
  // The root's overflow, or else the body's, is the viewport's (CSS Overflow 3).
  const overflow = [document.documentElement, tree.bodyOf(document)]
    .map((element) => (element ? getComputedStyle(element).overflowX : "visible"))
    .find((value) => value !== "visible");
  const scrollsSideways = overflow !== "hidden" && overflow !== "clip";
  // A page that is read from the right overflows to the left. Its screenshot begins there, so all
  // boxes count from there. Another crawler's screenshot begins at the first screen.
  const goesLeft = isTop && scrollsSideways && page.scrollWidth > innerWidth;
  const scrolledX = scrollX;
  if (goesLeft) scrollTo({ left: -page.scrollWidth, behavior: "instant" });
  const reach = goesLeft ? Math.max(Math.round(-scrollX), 0) : 0;
  if (goesLeft) scrollTo({ left: scrolledX, behavior: "instant" });
  const before = options.unrolls ? Math.max(Math.min(reach, options.most.width - innerWidth), 0) : 0;
  const pageWidth = scrollsSideways ? Math.max(page.scrollWidth, innerWidth) : innerWidth;
  const width = reach && !options.unrolls ? innerWidth : pageWidth;
  const whole = { x: -before, y: 0, width, height: Math.max(page.scrollHeight, innerHeight) };
  const area = isTop ? parts.framing(tree, options, whole) : whole;
  const only = isTop && options.framing === "element" ? globalThis.rendlerActing?.element : null;
  globalThis.rendlerFraming = { kind: options.framing, area, scroll: [scrollX, scrollY] };
  const began = performance.now();
  const namesOf = parts.names(tree);
  const describe = parts.describe(tree, fixed, parts.paint, parts.glyphs(), namesOf, { masked, broken });
  const part = { ...area, only, isPart: area !== whole };
  const { vdom, foreign } = parts.vdom(tree, parts.runs, describe, options, part);
  const milliseconds = performance.now() - began;
  globalThis.rendlerFrames = foreign.map(({ frame }) => frame);
  const boxesOf = (found) =>
    [...found]
      .map(([element, frames]) => boxOf(element, frames))
      .filter(([, , width, height]) => width > 0 && height > 0);
  const reading = {
    is_page: /^(https?:|data:|blob:|about:(blank|srcdoc))/.test(document.documentURI),
    url: location.href.split("#")[0],
    title: tree.titleOf(document),
    left: 0 - area.x,
    top: area.y,
    width: area.width,
    height: area.height,
    window: isTop && (options.hasSteps || area !== whole) ? [scrollX, scrollY].map(Math.round) : null,
    appeared: acting?.roots.length ?? 0,
    acted_on: acting ? boxesOf([...acting.roots, ...acting.targets].slice(0, 200).map((x) => [x, []])) : [],
    text: only ? parts.text(tree, masked, only).text : text,
    crawler_text: options.crawlerText ? parts["crawler-text"](tree) : "",
    unplaced: roots.flatMap(({ root }) => parts.unplaced(root, options.failed)),
    unused: parts.unused(roots.map(({ root }) => root), options.failed),
    vdom,
    vdom_milliseconds: milliseconds,
    foreign: foreign.map(({ frame, placement, isShown }) => {
      const [x, y] = boxOf(frame, framesAround.get(frame));
      return { placement, offset: [x + frame.clientLeft, y + frame.clientTop], is_shown: isShown };
    }),
    links: [...links],
    masks: boxesOf(masked),
    widgets: boxesOf(widgets),
  };
  if (isTop && options.picture && (whole.height > innerHeight || whole.width > innerWidth)) {
    const { stops, needsScrolling, detach } = parts.pinned(tree, fixed, parts.restyle, whole);
    Object.assign(reading, { stops, needs_scrolling: needsScrolling || before > 0 });
    globalThis.rendlerDetach = detach;
  }
  return JSON.stringify(reading, (_, value) => value?.toWellFormed?.() ?? value);
}
