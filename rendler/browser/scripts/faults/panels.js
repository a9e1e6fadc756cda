// Cards or panels of one sort that the flow has laid partly over each other.
(function* ({ rects, layout, paint, intent, changes }) {
  const LEAST = 8; // px
  const SMALLEST = 60; // px; stacks of avatars or tabs are smaller
  const NEIGHBOURS = 4;
  const { boxes, reach, contentsIn } = layout;

  const isPanel = (box) => {
    const { style } = box;
    const isDrawn =
      paint.fill(box).paints || style.boxShadow !== "none" || !style.borderWidth.split(" ").includes("0px");
    const isMeant = intent.isPlaced(box) || rects.SIDES.some((side) => intent.isPulled(box, side));
    return (
      isDrawn &&
      !isMeant &&
      !box.pinned &&
      style.visibility === "visible" &&
      contentsIn(box).some(({ kind }) => kind === "text")
    );
  };
  // A column that paints nothing may hold the panel, and be narrower or lower than that.
  const panelsIn = (box, depth) =>
    depth && box.children?.length === 1 && !paint.fill(box).paints && !intent.isPlaced(box)
      ? [box, ...panelsIn(box.children[0], depth - 1)]
      : [box];
  const isLarge = ({ isBlock, rect }) => isBlock && Math.min(rect.width, rect.height) >= SMALLEST;

  for (const { children } of boxes) {
    const columns = (children?.length > 1 ? children.filter(isLarge) : [])
      .map((box) => panelsIn(box, 2))
      .reverse();
    for (const [at, column] of columns.entries()) {
      for (const later of columns.slice(at + 1, at + 1 + NEIGHBOURS)) {
        for (const [a, b] of column.flatMap((one) => later.map((other) => [one, other]))) {
          const part = rects.common(rects.common(a.rect, b.rect), reach(a.clip, true));
          const amount = Math.min(rects.width(part), rects.height(part));
          // A float lies on the box that flows around it.
          if (amount < LEAST || Math.max(rects.shareIn(a.rect, b.rect), rects.shareIn(b.rect, a.rect)) > 0.7)
            continue;
          if (column[0].style.cssFloat !== later[0].style.cssFloat || !isPanel(a) || !isPanel(b)) continue;
          if ([column[0], later[0]].some((box) => rects.SIDES.some((side) => intent.isPulled(box, side))))
            continue;
          yield {
            suspicion: "panels",
            key: [column[0], later[0]],
            box: a,
            other: b,
            amount,
            mark: rects.around(a.rect, b.rect),
            area: rects.grown(part, 12),
            part,
            trials: () => [changes.hide({ box: a }), changes.hide({ box: b })],
          };
        }
      }
    }
  }
})
