// What may show that the page still waits for something: whether it has a spinner or a skeleton,
// and its short texts that are one word or end in an ellipsis.
(tree) => {
  const NAMES = /spinner|skeleton|shimmer|loader|loading|animate-(spin|pulse)/i;
  const MAY_SAY_SO = /^(\S{1,20}|.{1,80}(\.\.\.|…))$/;
  const isEndless = (animation) => animation.effect?.getComputedTiming().endTime === Infinity;
  const spins = (element) => element.getAnimations({ subtree: true }).some(isEndless);
  const texts = new Set();
  let hasSpinner = false;
  const stack = [document.documentElement];
  while (stack.length && !hasSpinner) {
    const element = stack.pop();
    const { display, opacity, visibility } = getComputedStyle(element);
    if (display === "none" || opacity === "0") continue;
    const name = tree.nameOf(element);
    const has = (attribute) => tree.attribute(element, attribute);
    const isShown = visibility === "visible" && tree.rectOf(element).width > 0;
    hasSpinner =
      isShown &&
      (has("aria-busy") === "true" ||
        (name === "progress" && has("value") === null) ||
        (has("role") === "progressbar" && has("aria-valuenow") === null) ||
        (NAMES.test(`${has("class")} ${has("id")}`) && spins(element)));
    for (const child of tree.childrenOf(element, name)) {
      const type = tree.nodeType(child);
      if (type === Node.ELEMENT_NODE) stack.push(child);
      else if (type === Node.TEXT_NODE && isShown && name !== "a" && MAY_SAY_SO.test(child.data.trim())) {
        texts.add(child.data.trim().toWellFormed());
      }
    }
  }
  return JSON.stringify([hasSpinner, [...texts]]);
}
