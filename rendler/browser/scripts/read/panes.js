// Makes the document a column of its scrolling panes, each as large as what it holds, so that they
// can be read and compared like a page. It cannot be undone. Gives each pane's name, its box on the
// page and its box in the column.
(tree, fixed, { mask }) => {
  const LEAST_REST = 4; // px; browsers round a box's content differently
  const LEAST_SIDE = 12;
  const [WIDEST, TALLEST, MOST_ROWS] = [7000, 50000, 200000];
  const GAP = 24;
  const { min, round } = Math;
  const body = tree.bodyOf(document);
  const acting = globalThis.rendlerActing; // from states/commands.js
  const framing = globalThis.rendlerFraming; // from read.js
  const force = (element, styles) => {
    for (const [name, value] of Object.entries({ transition: "none", ...styles })) {
      element.style?.setProperty?.(name, value, "important");
    }
  };
  const { elementsIn } = tree;
  const scrollerOf = (element) => element.contentDocument?.scrollingElement ?? element;

  const restOf = (element) => {
    const scroller = scrollerOf(element);
    const [across, down] = [
      scroller.scrollWidth - scroller.clientWidth,
      scroller.scrollHeight - scroller.clientHeight,
    ];
    if (!(across > LEAST_REST || down > LEAST_REST)) return null;
    const { overflowX, overflowY } = getComputedStyle(element);
    const scrolls = (overflow) => scroller !== element || /auto|scroll/.test(overflow);
    const [x, y] = [scrolls(overflowX) && across > LEAST_REST, scrolls(overflowY) && down > LEAST_REST];
    return x || y ? [x * min(across, WIDEST), y * min(down, TALLEST)] : null;
  };
  const isWanted = (element, { left, top, right, bottom, width, height }) => {
    const { x, y, width: columns, height: rows } = framing.area;
    const [dx, dy] = [framing.scroll[0] - x, framing.scroll[1] - y];
    const isInPicture = right + dx > 0 && left + dx < columns && bottom + dy > 0 && top + dy < rows;
    if (!isInPicture || min(width, height) < LEAST_SIDE) return false;
    if (framing.kind === "element") return acting.element.contains(element);
    return (
      framing.kind !== "window" ||
      acting.appeared.has(element) ||
      acting.roots.some((x) => element.contains(x))
    );
  };

  scrollTo({ left: framing.scroll[0], top: framing.scroll[1], behavior: "instant" });
  globalThis.rendlerAttach?.(); // from pinned.js
  const panes = []; // outer ones first
  for (const stack = body ? [[body, false]] : []; stack.length;) {
    const [element, isInner] = stack.pop();
    const name = tree.nameOf(element);
    if (name === "svg" || name === "select" || mask.some((each) => tree.matches(element, each))) continue;
    const isPane =
      element !== body &&
      restOf(element) &&
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      (isInner || isWanted(element, tree.rectOf(element)));
    if (isPane) panes.push({ element, rect: tree.rectOf(element), isInner });
    for (const child of elementsIn(element).reverse()) stack.push([child, isInner || isPane]);
  }
  if (!panes.length) return "[]";

  // Padding makes room, and leaves what the pane holds laid out as it was.
  const enlarged = (element) => {
    const [across, down] = restOf(element) ?? [0, 0];
    const style = getComputedStyle(element);
    const px = (name) => parseFloat(style[name]) || 0;
    scrollerOf(element).scrollTo({ left: -WIDEST, top: -TALLEST, behavior: "instant" });
    const [goesLeft, goesUp] = [element.scrollLeft < 0, element.scrollTop < 0];
    const padding = [
      px("paddingTop") + down * goesUp,
      px("paddingRight") + across * !goesLeft,
      px("paddingBottom") + down * !goesUp,
      px("paddingLeft") + across * goesLeft,
    ];
    const isInner = style.boxSizing === "content-box";
    const edges = (...sides) =>
      isInner ? 0 : sides.reduce((sum, x) => sum + px(`padding${x}`) + px(`border${x}Width`), 0);
    const [width, height] = [px("width") - edges("Left", "Right"), px("height") - edges("Top", "Bottom")];
    const fillsItself = scrollerOf(element) !== element || tree.nameOf(element) === "textarea";
    return {
      ...{ "box-sizing": "content-box", flex: "none", "scroll-snap-type": "none", "mask-image": "none" },
      ...{ "min-width": "0", "max-width": "none", "min-height": "0", "max-height": "none" },
      width: `${width + across * fillsItself}px`,
      height: `${height + down * fillsItself}px`,
      ...(fillsItself ? {} : { padding: padding.map((each) => `${each}px`).join(" ") }),
    };
  };
  // What shows through it. On grey, both light and dark words can be seen.
  const groundOf = (element) => {
    for (const { style } of [{ style: getComputedStyle(element) }, ...fixed.stylesAround(element)]) {
      if (/^rgb\(|^(?!rgba)[^/]*$/.test(style.backgroundColor)) return style.backgroundColor;
      if (style.backgroundImage !== "none") return "grey";
    }
    return "canvas";
  };

  for (const { element, isInner } of panes.toReversed()) if (isInner) force(element, enlarged(element));
  let rows = 0;
  const column = panes
    .filter(
      ({ isInner, element }) =>
        !isInner && (rows += min(scrollerOf(element).scrollHeight, TALLEST)) < MOST_ROWS,
    )
    .map((pane) => ({ ...pane, styles: enlarged(pane.element), ground: groundOf(pane.element) }));
  const holders = new Set();
  for (const { element } of column) for (let each = element; (each = tree.parentOf(each));) holders.add(each);
  const kept = new Set([...holders, ...column.map(({ element }) => element)]);
  const PLAIN = {
    ...{
      position: "relative",
      inset: "auto",
      float: "none",
      transform: "none",
      translate: "none",
      scale: "none",
    },
    ...{ margin: "0", animation: "none", filter: "none", "clip-path": "none", "box-shadow": "none" },
  };
  const floating = [...kept].filter(fixed.isOnTop);
  for (const holder of holders) {
    for (const child of elementsIn(holder)) if (!kept.has(child)) force(child, { display: "none" });
    const hasBox = holder === body || holder === document.documentElement || floating.includes(holder);
    force(holder, {
      ...{
        ...PLAIN,
        display: hasBox ? "flow-root" : "contents",
        visibility: "hidden",
        direction: getComputedStyle(holder).direction,
      },
      ...{ width: "auto", height: "auto", "min-height": "0", "max-width": "none", "max-height": "none" },
      ...{ padding: "0", border: "0", overflow: "visible", background: "none", contain: "none" },
    });
  }
  for (const { element, styles, ground } of column) {
    const { display } = getComputedStyle(element);
    force(element, {
      ...{ ...PLAIN, ...styles, margin: `0 0 ${GAP}px`, visibility: "visible", "background-color": ground },
      display: /^(inline|table-cell)/.test(display) ? (display.match(/flex|grid/)?.[0] ?? "block") : display,
    });
  }
  // What is in the top layer is never in the flow.
  let top = tree.rectOf(body).height;
  for (const element of floating) {
    force(element, { position: "absolute", top: `${top}px` });
    top += tree.rectOf(element).height + GAP;
  }
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("::backdrop { display: none !important }");
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  scrollTo({ left: 0, top: 0, behavior: "instant" });

  const boxOf = ({ x, y, width, height }, dx = 0, dy = 0) => [x + dx, y + dy, width, height].map(round);
  const [dx, dy] = [framing.scroll[0] - framing.area.x, framing.scroll[1] - framing.area.y];
  return JSON.stringify(
    column.map(({ element, rect }) => ({
      name: element.textContent.replace(/\P{L}/gu, "").slice(0, 20).toWellFormed(),
      on_page: boxOf(rect, dx, dy),
      box: boxOf(tree.rectOf(element)),
    })),
  );
}
