// Texts whose lines are set so close that they run into each other.
(function* ({ rects, layout, intent, changes }) {
  const PITCH = 0.6; // of the font's size; tight headlines have 0.8

  for (const content of layout.contents) {
    const { box, lines, size } = content;
    const isClose = (line, at) =>
      at && line.top - lines[at - 1].top < PITCH * size && rects.shareIn(line, lines[at - 1]) > 0.05;
    const line = lines.find(isClose);
    const area = line && rects.common(line, layout.reach(content.clip, true));
    if (
      !area ||
      !rects.area(area) ||
      parseFloat(box.style.lineHeight) >= PITCH * size ||
      box.style.lineHeight === "normal"
    )
      continue;
    if (intent.isOrnament(content) || intent.isTurned(box)) continue;
    const trials = () => [changes.hide(content)];
    yield { suspicion: "lines", key: [box], box, amount: size, mark: content.rect, area, trials };
  }
})
