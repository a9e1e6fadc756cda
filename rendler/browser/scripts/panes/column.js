// Makes the document a column of its scrolling panes, each as large as what it holds, so that they
// can be read and compared like a page. It cannot be undone. Gives the `Pane`s of model/captures.py.
({ tree, fixed: fixedOf }, parts, { mask }) => {
  const MOST_ROWS = 200000;
  const GAP = 24; // px
  const PLAIN = `position: relative; inset: auto; float: none; margin: 0; transform: none; translate: none;
    scale: none; animation: none; filter: none; clip-path: none; box-shadow: none`;
  const UNBOUND = "min-width: 0; max-width: none; min-height: 0; max-height: none";
  const fixed = fixedOf(tree);
  const { restOf, scrollerOf } = parts.rest(tree);
  const panes = parts.find(tree, { restOf }, mask);
  if (!panes.length) return "[]";

  const force = (element, declarations) => {
    for (const each of `transition: none; ${declarations}`.split(";")) {
      element.style?.setProperty?.(...each.split(":").map((part) => part.trim()), "important");
    }
  };

  // Padding makes room, and leaves what the pane holds laid out as it was.
  const enlarged = (element) => {
    const [across, down] = restOf(element) ?? [0, 0];
    const style = getComputedStyle(element);
    const px = (name) => parseFloat(style[name]) || 0;
    const edges = (...sides) =>
      style.boxSizing === "content-box"
        ? 0
        : sides.reduce((sum, x) => sum + px(`padding${x}`) + px(`border${x}Width`), 0);
    const [width, height] = [px("width") - edges("Left", "Right"), px("height") - edges("Top", "Bottom")];
    const free = `${UNBOUND}; box-sizing: content-box; flex: none; scroll-snap-type: none; mask-image: none`;
    scrollerOf(element).scrollTo({ left: -across, top: -down, behavior: "instant" });
    if (scrollerOf(element) !== element || tree.nameOf(element) === "textarea") {
      return `${free}; width: ${width + across}px; height: ${height + down}px`;
    }
    const [goesLeft, goesUp] = [element.scrollLeft < 0, element.scrollTop < 0];
    const more = {
      Top: down * goesUp,
      Right: across * !goesLeft,
      Bottom: down * !goesUp,
      Left: across * goesLeft,
    };
    const padding = Object.entries(more).map(([side, room]) => `${px(`padding${side}`) + room}px`);
    return `${free}; width: ${width}px; height: ${height}px; padding: ${padding.join(" ")}`;
  };
  // What shows through it. On grey, both light and dark words can be seen.
  const groundOf = (element) => {
    for (const { style } of [{ style: getComputedStyle(element) }, ...fixed.stylesAround(element)]) {
      if (!/^rgba|\//.test(style.backgroundColor)) return style.backgroundColor;
      if (style.backgroundImage !== "none") return "grey";
    }
    return "canvas";
  };
  const inColumn = (element) => {
    const { display } = getComputedStyle(element);
    const block = /^(inline|table-cell)/.test(display)
      ? (display.match(/flex|grid/)?.[0] ?? "block")
      : display;
    return `${PLAIN}; ${enlarged(element)}; display: ${block}; margin-bottom: ${GAP}px; visibility: visible;
      background-color: ${groundOf(element)}`;
  };

  for (const { element, isInner } of panes.toReversed()) if (isInner) force(element, enlarged(element));
  let rows = 0;
  const fits = (element) => (rows += element.clientHeight + (restOf(element)?.[1] ?? 0)) < MOST_ROWS;
  const column = panes.filter(({ element, isInner }) => !isInner && fits(element));
  const styles = new Map(column.map(({ element }) => [element, inColumn(element)]));
  const holders = new Set();
  for (const { element } of column) for (let each = element; (each = tree.parentOf(each));) holders.add(each);
  const body = tree.bodyOf(document);
  const onTop = [...holders, ...styles.keys()].filter(fixed.isOnTop);
  for (const holder of holders) {
    for (const child of tree.elementsIn(holder)) {
      if (!holders.has(child) && !styles.has(child)) force(child, "display: none");
    }
    const hasBox = [body, document.documentElement, ...onTop].includes(holder);
    force(
      holder,
      `${PLAIN}; ${UNBOUND}; display: ${hasBox ? "flow-root" : "contents"}; visibility: hidden; width: auto;
      height: auto; padding: 0; border: 0; overflow: visible; background: none; contain: none`,
    );
  }
  for (const [element, declarations] of styles) force(element, declarations);
  // What is in the top layer is never in the flow.
  let top = tree.rectOf(body).height;
  for (const element of onTop) {
    force(element, `position: absolute; top: ${top}px`);
    top += tree.rectOf(element).height + GAP;
  }
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("::backdrop { display: none !important }");
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  scrollTo({ left: 0, top: 0, behavior: "instant" });

  const described = column.map(({ element, onPage }) => {
    const { x, y, width, height } = tree.rectOf(element);
    const name = element.textContent.replace(/\P{L}/gu, "").slice(0, 20).toWellFormed();
    return { name, on_page: onPage, box: [x, y, width, height].map(Math.round) };
  });
  return JSON.stringify(described);
}
