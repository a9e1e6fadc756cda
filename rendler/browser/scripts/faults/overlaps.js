// Texts and controls that lie on other content, or under it.
(function* ({ rects, layout, paint, intent, changes, meetings }) {
  const LETTER = 0.5; // of the font's size
  const LINE = 0.35; // of the letters' height
  const CONTROL = 8; // px
  const LOGO = 130; // px: the most height of a picture that is no backdrop
  const STACKED = 0.85; // the share that two boxes have in common if they take turns in one place
  const { pathOf, commonHolder, contentsIn } = layout;

  const isLargeEnough = ({ kind, size, lines }, part) =>
    kind === "text"
      ? rects.width(part) >= LETTER * size && rects.height(part) >= LINE * rects.height(lines[0])
      : Math.min(rects.width(part), rects.height(part)) >= CONTROL;
  // Scrolling brings out what is under any other pinned box. Nothing brings out what a header hides.
  const isHeader = ({ rect }) => rect.top < 2 && rect.height < innerHeight / 2 && rect.width > innerWidth / 2;
  const areAlike = (a, b) => Math.min(rects.shareIn(a, b), rects.shareIn(b, a)) > STACKED;
  const isField = ({ kind, box }) => kind === "control" && box.name !== "button";

  // A label, an icon or a button that is set into a field; a badge; a caption; stacked slides.
  const isMeant = (under, above, underPath, abovePath) => {
    const isPlaced = [...underPath, ...abovePath].some(
      (box) => intent.isPlaced(box) || rects.SIDES.some((side) => intent.isPulled(box, side)),
    );
    const isIn = (a, b) => rects.shareIn(a.rect, b.rect) > 0.7;
    const isNear = underPath.length <= 3;
    if (isField(under) && isNear && (isIn(above, under) || above.kind === "text")) return true;
    if (isField(above) && abovePath.length <= 3 && (isIn(under, above) || under.kind === "text") && isPlaced)
      return true;
    if (
      abovePath.some((box) => intent.isPlaced(box) && intent.isSmall(box.rect)) &&
      (under.kind !== "text" || under.words.length < 3)
    )
      return true;
    if (under.kind === "text" && under.words === above.words) return true;
    if (under.kind === "image") {
      const words = contentsIn(abovePath.at(-1) ?? above.box).map(({ rect }) => rect);
      const isCaption =
        words.every((rect) => rects.shareIn(rect, under.rect) > 0.9) ||
        (isNear && isIn(above, under) && abovePath.length <= 1);
      return (
        isCaption ||
        (isPlaced && rects.height(under.rect) > LOGO) ||
        (underPath.some(intent.isPlaced) && isIn(above, under))
      );
    }
    const isEmpty = !above.kind && !paint.fill(above.box).hasImage && !contentsIn(above.box).length;
    return (
      !isEmpty &&
      above.kind !== "text" &&
      abovePath.some(({ rect }) =>
        pathOf(under.box).some((box) => areAlike(rect, box.rect) && box.parent?.parent),
      )
    );
  };

  for (const [content, met] of meetings) {
    for (const [other, part] of met) {
      if (content.kind === "image" && (!other.kind || other.kind === "image")) continue;
      if (!other.kind && !paint.isOpaque(other.box)) continue;
      const legible = [content, other].filter(({ kind }) => kind === "text" || kind === "control");
      if (!legible.some((each) => isLargeEnough(each, part)) || !paint.isAbove(other, content)) continue;
      if (
        content.box.pinned !== other.box.pinned &&
        !(other.box.pinned && isHeader(other.box.pinned) && !content.box.pinned && content.kind !== "image")
      )
        continue;
      const holder = commonHolder(content.box, other.box);
      const [underPath, abovePath] = [content, other].map(({ box }) => pathOf(box, holder));
      if (
        intent.isFloating(abovePath) ||
        intent.isFloating(underPath) ||
        isMeant(content, other, underPath, abovePath)
      )
        continue;
      if ([content, other].some((each) => intent.isOrnament(each) || intent.isTurned(each.box))) continue;
      // What lies between the two hides the lower one, and is the one to name.
      const isBetween = ([each, where]) =>
        each !== other &&
        each.kind !== "text" &&
        (each.kind === "image" || paint.isOpaque(each.box)) &&
        rects.shareIn(part, where) > 0.9 &&
        paint.isAbove(each, content) &&
        paint.isAbove(other, each);
      if ([...met].some(isBetween)) continue;
      const [lower, upper] = [underPath, abovePath].map((path) => path.at(-1) ?? holder);
      yield {
        suspicion: "overlap",
        key: [lower, upper],
        box: content.box,
        other: other.box,
        detail: `${content.kind} ${other.kind ?? "box"}`,
        amount: Math.min(rects.width(part), rects.width(content.rect)),
        weight: rects.area(part),
        mark:
          other.kind && rects.area(other.rect) < 20 * rects.area(content.rect)
            ? rects.around(content.rect, other.rect)
            : content.rect,
        area: part,
        trials: () => [changes.hide(content), changes.hide(other)],
      };
    }
  }
})
