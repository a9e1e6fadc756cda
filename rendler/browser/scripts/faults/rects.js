// Rectangles, as their four edges.
(() => {
  const OPPOSITE = { left: "right", top: "bottom", right: "left", bottom: "top" };
  const { max, min } = Math;
  const of = (left, top, right, bottom) => ({ left, top, right, bottom });
  const width = (rect) => rect.right - rect.left;
  const height = (rect) => rect.bottom - rect.top;
  const area = (rect) => max(width(rect), 0) * max(height(rect), 0);
  const common = (a, b) =>
    of(max(a.left, b.left), max(a.top, b.top), min(a.right, b.right), min(a.bottom, b.bottom));
  const around = (a, b) =>
    of(min(a.left, b.left), min(a.top, b.top), max(a.right, b.right), max(a.bottom, b.bottom));
  return {
    of,
    width,
    height,
    area,
    common,
    around,
    SIDES: ["left", "top", "right", "bottom"],
    meet: (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
    grown: (rect, x, y = x) => of(rect.left - x, rect.top - y, rect.right + x, rect.bottom + y),
    moved: (rect, x, y) => of(rect.left + x, rect.top + y, rect.right + x, rect.bottom + y),
    shareIn: (rect, other) => area(common(rect, other)) / max(area(rect), 1),
    isSideways: (side) => side === "left" || side === "right",
    // How far the rectangle reaches beyond that side of the frame.
    beyond: (rect, frame, side) => (side === "left" || side === "top" ? -1 : 1) * (rect[side] - frame[side]),
    // The rectangle, which lies beyond that side of the frame, drawn out until it reaches the frame.
    reaching: (rect, frame, side) => around(rect, { ...rect, [OPPOSITE[side]]: frame[side] }),
    // The strip of the rectangle that lies along one side, and is that thick.
    edge(rect, side, thick) {
      const inner = rect[side] + (side === "left" || side === "top" ? thick : -thick);
      return common(rect, { ...rect, [OPPOSITE[side]]: inner });
    },
  };
})()
