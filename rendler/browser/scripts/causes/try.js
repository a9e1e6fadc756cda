// Sets up the commands of causes/tab.py. It runs isolated from the page's scripts, after read/styles.js.
// `reading` and `parts` hold the scripts of read/ and of this folder.
({ tree, stabilize }, parts, options) => {
  const styles = globalThis.rendlerStyles;
  const { roots, elements } = styles;
  const broken = (globalThis.rendlerBroken ??= new Map());
  const [undo, probes] = [parts.undo(styles), parts.probes(tree, styles)];
  let restore;
  // A pane forgets how far it is scrolled when it is hidden for a moment, as in a tall screenshot.
  const panes = elements
    .filter((each) => each !== document.scrollingElement && (each.scrollTop || each.scrollLeft))
    .map((each) => [each, { top: each.scrollTop, left: each.scrollLeft, behavior: "instant" }]);

  // An edit may have begun an animation, or asked for a font.
  const isLoading = () => {
    for (const root of roots) stabilize(root, options, broken);
    for (const [pane, place] of panes) pane.scrollTo(place);
    void tree.rectOf(document.documentElement);
    return undo.isUnlocking() || roots.some((root) => root.fonts?.status === "loading");
  };
  // Reading a page and taking its screenshot force styles on it, which fit only its present layout.
  const save = () => {
    const texts = elements.map((element) => tree.attribute(element, "style") && element.style?.cssText);
    const attributes = elements.map((element) => tree.attribute(element, "style"));
    const sheets = roots.map((root) => [...root.adoptedStyleSheets]);
    const [left, top] = options.hasSteps ? [scrollX, scrollY] : [0, 0];
    restore = () => {
      elements.forEach((element, at) => {
        if (tree.attribute(element, "style") !== attributes[at]) element.style.cssText = texts[at] ?? "";
      });
      roots.forEach((root, at) => (root.adoptedStyleSheets = sheets[at]));
      globalThis.rendlerAttach = globalThis.rendlerDetach = null; // from read/pinned.js
      scrollTo({ left, top, behavior: "instant" });
    };
  };

  const commands = {
    unlock: (sheets) => (sheets.forEach(undo.unlock), isLoading()),
    rewrite: (sheets) => (sheets.forEach(undo.rewrite), isLoading()),
    undo: ([rules, operations]) => (undo.setRules(rules), undo.setMarkup(operations), isLoading()),
    isLoading,
    save,
    restore: () => (restore(), isLoading()),
    ranks: ([rules, numbers]) => probes.ranks(rules, numbers),
    near: ([selector, box]) => probes.near(selector, box),
    probe: (given) => probes.probe(...given),
  };
  isLoading();
  globalThis.rendlerTry = (name, given) => JSON.stringify(commands[name](given) ?? null);
}
