// Notes what Rendler's scripts do to attributes and adopted stylesheets, so that it can be undone.
// The page's own scripts go on meanwhile, and what they do stays.
(roots) => {
  const { getAttribute, removeAttribute, setAttribute } = Element.prototype;
  const steps = [];
  const parse = (text) => Object.assign(new Image().style, { cssText: text ?? "" });

  const undoProperties = (style, before, after) => {
    for (const name of new Set([...before, ...after])) {
      const [old, ours, now] = [before, after, style].map(
        (each) => each.getPropertyValue(name) + each.getPropertyPriority(name),
      );
      if (now !== ours || old === ours) continue;
      style.setProperty(name, before.getPropertyValue(name), before.getPropertyPriority(name));
    }
  };

  const undoAttribute = (element, name, before, after) => {
    if (getAttribute.call(element, name) !== after) {
      if (name === "style") undoProperties(element.style, parse(before), parse(after));
      return;
    }
    // A content security policy may bar the attribute, but not this.
    if (name === "style") element.style.cssText = before ?? "";
    if (getAttribute.call(element, name) === before) return;
    if (before === null) removeAttribute.call(element, name);
    else setAttribute.call(element, name, before);
  };

  // `change` is synchronous, so all that happens during it is its own doing.
  const record = (change) => {
    const observer = new MutationObserver(() => {});
    for (const root of roots) observer.observe(root, { subtree: true, attributeOldValue: true });
    const adopted = roots.map((root) => [...root.adoptedStyleSheets]);
    try {
      return change();
    } finally {
      const first = new Map(); // for each element, the oldest value of each attribute
      for (const { target, attributeName, oldValue } of observer.takeRecords().reverse()) {
        first.set(target, { ...first.get(target), [attributeName]: oldValue });
      }
      observer.disconnect();
      for (const [element, values] of first) {
        for (const [name, before] of Object.entries(values)) {
          const after = getAttribute.call(element, name);
          steps.push(() => undoAttribute(element, name, before, after));
        }
      }
      roots.forEach((root, at) => {
        const added = root.adoptedStyleSheets.filter((sheet) => !adopted[at].includes(sheet));
        const others = () => root.adoptedStyleSheets.filter((sheet) => !added.includes(sheet));
        if (added.length) steps.push(() => (root.adoptedStyleSheets = others()));
      });
    }
  };

  const adopt = (root, text) => {
    const sheet = new (root.ownerDocument ?? root).defaultView.CSSStyleSheet();
    sheet.replaceSync(text);
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  };

  const undo = () => steps.splice(0).reverse().forEach((step) => step());
  return { adopt, record, undo };
}
