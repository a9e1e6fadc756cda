// Finds what stays with the window when a page scrolls. In the screenshot, fixed and sticky elements
// show once, as on the first screen, and a backdrop shows behind every screen that it is seen on.
// Gives `stops`, the tops of the sections that have such a backdrop; `needsScrolling`, if the page
// would be wrong when drawn at once; and `detach`, to call after the first screen. Then
// `rendlerAttach` brings the elements back.
(tree, fixed, restyle, page) => {
  const MARK = "data-rendler-fixed";
  const SHADOW = 100; // px that a shadow may reach
  const [hidden, sticky, stops, roots] = [new Map(), [], new Set(), [document]];
  let needsScrolling = false;

  const hasFixedBackground = (style) =>
    style.backgroundAttachment.includes("fixed") && style.backgroundImage !== "none";
  const addBackdrop = (element) => {
    const { top, bottom, left, right } = tree.rectOf(element);
    if (bottom > top && right > left && top + scrollY >= innerHeight) stops.add(Math.round(top + scrollY));
    needsScrolling = true;
  };
  const leavesWindow = ({ left, right, top, bottom }, reach) =>
    right > left &&
    bottom > top &&
    ((page.height > innerHeight && bottom + reach > innerHeight + 0.5) ||
      (page.width > innerWidth && right + reach > innerWidth + 0.5));

  // Says whether it is hidden after the first screen.
  const addFixed = (element, style, pseudo) => {
    if (style.position !== "fixed" || !fixed.isToWindow(element, pseudo)) return false;
    // A section that clips a fixed picture shows a part of it, as it does of a fixed background.
    const section = fixed.stylesAround(element, pseudo).find(
      ({ element: each, style: { clipPath, clip } }) =>
        (clipPath !== "none" || clip !== "auto") && tree.rectOf(each).height < page.height - 1,
    );
    const isLarge = parseFloat(style.width) > innerWidth / 2 && parseFloat(style.height) > innerHeight / 2;
    if (isLarge && (section || style.zIndex < 0)) {
      addBackdrop(section?.element ?? document.documentElement);
      return false;
    }
    hidden.set(element, `${hidden.get(element) ?? ""} ${pseudo ?? "self"}`);
    needsScrolling ||= Boolean(pseudo); // Its box cannot be measured.
    return true;
  };

  // `mayShow` is for what is in a fixed element, and not clipped by it.
  for (const stack = [{ element: document.documentElement, mayShow: false }]; stack.length; ) {
    const { element, mayShow } = stack.pop();
    const style = getComputedStyle(element);
    const { display, position } = style;
    if (display === "none") continue;
    const name = tree.nameOf(element);
    if (position === "sticky") sticky.push(element);
    if (display !== "inline") {
      if (hasFixedBackground(style)) addBackdrop(element);
      for (const pseudo of ["::before", "::after"]) {
        const part = getComputedStyle(element, pseudo);
        if (part.content === "none" || part.display === "none") continue;
        addFixed(element, part, pseudo);
        if (hasFixedBackground(part)) addBackdrop(element);
      }
    }
    const isFixed = ((position === "fixed" && addFixed(element, style)) || mayShow) && style.opacity !== "0";
    if (isFixed && !needsScrolling && style.visibility === "visible") {
      const hasShadow = style.boxShadow !== "none" || style.filter !== "none";
      needsScrolling = leavesWindow(tree.rectOf(element), hasShadow ? SHADOW : 0);
    }
    // Chromium draws a frame from another origin only while that is in the window.
    if (tree.isFrame(name) && !element.contentDocument && style.visibility === "visible") {
      const rect = tree.rectOf(element);
      needsScrolling ||= rect.width > 2 && rect.height > 2 && leavesWindow(rect, 0);
    }
    if (tree.shadowOf(element)) roots.push(tree.shadowOf(element));
    if (name === "svg") continue;
    const showsChildren = isFixed && style.overflow.includes("visible");
    for (const child of tree.childrenOf(element, name)) {
      if (tree.nodeType(child) === 1) stack.push({ element: child, mayShow: showsChildren });
    }
  }

  const detach = () => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`[${MARK}~="::before"]::before, [${MARK}~="::after"]::after, ::backdrop {
      opacity: 0 !important; transition: none !important }`);
    for (const root of roots) {
      root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
      // Scrolling would move on those that it drives.
      for (const animation of root.getAnimations()) {
        if (animation.timeline !== document.timeline) animation.pause();
      }
    }
    for (const [element, parts] of hidden) if (parts.includes("::")) element.setAttribute(MARK, parts);
    const stuck = sticky.map(tree.rectOf);
    // This also takes back the places that the loose ones are given below.
    globalThis.rendlerAttach = restyle([
      [document.documentElement, { "scroll-snap-type": "none", "overflow-anchor": "none" }],
      ...[...hidden].filter(([, parts]) => parts.includes("self")).map(([each]) => [each, { opacity: "0" }]),
      ...sticky.map((each) => [each, { position: "relative", inset: "auto", isolation: "isolate" }]),
    ]);
    const offsetOf = ({ x, y }, at) => ({ left: `${stuck[at].x - x}px`, top: `${stuck[at].y - y}px` });
    restyle(sticky.map(tree.rectOf).map((loose, at) => [sticky[at], offsetOf(loose, at)]));
  };
  return { stops: [...stops].sort((a, b) => a - b), needsScrolling, detach };
}
