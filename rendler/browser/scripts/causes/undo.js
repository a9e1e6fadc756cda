// Changes the page's rules and attributes. Rules go through the CSSOM, where they keep their place in the
// cascade and their base URL, and where no Content-Security-Policy refuses them.
({ sheets, elements }) => {
  const copies = new Map(); // by a sheet from another origin, the link that loads it anew
  const written = new Map(); // by a sheet's number: its objects, and which of its rules each has taken
  let takeBack = [];

  const isReadable = (sheet) => {
    try {
      return Boolean(sheet.cssRules);
    } catch {
      return false;
    }
  };
  const isKeptInPlace = (rule) => rule.type === CSSRule.IMPORT_RULE || rule.type === CSSRule.NAMESPACE_RULE;
  const insert = (sheet, text, index) => {
    try {
      return Boolean(text) && sheet.insertRule(text, index) === index;
    } catch {
      return false; // The browser drops it.
    }
  };
  const spare = () => {
    const sheet = new CSSStyleSheet();
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    return [sheet];
  };

  // The proxy lets any origin read a stylesheet, but the link must ask for that.
  const unlock = (number) => {
    for (const sheet of sheets[number] ?? []) {
      if (isReadable(sheet) || !sheet.ownerNode || copies.has(sheet)) continue;
      const link = Object.assign(sheet.ownerNode.cloneNode(), { crossOrigin: "anonymous" });
      const copy = { link, isLoading: true };
      for (const type of ["load", "error"]) link.addEventListener(type, () => (copy.isLoading = false));
      copies.set(sheet, copy);
      sheet.ownerNode.replaceWith(link);
    }
  };

  const rewrite = ([number, texts]) => {
    sheets[number] ??= spare();
    const objects = sheets[number].map((each) => copies.get(each)?.link.sheet ?? each).filter(isReadable);
    const states = objects.map((sheet) => {
      const rules = sheet.cssRules;
      while (rules.length && !isKeptInPlace(rules[rules.length - 1])) sheet.deleteRule(rules.length - 1);
      const first = rules.length;
      return { sheet, first, taken: texts.map((text) => insert(sheet, text, rules.length)) };
    });
    written.set(number, states);
  };

  // They come in the order of their numbers.
  const setRules = (changes) => {
    for (const [number, states] of written) {
      const own = changes.filter(([each]) => each === number);
      for (const { sheet, first, taken } of states) {
        let [index, passed] = [first, 0];
        for (const [, rule, text] of own) {
          for (; passed < rule; passed++) index += taken[passed];
          if (taken[rule]) sheet.deleteRule(index);
          taken[rule] = insert(sheet, text, index);
        }
      }
    }
  };

  // Each gives a function that takes it back.
  const setters = {
    class(element, name, value) {
      const had = element.classList.contains(name);
      element.classList.toggle(name, value !== null);
      return () => element.classList.toggle(name, had);
    },
    style({ style }, name, value) {
      const had = style.cssText;
      const [plain, isImportant] = (value ?? "").split(/ !(important)$/);
      style.setProperty(name, plain, isImportant ?? "");
      return () => (style.cssText = had);
    },
    attribute(element, name, value) {
      const set = (to) => (to === null ? element.removeAttribute(name) : element.setAttribute(name, to));
      const had = element.getAttribute(name);
      set(value);
      return () => set(had);
    },
  };
  const setMarkup = (operations) => {
    for (const each of takeBack.reverse()) each();
    takeBack = operations.map(([part, number, name, value]) => setters[part](elements[number], name, value));
  };

  const isUnlocking = () => [...copies.values()].some(({ isLoading }) => isLoading);
  return { unlock, isUnlocking, rewrite, setRules, setMarkup };
}
