// Texts, controls and images that a box or the page's edge cuts off.
(function* ({ rects, layout, intent, changes, isCropped }) {
  const LETTER = 0.45; // of the font's size: so much must be lost at a line's end
  const LINE = 0.3; // of the letters' height
  const [CONTROL, IMAGE, LOGO_SHARE] = [0.15, 0.2, 0.1]; // of their size
  const LOGO = 130; // px: the most height of a picture that is meant to be seen whole
  const OUT = 0.45; // the share of a fixed box that is in the window, or of the window that it fills
  const NEAR = 300; // px within which wholly hidden words still belong to their box
  const STUB = 12; // px of a mark that lie inside the edge, if all of its element is beyond
  const { contents, reach, pathOf, contentsIn } = layout;

  const leastOf = ({ kind, size }, line, side) => {
    const length = rects.isSideways(side) ? rects.width(line) : rects.height(line);
    if (kind === "text") return rects.isSideways(side) ? Math.max(LETTER * size, 4) : LINE * length;
    return kind === "control"
      ? Math.max(Math.min(CONTROL * length, 24), 6)
      : Math.max((rects.height(line) <= LOGO ? LOGO_SHARE : IMAGE) * length, 8);
  };
  // The innermost clip that takes something from it. Beyond a pane, only what is in its window counts.
  const cutOf = (content) => {
    let { lines } = content;
    for (let { clip } = content; clip && lines.length; clip = clip.outer) {
      for (const side of rects.SIDES) {
        if (rects.isSideways(side) ? clip.scrollsX : clip.scrollsY) continue;
        const lost = lines.filter(
          (line) => rects.beyond(line, clip.rect, side) >= leastOf(content, line, side),
        );
        if (lost.length) return { clip, side, lost };
      }
      lines = lines.map((line) => rects.common(line, clip.rect)).filter(rects.area);
    }
    return null;
  };
  const shownOf = ({ lines, clip }) =>
    lines.map((line) => rects.common(line, reach(clip, true))).filter(rects.area);

  for (const content of contents) {
    const { kind, box, rect } = content;
    const cut = rects.shareIn(rect, reach(content.clip)) < 0.99 && cutOf(content);
    if (!cut) continue;
    const { clip, side, lost } = cut;
    const [isSideways, shown] = [rects.isSideways(side), shownOf(content)];
    // The window cuts what is in a fixed box, unless that is a drawer or a sheet and mostly put away.
    const clipper =
      clip === layout.windowClip ? pathOf(box).findLast((each) => each.position === "fixed") : clip.box;
    const isOut = (a, b) => Math.max(rects.shareIn(a, b), rects.shareIn(b, a)) < OUT;
    if (clip === layout.windowClip && isOut(clipper.rect, clip.rect)) continue;
    const path = pathOf(box, clipper);
    const isPlaced = path.some((each) => intent.isPlaced(each) || intent.isPulled(each, side));
    // Pictures are cropped on purpose, but not by the edge of the window.
    const isWindow = isSideways && Math.abs(clip.rect[side] - layout.screen[side]) < 2;
    const isLogo =
      box.name === "img" &&
      rects.height(rect) <= LOGO &&
      path.every(({ position }) => position !== "absolute");
    const isInFlow = !isPlaced && !box.pinned && rects.width(rect) < 1.5 * innerWidth;
    if (kind === "image" && !(isWindow && (isLogo || isInFlow))) continue;
    const isFar =
      rects.beyond(rect, clip.rect, side) > NEAR + (isSideways ? rects.width(rect) : rects.height(rect));
    const isIndented = Math.abs(parseFloat(box.style.textIndent)) > 20;
    if (isIndented || (!shown.length && (isPlaced || isFar || kind === "image"))) continue;
    if (intent.isOrnament(content) || intent.isTurned(box) || isCropped(path, clipper, isSideways)) continue;
    // What shows of it proves the cut. If nothing does, the last words that show in its box must.
    const witness = shown.length
      ? content
      : contentsIn(clipper).findLast((each) => each.kind === "text" && shownOf(each).length);
    if (!witness) continue;
    const lines = witness === content ? shown : shownOf(witness);
    const last =
      (isSideways && lost.map((line) => rects.common(line, reach(content.clip, true))).find(rects.area)) ||
      lines.at(side === "top" ? 0 : -1);
    const area = rects.common(lines.reduce(rects.around), rects.grown(last, 0, 100));
    yield {
      suspicion: "cut",
      key: [clipper, side],
      box,
      other: clip.isPage ? null : clipper,
      detail: side,
      amount: Math.max(...lost.map((line) => rects.beyond(line, clip.rect, side))),
      mark: shown.length ? rect : rects.reaching(rect, rects.grown(clip.rect, -STUB), side),
      anchor: witness.box,
      area,
      part:
        kind === "text" && witness === content
          ? rects.edge(last, side, (isSideways ? 1.5 : 0.5) * content.size)
          : area,
      trials: () => [changes.hide(witness)],
    };
  }
})
