// What shows that a page's scripts have stopped before their work was done, as a clause, or "".
(tree, { boxes, contents }) => {
  const RAW = /\{\{[^{}]{1,60}\}\}|\[object Object\]|^(undefined|NaN|Invalid Date)$/;
  const WAITS = /^(loading|please wait)\b.{0,30}(…|\.\.\.)$|^loading$/i;
  const SPINNER = /spinner|loader|loading|skeleton/i;
  const MOUNT = /^(root|app|main|content|__next|__nuxt)$/;

  const isCode = (box) => Element.prototype.closest.call(box.element, "pre, code, kbd, samp, a");
  for (const { kind, words, box, rect } of contents) {
    const found = kind === "text" && rect.right > 0 && (RAW.exec(words) ?? WAITS.exec(words));
    if (found && !isCode(box)) return `the page shows “${found[0]}”`;
  }
  const isEndless = (animation) => animation.effect.getComputedTiming().endTime === Infinity;
  for (const { element, name, rect, style, children } of boxes) {
    const [id, classes] = ["id", "class"].map((each) => tree.attribute(element, each) ?? "");
    if (!rect.width || style.visibility !== "visible") continue;
    if (SPINNER.test(`${id} ${classes}`) && element.getAnimations({ subtree: true }).some(isEndless)) {
      return "the page shows that it is still loading";
    }
    const isEmpty = () => !children && !element.textContent.trim();
    if ((name === "main" || MOUNT.test(id)) && isEmpty())
      return `its ${id ? `#${id}` : "main content"} is empty`;
  }
  return "";
}
