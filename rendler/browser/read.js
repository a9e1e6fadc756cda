// Stills the page for its picture, and reads its size, visible text and links.
// It runs isolated from the page's scripts, and gives the same text in every browser.
({ mask, hide, failed }) => {
  const roots = [];
  const links = [];
  const offScreen = [];
  const masked = new Map(); // each element, with the frames that it lies in
  const widgets = new Map();
  const failedUrls = new Set(failed);
  // Their children are fallbacks or data, and are not painted.
  const OPAQUE = new Set([
    "audio", "canvas", "desc", "embed", "metadata", "noscript", "object", "script", "style",
    "title", "video",
  ]);
  const WIDGETS = `audio, video, meter, progress, iframe[src*=".pdf" i], embed[src*=".pdf" i],
    object[data*=".pdf" i], [type="application/pdf" i]:is(embed, object),
    input:is([type=color], [type=file], [type=range])`;

  const force = (element, property, value) =>
    element.style?.setProperty(property, value, "important");
  const styleOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element);

  const findRoots = (root, frames) => {
    roots.push({ root, frames });
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let element; (element = walker.nextNode()); ) {
      if (element.shadowRoot) findRoots(element.shadowRoot, frames);
      if (element.contentDocument) findRoots(element.contentDocument, [...frames, element]);
    }
  };

  const still = (root) => {
    for (const selector of hide) {
      for (const element of root.querySelectorAll(selector)) force(element, "display", "none");
    }
    // What failed to load is the same fault in every browser, but each has its own way to show it.
    for (const frame of root.querySelectorAll("iframe[src]")) {
      if (failedUrls.has(frame.src.split("#")[0])) force(frame, "visibility", "hidden");
    }
    for (const image of root.querySelectorAll("img")) {
      if (image.complete && !image.naturalWidth && (image.currentSrc || image.src)) mend(image);
    }
    for (const svg of root.querySelectorAll("svg")) {
      svg.pauseAnimations?.();
      svg.setCurrentTime?.(0);
    }
    if (root.activeElement) force(root.activeElement, "caret-color", "transparent");
    for (const animation of root.getAnimations()) {
      if (animation.timeline !== (root.ownerDocument ?? root).timeline) continue;
      if (animation.effect.getComputedTiming().endTime < Infinity && animation.playbackRate) {
        animation.finish();
      } else {
        animation.pause();
        animation.currentTime = 0;
      }
    }
  };

  // Puts a grey box in a broken image's place, of the size that its attributes ask for.
  const mend = (image) => {
    const [width, height] = ["width", "height"].map((name) => parseInt(image.getAttribute(name)));
    const side = image.getAttribute("alt") === "" ? 0 : 24;
    if (styleOf(image).display === "inline") force(image, "display", "inline-block");
    if (width && height && styleOf(image).aspectRatio.startsWith("auto")) {
      force(image, "aspect-ratio", `${width} / ${height}`);
    }
    force(image, "content", "linear-gradient(transparent, transparent)");
    force(image, "background", "repeating-linear-gradient(45deg, #ddd 0 8px, #eee 8px 16px)");
    force(image, "contain", "size");
    force(image, "contain-intrinsic-size", `${width || side}px ${height || side}px`);
    image.alt = "broken"; // Browsers give an image with an empty text no box.
  };

  const boxOf = (element, frames) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    let [left, top] = [x + scrollX, y + scrollY];
    for (const frame of frames) {
      const outer = frame.getBoundingClientRect();
      left += outer.x + frame.clientLeft;
      top += outer.y + frame.clientTop;
    }
    const [x0, y0] = [Math.floor(left), Math.floor(top)];
    return [x0, y0, Math.ceil(left + width) - x0, Math.ceil(top + height) - y0];
  };

  const survey = ({ root, frames }) => {
    for (const selector of mask) {
      for (const element of root.querySelectorAll(selector)) masked.set(element, frames);
    }
    for (const element of root.querySelectorAll(WIDGETS)) widgets.set(element, frames);
    for (const link of root.querySelectorAll("a[href], area[href]")) {
      if (typeof link.href === "string") links.push(link.href.replace(/#(?![/!]).*/, ""));
    }
  };

  const childrenOf = (element, name) => {
    if (name === "iframe" || name === "frame") {
      const inner = element.contentDocument?.documentElement;
      return inner ? [inner] : [];
    }
    if (name === "slot" && element.assignedNodes?.().length) return element.assignedNodes();
    if (name === "details" && !element.open) return element.querySelectorAll(":scope > summary");
    const children = [];
    const parent = element.shadowRoot ?? element;
    for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
    return children;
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

  // A stack, not recursion: pages nest deeper than scripts may.
  const readText = () => {
    const pieces = [];
    const stack = [document.documentElement];
    while (stack.length) {
      const item = stack.pop();
      if (typeof item === "string") {
        pieces.push(item);
        continue;
      }
      const name = item.localName;
      if (OPAQUE.has(name) || masked.has(item)) continue;
      const style = styleOf(item);
      const { display } = style;
      if (display === "none" || style.opacity === "0") continue;
      if (style.contentVisibility === "auto") offScreen.push(item);
      const visible = style.visibility === "visible";
      const inline = /^(inline|contents|ruby|math)/.test(display) && name !== "br";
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
        const { nodeType } = child;
        if (nodeType === Node.ELEMENT_NODE) stack.push(child);
        else if (nodeType === Node.TEXT_NODE && visible) stack.push(shownAs(child.data, style));
      }
    }
    return pieces.join("").replace(/[^\S\n]+/g, " ").replace(/ ?\n\s*/g, "\n").trim();
  };

  findRoots(document, []);
  scrollTo({ left: 0, top: 0, behavior: "instant" });
  for (const { root } of roots) still(root);
  roots.forEach(survey);
  const text = readText();
  // Browsers skip these until they are scrolled to.
  for (const element of offScreen) {
    force(element, "content-visibility", "visible");
    force(element, "contain", "content");
  }

  const page = document.scrollingElement ?? document.documentElement;
  // The root's overflow, or else the body's, is the viewport's (CSS Overflow 3).
  const overflow = [document.documentElement, document.body]
    .map((element) => (element ? styleOf(element).overflowX : "visible"))
    .find((value) => value !== "visible");
  const scrollsSideways = overflow !== "hidden" && overflow !== "clip";
  // A page that is read from the right overflows to the left, where Firefox takes no pictures.
  scrollTo({ left: -page.scrollWidth, behavior: "instant" });
  const left = Math.round(-scrollX);
  scrollTo({ left: 0, behavior: "instant" });
  const boxesOf = (elements) =>
    [...elements]
      .map(([element, frames]) => boxOf(element, frames))
      .filter(([, , width, height]) => width > 0 && height > 0);
  const reading = {
    title: document.title,
    left,
    width: scrollsSideways && !left ? Math.max(page.scrollWidth, innerWidth) : innerWidth,
    height: Math.max(page.scrollHeight, innerHeight),
    text,
    links: [...new Set(links)],
    masks: boxesOf(masked),
    widgets: boxesOf(widgets),
    vertical: styleOf(document.body ?? page).writingMode !== "horizontal-tb",
  };
  // Firefox takes pictures of the root element only, which in quirks mode can be the smaller.
  const { documentElement: top } = document;
  if (top.scrollHeight < reading.height || top.scrollWidth < reading.width) {
    const rest = Math.ceil(reading.height - top.getBoundingClientRect().height);
    top.appendChild(document.createElement("rendler-spacer")).style.cssText =
      `all: initial; display: block; width: ${reading.width}px; height: ${Math.max(rest, 1)}px`;
  }
  return JSON.stringify(reading, (_, value) => value?.toWellFormed?.() ?? value);
}
