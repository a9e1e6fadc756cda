// Values for which their field, menu or button has too little room.
(function* ({ rects, layout, changes }) {
  const SHOWN = 0.75; // of the letters' height
  const LOST = 1.5; // of the font's size, at the end of a button's words. A menu must lose half.

  for (const content of layout.contents) {
    const { box, room, ink, size } = content;
    if (!room) continue;
    // What is typed into a field can be scrolled.
    const isFixed =
      (box.name === "select" || /submit|button|reset/.test(box.element.type)) &&
      box.style.textOverflow === "clip";
    const isLow = rects.height(room) < SHOWN * ink.height;
    const least = box.name === "select" ? ink.width / 2 : LOST * size;
    if (!isLow && !(isFixed && ink.width - rects.width(room) > least)) continue;
    const area = rects.common(box.rect, layout.reach(box.clip, true));
    if (rects.shareIn(box.rect, area) < 0.99) continue;
    yield {
      suspicion: "field",
      key: [box],
      box,
      other: box,
      detail: isLow ? "bottom" : "right",
      amount: isLow ? ink.height - Math.max(rects.height(room), 0) : ink.width - rects.width(room),
      length: isLow ? SHOWN * ink.height : ink.width - LOST * size,
      mark: area,
      area,
      trials: () => [changes.hide(content)],
    };
  }
})
