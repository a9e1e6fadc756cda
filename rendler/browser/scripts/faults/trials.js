// Brings suspects into view, and tries their styles on the page, so that screenshots can be compared.
({ tree, rects, layout, paint, restyle, suspects }) => {
  const MARGIN = 40; // px
  let undoView = [];
  let undoTrial = () => {};
  let shown = [];

  const screen = () => rects.of(0, 0, innerWidth, innerHeight);
  // Where one of a suspect's rectangles is now.
  const placed = (suspect, rect) => {
    const anchor = suspect.anchor ?? suspect.box;
    const now = tree.rectOf(anchor.element);
    return rects.moved(rect, now.left - anchor.rect.left, now.top - anchor.rect.top);
  };
  const portsOf = ({ anchor, box }) => {
    const ports = [];
    for (let pane = layout.paneOf((anchor ?? box).inner); pane; pane = layout.paneOf(pane.outer)) {
      if (pane.box !== (anchor ?? box)) ports.push(pane.box.element);
    }
    return ports;
  };
  const scrollTowards = (scroller, port, rect) => {
    const [left, top] = [
      ["left", "right"],
      ["top", "bottom"],
    ].map(([start, end]) => {
      const room = port[end] - port[start] - (rect[end] - rect[start]);
      if (rect[start] >= port[start] && rect[end] <= port[end]) return 0;
      return rect[start] - port[start] - (room > 0 ? room / 2 : 0);
    });
    const { scrollLeft, scrollTop } = scroller;
    undoView.push(() => scroller.scrollTo({ left: scrollLeft, top: scrollTop, behavior: "instant" }));
    scroller.scrollBy({ left, top, behavior: "instant" });
  };

  const end = () => {
    undoTrial();
    for (const undo of undoView.reverse()) undo();
    undoView = [];
  };

  const scrollTo = (suspect, rect) => {
    end();
    for (const pane of portsOf(suspect)) scrollTowards(pane, tree.rectOf(pane), placed(suspect, rect));
    undoView.push(restyle([[document.documentElement, { "scroll-snap-type": "none" }]]));
    const target = placed(suspect, rect);
    const page = document.scrollingElement ?? document.documentElement;
    scrollTowards(page, screen(), rects.grown(target, 0, target.top > MARGIN ? MARGIN : 0));
  };
  const viewOf = (suspect) => portsOf(suspect).map(tree.rectOf).reduce(rects.common, screen());
  // A header that scrolling has brought over them, or a banner, is not what they are shown for.
  const clearWay = (entries) => {
    const isInTheWay = (box) =>
      entries.every(
        ({ suspect }) => ![suspect.box, suspect.other].some((each) => each && layout.holds(box, each)),
      ) &&
      entries.some(
        ({ suspect, area }) =>
          (!rects.area(box.rect) || rects.meet(area, tree.rectOf(box.element))) &&
          paint.isAbove({ box }, { box: suspect.box, kind: "text" }),
      );
    const over = layout.boxes.filter((box) => box.pinned === box && isInTheWay(box));
    undoView.push(restyle(over.map(({ element }) => [element, { opacity: "0" }])));
  };

  // Scrolls to the first, and gives all of them that are then in view and out of each other's way.
  const show = (indices) => {
    const first = suspects[indices[0]];
    scrollTo(first, first.part ?? first.area);
    const disturbs = (one, other) => one.changed.some((rect) => rects.meet(rect, other.area));
    shown = [];
    for (const index of indices) {
      const suspect = suspects[index];
      const view = viewOf(suspect);
      const [area, part] = [suspect.area, suspect.part ?? suspect.area].map((each) => placed(suspect, each));
      // Scrolling for another takes what stays in the window over a ground that it was not suspected on.
      const isCarried = suspect.box.pinned && scrollY > 0;
      if (suspect !== first && (isCarried || rects.shareIn(part, view) < 0.99)) continue;
      const trials = suspect.trials();
      const changed = trials.flat().map(([element]) => tree.rectOf(element));
      const entry = {
        index,
        suspect,
        trials,
        changed,
        area: rects.common(area, view),
        part: rects.common(part, view),
      };
      if (!shown.some((each) => disturbs(each, entry) || disturbs(entry, each))) shown.push(entry);
    }
    clearWay(shown);
    return shown;
  };

  // The same for a picture. What makes the page scroll sideways is seen best from the window's edge.
  const frame = (indices) => {
    const focusOf = ({ suspicion, area, mark }) =>
      suspicion === "sideways"
        ? { ...area, left: 1, right: 2 }
        : suspicion === "cut" && rects.height(mark) < innerHeight / 2
          ? { ...mark, left: area.left, right: area.right }
          : area;
    const first = suspects[indices[0]];
    scrollTo(first, focusOf(first));
    const entries = indices
      .map((index) => ({ index, suspect: suspects[index] }))
      .filter(
        ({ suspect }) =>
          suspect === first || rects.shareIn(placed(suspect, focusOf(suspect)), viewOf(suspect)) > 0.99,
      )
      .map((entry) => ({ ...entry, area: placed(entry.suspect, entry.suspect.mark) }));
    clearWay(entries);
    return entries;
  };

  const apply = (number) => {
    undoTrial();
    const undo = restyle(shown.flatMap(({ trials }) => trials[number] ?? []));
    undoTrial = () => (undo(), (undoTrial = () => {}));
  };
  return { show, frame, apply, end };
}
