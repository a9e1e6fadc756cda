// Texts, controls and logos that lie under other content.
(function* ({ rects, layout, paint, changes, meetings, isLayered }) {
  const LETTER = 0.5; // of the font's size
  const LINE = 0.35; // of the letters' height
  const CONTROL = 8; // px

  const isHarmed = ({ kind, size, lines }, part) =>
    kind === "text"
      ? rects.width(part) >= LETTER * size && rects.height(part) >= LINE * rects.height(lines[0])
      : kind === "control" && Math.min(rects.width(part), rects.height(part)) >= CONTROL;
  const hides = ({ kind, box }) => kind === "image" || (kind !== "text" && paint.isOpaque(box));
  // Of a button that paints nothing, only what is in it shows.
  const shows = ({ kind, box }) =>
    kind
      ? box.name !== "button" || paint.fill(box).paints || box.style.borderWidth !== "0px"
      : paint.isOpaque(box);

  for (const [content, met] of meetings) {
    for (const [other, part] of met) {
      if (![content, other].every(shows) || ![content, other].some((each) => isHarmed(each, part))) continue;
      if (!paint.isAbove(other, content)) continue;
      const holder = layout.commonHolder(content.box, other.box);
      const [under, above] = [content, other].map((each) => ({
        ...each,
        path: layout.pathOf(each.box, holder),
      }));
      // What lies between the two hides the lower one, and is the one to name.
      const isBetween = ([each, where]) =>
        each !== other &&
        hides(each) &&
        rects.shareIn(part, where) > 0.9 &&
        paint.isAbove(each, content) &&
        paint.isAbove(other, each);
      if (isLayered(under, above) || [...met].some(isBetween)) continue;
      const [line, otherLine] = [content, other].map(({ lines }) =>
        lines?.find((each) => rects.meet(each, part)),
      );
      const isOfLikeSize = otherLine && rects.area(otherLine) < 20 * rects.area(line);
      yield {
        suspicion: "overlap",
        key: [under.path.at(-1) ?? holder, above.path.at(-1) ?? holder],
        box: content.box,
        other: other.box,
        detail: `${content.kind} ${other.kind ?? "box"}`,
        amount: rects.width(part),
        weight: rects.area(part),
        mark: isOfLikeSize ? rects.around(line, otherLine) : line,
        area: part,
        trials: () => [changes.hide(content), changes.hide(other)],
      };
    }
  }
})
