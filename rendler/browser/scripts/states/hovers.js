// The elements that disclose something while the pointer is over them, each with that content.
(tree, labels, shown) => {
  const HOVER = /:not\(:hover\)|(?<!\\):hover(?![\w-])/g;
  const REVEALING = [
    "display",
    "visibility",
    "opacity",
    "transform",
    "scale",
    "max-height",
    "height",
    "left",
  ];
  const LINKS = "a[href], button, [role=menuitem]";
  const found = new Map();

  const hasContent = (element) =>
    shown.has(element) &&
    (labels.wordsOf(element, shown) ||
      [...element.querySelectorAll("img, svg, i, a, button")].some((each) => shown.has(each)));
  const isClosed = (element) =>
    !shown.has(element) &&
    !element.matches(LINKS) &&
    /\p{L}{2}/u.test(element.textContent) &&
    !tree.elementsIn(element).some((each) => shown.has(each));
  const isMenu = (element) => element.querySelectorAll(LINKS).length > 1;
  const add = (content, isBySibling) => {
    let trigger = isBySibling ? content.previousElementSibling : tree.parentOf(content);
    // A wrapper around the content may have no size.
    if (!isBySibling && trigger && !hasContent(trigger) && tree.elementsIn(trigger).length === 1) {
      trigger = tree.parentOf(trigger);
    }
    if (!trigger || !shown.has(trigger) || trigger === tree.bodyOf(document)) return false;
    if (!found.has(trigger)) found.set(trigger, { content });
    return true;
  };

  const addRule = (root, selector) => {
    let hasSample = false; // Of a grid of cards with captions, one is enough.
    for (const content of root.querySelectorAll(selector.replace(HOVER, ":is(*)"))) {
      if (!isClosed(content) || (hasSample && !isMenu(content))) continue;
      hasSample = add(content, /:hover\)?\s*[+~]/.test(selector)) || hasSample;
    }
  };
  const readRules = (root, rules, outer) => {
    for (const rule of rules) {
      if (rule.media?.length && !matchMedia(rule.media.mediaText).matches) continue;
      const selector = rule.selectorText?.replaceAll("&", `:is(${outer})`) ?? outer;
      const reveals = () => REVEALING.some((name) => rule.style?.getPropertyValue(name));
      if (selector?.includes(":hover") && reveals()) {
        for (const each of selector.split(/,(?![^(]*\))/))
          if (each.match(HOVER)) attempt(addRule, root, each);
      }
      if (rule.styleSheet) attempt(readSheet, root, rule.styleSheet);
      else if (rule.cssRules?.length) readRules(root, rule.cssRules, selector);
    }
  };
  const readSheet = (root, sheet) => sheet.disabled || readRules(root, sheet.cssRules);
  const attempt = (work, ...given) => {
    try {
      work(...given);
    } catch {
      // A stylesheet of another origin cannot be read, and not every selector can be searched for.
    }
  };

  const roots = [document, ...[...shown.keys()].map(tree.shadowOf).filter(Boolean)];
  for (const root of roots) {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) attempt(readSheet, root, sheet);
  }
  // Menus that a script opens.
  for (const menu of document.querySelectorAll("li > :is(ul, div), nav * > :is(ul, div)")) {
    const floats = () => /absolute|fixed/.test(getComputedStyle(menu).position);
    if (shown.has(menu.parentElement) && isClosed(menu) && isMenu(menu) && floats()) add(menu, false);
  }
  return found;
}
