// Each of the contents, with the other contents and the painted boxes that lie in the same place.
// `part` is where they meet. Boxes that hold it are left out.
(rects, { boxes, contents, scrollable, reach, paneOf, holds }, paint) => {
  const BAND = 64; // px
  const MOST = 3000; // in one band
  const LEAST = 3; // px
  const bands = new Map();
  const meetings = new Map();
  let isWhole = true;

  const add = (thing, line) => {
    const rect = thing.isAtEnd ? line : rects.common(line, reach(thing.clip, true));
    if (rects.width(rect) < LEAST || rects.height(rect) < LEAST) return;
    const entry = { thing, rect };
    for (let band = Math.floor(rect.top / BAND); band * BAND < Math.min(rect.bottom, 1e6); band++) {
      (bands.get(band) ?? bands.set(band, []).get(band)).push(entry);
    }
  };
  for (const content of contents) for (const line of content.lines) add(content, line);
  for (const box of boxes) {
    if (!box.isBlock || box.kind || !box.parent?.parent || !paint.fill(box).paints) continue;
    // A bar at the foot of the window matters where it is once the page is scrolled to its end.
    const { bottom, width, height } = box.rect;
    const isFoot = Math.abs(bottom - innerHeight) < 2 && width > innerWidth / 2 && height < innerHeight / 4;
    const isAtEnd = isFoot && box.pinned === box && box.position === "fixed";
    const rect = isAtEnd ? rects.moved(box.rect, 0, scrollable) : box.rect;
    add({ box, clip: box.clip, rect, isAtEnd }, rect);
  }

  const note = (content, other, part) => {
    if (!content.kind) return;
    const met = meetings.get(content) ?? meetings.set(content, new Map()).get(content);
    if (!met.has(other) || rects.area(part) > rects.area(met.get(other))) met.set(other, part);
  };
  const isAround = (a, b) => a.kind !== "text" && holds(a.box, b.box);
  for (const entries of bands.values()) {
    isWhole &&= entries.length <= MOST;
    entries.sort((a, b) => a.rect.left - b.rect.left).splice(MOST);
    entries.forEach(({ thing: a, rect }, at) => {
      for (let next = at + 1; next < entries.length && entries[next].rect.left < rect.right - LEAST; next++) {
        const { thing: b, rect: other } = entries[next];
        if (a === b || !(a.kind || b.kind) || !rects.meet(rect, other) || isAround(a, b) || isAround(b, a))
          continue;
        let part = rects.common(rect, other);
        // What is in a pane meets what is outside it only in the pane's window.
        if (paneOf(a.clip) !== paneOf(b.clip))
          part = rects.common(part, rects.common(reach(a.clip), reach(b.clip)));
        if (rects.width(part) < LEAST || rects.height(part) < LEAST) continue;
        note(a, b, part);
        note(b, a, part);
      }
    });
  }
  return { meetings, isWhole };
}
