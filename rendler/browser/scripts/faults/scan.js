// Finds the suspects: what the boxes of the page, as it is now, say may be a fault.
// Those with one `key` have one cause. Of each key the worst few are given, to be tried in turn.
(parts, tools, { mask, failed, isState }) => {
  const RULES = [
    "sideways",
    "cuts",
    "fields",
    "spills",
    "overlaps",
    "lines",
    "panels",
    "contrast",
    "images",
    "glyphs",
  ];
  const TRIES = 3;
  const { tree, fixed, rects, idOf } = tools;
  const layout = parts.layout(tools, mask);
  const paint = parts.paint(layout, fixed, failed);
  const { meetings, isWhole } = parts.meetings(rects, layout, paint);
  const page = {
    ...tools,
    layout,
    paint,
    meetings,
    intent: parts.intent(tree, rects, layout),
    changes: parts.changes(layout),
  };

  page.isCropped = parts.cropping(page);
  page.isLayered = parts.layering(page);

  // Boxes with the same classes, in boxes with the same classes, are parts of one template.
  const classesOf = (box) => box && tree.attribute(box.element, "class");
  const keyOf = (part) => {
    if (!part.element) return part;
    return classesOf(part) && !part.kind
      ? [part.name, classesOf(part), classesOf(part.parent)]
      : idOf(part.element);
  };
  const causes = new Map();
  for (const suspect of RULES.flatMap((name) => [...parts[name](page)])) {
    // The page has its own faults, and what a menu covers is meant to be covered.
    if (isState && !globalThis.rendlerActing?.appeared.has(suspect.box.element)) continue;
    const key = JSON.stringify([suspect.suspicion, ...suspect.key.map(keyOf)]);
    (causes.get(key) ?? causes.set(key, []).get(key)).push({ amount: 0, ...suspect, key });
  }
  const weightOf = ({ weight, amount }) => weight ?? amount;
  const suspects = [...causes.values()].flatMap((alike) => {
    const count = new Set(alike.map(({ box }) => box)).size;
    return alike
      .sort((a, b) => weightOf(b) - weightOf(a))
      .slice(0, TRIES)
      .map((each) => ({ ...each, count }));
  });
  return { ...page, suspects, isWhole };
}
