// Finds a finding's element and the rules about it, and tells in one number how it is now.
(tree, { roots, elements }) => {
  const MOST_NEAR = 80;
  const MOST_INSIDE = 30;
  const PAINTS = new RegExp(
    "^(color$|background|border-.*(color|style|width|radius|image)|outline|box-shadow|font-|letter-|word-" +
      "|text-(?!size|rendering)|line-height|white-space|opacity|visibility|display|content$|filter" +
      "|backdrop|clip|mask|mix-blend|transform$|translate|rotate|scale|fill|stroke|stop-|list-style" +
      "|object-|overflow-[xy]|z-index|position$|appearance|accent-color|vertical-align" +
      "|-webkit-(text-(fill|stroke)|line-clamp))",
  );
  const numbers = new Map(elements.map((element, at) => [element, at]));
  const found = new Map();
  const painting = [...getComputedStyle(document.documentElement)].filter((name) => PAINTS.test(name));

  const orNull = (ask) => {
    try {
      return ask();
    } catch {
      return null; // It is no selector in this browser.
    }
  };
  // Of an element that only the reference has, or has under other classes, the nearest that is left.
  const findIn = (root, selector) => {
    for (const steps = selector.split(" > "); steps.length; steps.pop()) {
      const whole = steps.join(" > ");
      const element = orNull(
        () => root.querySelector(whole) ?? root.querySelector(whole.replace(/\.[\w-]+(?=(:[^ ]*)?$)/, "")),
      );
      if (element) return element;
    }
    return null;
  };
  const find = (selector) => {
    let [root, element] = [document, null];
    for (const part of selector?.split(" >>> ") ?? []) {
      const inner = root && findIn(root, part);
      [root, element] = [inner && (tree.shadowOf(inner) ?? inner.contentDocument), inner ?? element];
    }
    return element ?? tree.bodyOf(document);
  };
  // An undone edit may change its classes, so it is found once.
  const elementOf = (selector) => found.get(selector) ?? found.set(selector, find(selector)).get(selector);

  const childrenOf = (element) => [...tree.childrenOf(element, tree.nameOf(element))];
  const within = (element, most) => {
    const all = [element];
    for (const each of all) {
      if (all.length >= most) break;
      all.push(
        ...childrenOf(each)
          .filter((child) => tree.nodeType(child) === 1)
          .slice(0, most),
      );
    }
    return all.slice(0, most);
  };
  const around = (element) => {
    const all = [];
    for (let each = element; (each = tree.parentOf(each));) all.push(each);
    return all;
  };

  const near = (selector, box) => {
    const element = elementOf(selector);
    const [inside, outside] = [within(element, MOST_INSIDE), around(element)];
    const [x, y, width, height] = box ?? [0, 0, 0, 0];
    const meets = (each) => {
      const { left, top, right, bottom } = tree.rectOf(each);
      return (
        left + scrollX < x + width &&
        right + scrollX > x &&
        top + scrollY < y + height &&
        bottom + scrollY > y
      );
    };
    const before = [element, ...outside.slice(0, 2)].map((each) => each.previousElementSibling);
    const others = box ? [...elements.filter(meets), ...before] : [];
    const all = new Set([element, ...outside.slice(0, 2), ...inside, ...outside, ...others]);
    return [...all]
      .filter((each) => numbers.has(each))
      .slice(0, MOST_NEAR)
      .map((each) => numbers.get(each));
  };

  const ranks = (rules, among) =>
    rules.map(([selector, queries]) => {
      const holds = (root) =>
        queries.every((query) => (root.defaultView ?? window).matchMedia(query).matches);
      if (!roots.some(holds)) return -1;
      if (selector === null) return among?.length ?? 0;
      if (among) return orNull(() => among.findIndex((number) => elements[number].matches(selector))) ?? -1;
      return (orNull(() => roots.some((root) => root.querySelector(selector))) ?? true) ? 0 : -1;
    });

  const stylesOf = (element, names) =>
    [null, "::before", "::after"].flatMap((pseudo) => {
      const style = getComputedStyle(element, pseudo);
      return pseudo && style.content === "none" ? [] : names.map((name) => style.getPropertyValue(name));
    });
  const longhandsOf = (name) => {
    const { style } = document.createElement("div");
    style.setProperty(name, "inherit");
    return [...style];
  };
  const rectOf = (node) => {
    if (tree.nodeType(node) === 1) return tree.rectOf(node);
    const range = node.ownerDocument.createRange();
    range.selectNodeContents(node);
    return range.getBoundingClientRect();
  };
  const placeIn = (outer, node) => {
    const [{ x, y, width, height }, from] = [rectOf(node), tree.rectOf(outer)];
    return width || height ? [x - from.x, y - from.y, width, height].map(Math.round) : [];
  };
  const aspects = {
    size: (element) => placeIn(element, element),
    place: (element) => [
      placeIn(tree.parentOf(element) ?? element, element),
      childrenOf(element)
        .slice(0, MOST_INSIDE)
        .map((child) => placeIn(element, child)),
    ],
    surroundings: (element) =>
      [...around(element).slice(0, 2), ...within(element, MOST_INSIDE)].map(aspects.size),
    shown: (element) =>
      within(element, MOST_INSIDE).map(
        (each) =>
          each.checkVisibility?.({ opacityProperty: true, visibilityProperty: true }) &&
          tree.rectOf(each).height > 0,
      ),
    named: (element, names) => stylesOf(element, names.flatMap(longhandsOf)),
    look: (element) =>
      [...around(element).slice(0, 1), ...within(element, MOST_INSIDE)].map((each) =>
        stylesOf(each, painting),
      ),
  };
  const probe = (target, aspect, names) => {
    const text = String(
      aspects[aspect](typeof target === "number" ? elements[target] : elementOf(target), names),
    );
    let hash = 0;
    for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
    return hash;
  };
  return { near, ranks, probe };
}
