// Some browsers would paint a scrollbar while the page is scrolled for its screenshot.
async () => {
  const { documentElement: root, body } = document;
  // The viewport's overflow is the root's, or else the body's.
  const owner = [root, body].find((each) => each && getComputedStyle(each).overflow !== "visible");
  (owner ?? root).style.setProperty("overflow", "hidden", "important");
  await root.animate(null, 300).finished; // It fades out, and the page's timers are frozen.
}
