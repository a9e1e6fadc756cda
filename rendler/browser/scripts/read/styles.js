// A page's stylesheets and its presentational attributes, as they are before any script of Rendler's
// has changed them. Shadow roots and frames of the same origin are included.
// `rendlerStyles` keeps the objects behind them, in the same order, for scripts/causes/.
(tree, mostElements) => {
  // No other attribute is kept, since values and data may be private.
  const PRESENTATIONAL = new RegExp(
    "^(id|class|style|hidden|open|disabled|media|dir|lang|width|height|size|cols|rows|colspan|rowspan" +
      "|v?align|(bg)?color|border|cell(padding|spacing)|nowrap|viewBox|transform|opacity" +
      "|(fill|stroke)(-.*)?|stop-color|font-.*|data-(.*-)?(theme|scheme|mode|variant|size|color|state))$",
  );
  const { getAttributeNames } = Element.prototype;
  const [roots, elements, described] = [[document], [], []];
  const sheets = new Map(); // Equal ones are one.
  const seen = new Set();

  const rulesOf = (sheet) => {
    try {
      return sheet.cssRules;
    } catch {
      return []; // It is from another origin.
    }
  };
  const addSheet = (sheet) => {
    if (seen.has(sheet)) return;
    seen.add(sheet);
    const rules = rulesOf(sheet);
    for (let at = 0; at < rules.length && !rules[at].cssRules; at++) {
      if (rules[at].styleSheet) addSheet(rules[at].styleSheet);
    }
    const url = /^https?:/.test(sheet.href) ? sheet.href : null;
    const written = url ? "" : (sheet.ownerNode?.textContent ?? "");
    // Libraries for CSS in JavaScript leave their element empty, and insert rules.
    const text =
      url || written.includes("{") ? written : Array.from(rules, (each) => each.cssText).join("\n");
    if (!url && !text) return;
    if (!sheets.has(url ?? text)) sheets.set(url ?? text, { url, text, objects: [] });
    sheets.get(url ?? text).objects.push(sheet);
  };
  const wordsOf = (element) => {
    const first = tree.firstChild(element);
    const words = first && tree.nodeType(first) === Node.TEXT_NODE ? first.data.trim() : "";
    let hash = 0;
    for (let at = Math.min(words.length, 16); at--;) hash = (hash * 31 + words.charCodeAt(at)) % 9973;
    return hash;
  };

  const isKept = new Map();
  for (const root of roots) {
    [...root.styleSheets, ...(root.adoptedStyleSheets ?? [])].forEach(addSheet);
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let element; (element = walker.nextNode());) {
      const name = tree.nameOf(element);
      const inner = tree.isFrame(name) ? element.contentDocument : tree.shadowOf(element);
      if (inner) roots.push(inner);
      const attributes = {};
      for (const key of getAttributeNames.call(element)) {
        if (!isKept.has(key)) isKept.set(key, PRESENTATIONAL.test(key));
        if (isKept.get(key)) attributes[key] = tree.attribute(element, key);
      }
      if (elements.push(element) > mostElements) return "";
      described.push([name, wordsOf(element), attributes]);
    }
  }
  globalThis.rendlerStyles = { roots, elements, sheets: [...sheets.values()].map(({ objects }) => objects) };
  const styles = {
    sheets: [...sheets.values()].map(({ url, text }) => ({ url, text })),
    elements: described,
  };
  return JSON.stringify(styles);
}
