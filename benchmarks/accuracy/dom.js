// Finding elements, and changing them in ways that can be taken back.
() => {
  const undoing = [];
  const tag = (element) => element.tagName.toUpperCase();
  const alike = (parent, name) => [...parent.children].filter((each) => tag(each) === name);
  const ownTexts = (element) =>
    [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());

  const stepsTo = (element) => {
    if (element === document.body) return [];
    const parent = element.parentElement;
    return [...stepsTo(parent), [tag(element), alike(parent, tag(element)).indexOf(element) + 1]];
  };

  const set = (element, name, value) => {
    const old = element.getAttribute(name);
    undoing.push(() =>
      old === null ? element.removeAttribute(name) : element.setAttribute(name, old),
    );
    element.setAttribute(name, value);
  };

  const make = (name, style, text = "") => {
    const element = document.createElement(name);
    element.style.cssText = style;
    element.textContent = text;
    return element;
  };

  return {
    tag,
    ownTexts,
    stepsTo,
    set,
    follow: (steps) =>
      steps.reduce((parent, [name, nth]) => parent && alike(parent, name)[nth - 1], document.body),
    css: (element, pseudo) => getComputedStyle(element, pseudo),
    box: (element) => element.getBoundingClientRect(),
    make,
    // A custom element, so that it leaves every other element's :nth-of-type as it was.
    panel: () =>
      make(
        "live-panel",
        `display: block; position: relative; clear: both; box-sizing: border-box; width: 220px;
         height: 80px; padding: 10px; background: white; color: black; font: 14px/20px sans-serif`,
      ),
    style: (element, properties) => {
      set(element, "style", element.getAttribute("style") ?? "");
      for (const [name, value] of Object.entries(properties)) {
        element.style.setProperty(name, value, "important");
      }
    },
    // By position, since a class or an id would give the element away.
    styleBefore: (element, declarations) => {
      const path = stepsTo(element).map(([name, n]) => `${name.toLowerCase()}:nth-of-type(${n})`);
      const sheet = new CSSStyleSheet();
      const forced = declarations.replaceAll(";", " !important;");
      sheet.replaceSync(`body > ${path.join(" > ")}::before { ${forced} }`);
      undoing.push(() => document.adoptedStyleSheets.pop());
      document.adoptedStyleSheets.push(sheet);
    },
    remove: (element) => {
      const [parent, next] = [element.parentNode, element.nextSibling];
      undoing.push(() => parent.insertBefore(element, next));
      element.remove();
    },
    addAfter: (element, added) => {
      undoing.push(() => added.remove());
      element.after(added);
      return added;
    },
    write: (text, data) => {
      const old = text.data;
      undoing.push(() => (text.data = old));
      text.data = data;
    },
    wrapChildren: (element) => {
      const wrapper = document.createElement("div");
      undoing.push(() => wrapper.replaceWith(...wrapper.childNodes));
      wrapper.append(...element.childNodes);
      element.append(wrapper);
    },
    undo: () => {
      while (undoing.length) undoing.pop()();
    },
  };
}
