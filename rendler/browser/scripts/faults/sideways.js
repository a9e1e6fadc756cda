// The elements that make the page scroll sideways.
(function* ({ tree, rects, layout, changes, restyle }) {
  const LEAST = 4; // px
  const STUB = 12; // px of its mark that lie in the window at least
  const { boxes, contents, overflow, screen, reach, pathOf } = layout;
  if (overflow < LEAST) return;
  const side = layout.isFromRight ? "left" : "right";
  const excess = (rect, clip) => rects.beyond(rects.common(rect, reach(clip)), screen, side);
  const sticksOut = ({ rect, clip, pinned }) =>
    rects.area(rects.common(rect, reach(clip))) > 0 &&
    pinned?.position !== "fixed" &&
    excess(rect, clip) >= LEAST;

  // A box may be wide only because of one thing in it.
  const causeIn = (box) => {
    for (const child of box.name === "table"
      ? []
      : (box.children ?? []).filter((each) => each.isBlock && sticksOut(each)).slice(-3)) {
      const undo = restyle([[child.element, { "max-width": "0", "min-width": "0", contain: "inline-size" }]]);
      const fits = rects.beyond(tree.rectOf(box.element), screen, side) < LEAST;
      undo();
      if (fits) return causeIn(child);
    }
    return box;
  };

  const culprits = new Map(); // the outermost boxes, each with the part of it that is furthest out
  const add = (box, part) => {
    const outermost = pathOf(box).findLast((each) => each.isBlock && each.parent && sticksOut(each)) ?? box;
    const known = culprits.get(outermost);
    if (!known || excess(part.rect, part.clip) > excess(known.rect, known.clip))
      culprits.set(outermost, part);
  };
  for (const each of contents) if (sticksOut({ ...each, pinned: each.box.pinned })) add(each.box, each);
  for (const box of boxes) {
    if (box.isBlock && box.parent && sticksOut(box) && !pathOf(box).some((each) => culprits.has(each)))
      add(box, box);
  }
  if (!culprits.size) {
    // Then it is generated content or a margin, of the innermost box that it widens.
    const widens = (box) =>
      box.inner.isPage && box.element.scrollWidth - box.element.clientWidth >= overflow - 1;
    const box = boxes.findLast(widens) ?? boxes[0];
    culprits.set(box, {
      rect: { ...box.rect, [side]: reach(box.clip)[side] },
      clip: box.clip,
    });
  }
  for (const [box, part] of culprits) {
    const shown = rects.common(part.rect, reach(part.clip));
    const area = rects.edge(shown, side, rects.beyond(shown, screen, side));
    // All words that are too long for their lines have one cause: nothing lets them break.
    const isWord =
      part.kind === "text" &&
      !(box.isBlock && sticksOut(box)) &&
      !pathOf(box).some(({ name }) => name === "pre");
    yield {
      suspicion: "sideways",
      key: isWord ? [] : [box.parent ?? box, box.name],
      detail: isWord ? "a long word" : "",
      box,
      named: () => causeIn(box),
      amount: Math.min(Math.max(excess(part.rect, part.clip), excess(box.rect, box.clip)), overflow),
      mark: rects.reaching(rects.around(box.rect, shown), rects.grown(screen, -STUB), side),
      area,
      trials: () => [changes.hide({ box })],
    };
  }
})
