// Characters and icons that no font has.
(function* ({ tree, rects, layout, changes, missingGlyph }) {
  const suspect = (box, rect, clip, detail) => {
    const area = rects.common(rect, layout.reach(clip, true));
    const trials = () => [changes.colourText(box, "transparent")];
    return rects.area(area)
      ? [{ suspicion: "glyph", key: [detail], box, detail, mark: area, area, trials }]
      : [];
  };
  for (const { kind, box, words, rect, clip } of layout.contents) {
    const code = kind === "text" && missingGlyph(words, box.style);
    if (code) yield* suspect(box, rect, clip, code);
  }
  // An empty element is often an icon, which lives in generated content.
  for (const box of layout.boxes) {
    if (box.kind || box.name === "br" || !box.rect.width || tree.firstChild(box.element)) continue;
    for (const pseudo of ["::before", "::after"]) {
      const style = getComputedStyle(box.element, pseudo);
      const code = style.content.startsWith('"') && missingGlyph(style.content, style);
      if (code) yield* suspect(box, box.rect, box.inner, code);
    }
  }
})
