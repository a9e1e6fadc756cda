// Images that did not load, and those that are drawn out of proportion.
(function* ({ rects, layout, changes, broken }) {
  const [STRETCH, THUMBNAIL_STRETCH] = [1.4, 1.8];
  const THUMBNAIL = 100; // px
  const SMALLEST = 24; // px; a thinner picture is a line or a spacer

  for (const content of layout.contents) {
    const { box } = content;
    const area = box.name === "img" && rects.common(box.rect, layout.reach(box.clip, true));
    if (!area || !rects.area(area)) continue;
    const { element, style } = box;
    const source = element.currentSrc || element.src;
    const found = { key: [box], box, mark: area, area };
    if (broken.has(element)) {
      // An empty source resolves to the page. It is a lazy loader's, as is a missing one.
      if (!source || source === location.href) continue;
      yield {
        ...found,
        suspicion: "broken-image",
        amount: Math.sqrt(rects.area(area)),
        detail: source.slice(0, 2000),
        trials: () => [changes.hide(content)],
      };
      continue;
    }
    const inside = (size, ...sides) =>
      sides.reduce((rest, side) => rest - parseFloat(style[`padding${side}`]), size);
    const [width, height] = [
      inside(element.clientWidth, "Left", "Right"),
      inside(element.clientHeight, "Top", "Bottom"),
    ];
    const { naturalWidth, naturalHeight } = element;
    if (Math.min(width, height, naturalWidth, naturalHeight) < SMALLEST || style.objectFit !== "fill")
      continue;
    const ratio = width / height / (naturalWidth / naturalHeight);
    const least = Math.max(width, height) > THUMBNAIL ? STRETCH : THUMBNAIL_STRETCH;
    // An SVG keeps its proportions within its box.
    if (Math.max(ratio, 1 / ratio) < least || /\.svg\b|^data:image\/svg/.test(source)) continue;
    yield {
      ...found,
      suspicion: "stretched",
      detail: ratio > 1 ? "wide" : "tall",
      amount: 100 * Math.max(ratio, 1 / ratio),
      trials: () => [[[element, { "object-fit": "cover" }]]],
    };
  }
})
