// Scrolls to a place, and says where it has got to once that is painted.
async (left, top) => {
  const { documentElement: root, body } = document;
  const isFirst = !left && !top;
  if (isFirst) {
    // Some browsers would paint a scrollbar. The viewport's overflow is the root's, or the body's.
    const owner = [root, body].find((each) => each && getComputedStyle(each).overflow !== "visible");
    (owner ?? root).style.setProperty("overflow", "hidden", "important");
  }
  scrollTo({ left, top, behavior: "instant" });
  await root.animate(null, isFirst ? 300 : 35).finished; // The page's timers are frozen by now.
  return JSON.stringify([Math.round(scrollX), Math.round(scrollY)]);
}
