// Texts, controls and images that the flow has pushed out of the box that is drawn around them.
(function* ({ rects, layout, paint, intent, changes }) {
  const LEAST = 6; // px
  const RIM = 4; // px on each side of an edge, in which it must show
  const FAINT = 6; // of 255
  const { contents, reach, pathOf } = layout;

  const hasEdge = (box, side) => {
    const { style, parent } = box;
    const { colour, paints } = paint.fill(box);
    const hasColour =
      paints && (!colour[3] || paint.distance(paint.backdrop(box), paint.backdrop(parent)) > FAINT);
    // A single line is a rule or an underline, and no frame.
    const borders = rects.SIDES.filter(
      (each) => parseFloat(style.getPropertyValue(`border-${each}-width`)) > 0,
    );
    return (
      (hasColour && style.backgroundClip !== "text") ||
      (borders.length > 2 && borders.includes(side)) ||
      style.boxShadow !== "none"
    );
  };

  for (const content of contents) {
    const shown = rects.common(content.rect, reach(content.clip, true));
    if (!rects.area(shown) || content.room || content.box.isLabel) continue;
    const least = Math.max(
      LEAST,
      content.kind === "text" ? 0.4 * content.size : content.kind === "image" ? 16 : 8,
    );
    for (
      let frame = content.holder;
      frame?.parent?.parent && frame !== content.clip.box;
      frame = frame.parent
    ) {
      const side =
        frame.isBlock && rects.SIDES.find((each) => rects.beyond(shown, frame.rect, each) >= least);
      if (!side || Math.min(frame.rect.width, frame.rect.height) < 2 * LEAST || !hasEdge(frame, side))
        continue;
      const path = pathOf(content.box, frame);
      if (path.some((box) => intent.isPlaced(box) || intent.isPulled(box, side))) break;
      if (intent.isOrnament(content) || intent.isTurned(content.box)) break;
      const isSideways = rects.isSideways(side);
      // A picture often breaks its frame on purpose. What leaves the window is found as that.
      if (content.kind === "image" && (!isSideways || paint.fill(frame).hasImage)) break;
      if (isSideways && layout.overflow && rects.beyond(shown, layout.screen, side) > LEAST / 2) break;
      const along = rects.common(
        frame.rect,
        isSideways
          ? { ...shown, left: -Infinity, right: Infinity }
          : { ...shown, top: -Infinity, bottom: Infinity },
      );
      const part = rects.grown(rects.edge(along, side, 0), isSideways ? RIM : 0, isSideways ? 0 : RIM);
      if (!rects.area(part)) break;
      yield {
        suspicion: "spill",
        key: [frame, side],
        box: content.box,
        other: frame,
        detail: side,
        amount: rects.beyond(shown, frame.rect, side),
        mark: shown,
        area: rects.common(rects.around(shown, part), rects.grown(part, 200)),
        part,
        trials: () => [changes.hide(content)],
      };
      break;
    }
  }
})
