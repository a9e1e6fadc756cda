// The boxes of the scrollbars that take room: those of the window, of its frames and of its panes.
() => {
  const bars = [];
  const WIDEST = 40; // px; a greater difference has another reason
  // The inner box begins at `left`, which is past a scrollbar on that side.
  const add = ([x, y, width, height], left, innerWidth, innerHeight) => {
    const [across, down] = [width - innerWidth, height - innerHeight];
    if (across > 1 && across <= WIDEST) bars.push([left > x + 1 ? x : x + innerWidth, y, across, height]);
    if (down > 1 && down <= WIDEST) bars.push([x, y + innerHeight, width, down]);
  };
  const visit = (root, originX, originY) => {
    const view = root.defaultView;
    const page = root.scrollingElement ?? root.documentElement;
    if (view && page) {
      const box = [originX, originY, view.innerWidth, view.innerHeight];
      add(box, originX, page.clientWidth, page.clientHeight);
    }
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) visit(element.shadowRoot, originX, originY);
      if (element === page || !element.offsetWidth || !element.clientWidth) continue;
      const style = getComputedStyle(element);
      const rect = element.getBoundingClientRect();
      const [x, y] = [originX + rect.x, originY + rect.y];
      const lengths = (...names) => names.map((name) => parseFloat(style[name]));
      if (element.contentDocument) {
        const [left, top] = lengths("paddingLeft", "paddingTop");
        visit(element.contentDocument, x + element.clientLeft + left, y + element.clientTop + top);
      } else if (/auto|scroll/.test(style.overflow) && element.localName !== "select") {
        const [top, right, bottom, left] = lengths(
          ...["Top", "Right", "Bottom", "Left"].map((side) => `border${side}Width`),
        );
        const size = [element.offsetWidth - left - right, element.offsetHeight - top - bottom];
        add([x + left, y + top, ...size], x + element.clientLeft, element.clientWidth, element.clientHeight);
      }
    }
  };
  visit(document, scrollX, scrollY);
  return bars.map((box) => box.map(Math.round));
}
