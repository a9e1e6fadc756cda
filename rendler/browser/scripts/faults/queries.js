// The widths that a page's own styles ask about.
(tree) => {
  const FEATURE = /\([^()]*(width|inline-size)[^()]*(\([^()]*\)[^()]*)?\)/g;
  const BOUND = /(min-|max-)?[\w-]*\s*([<>]=?|[:=])\s*([\d.]+)(px|r?em)|([\d.]+)(px|r?em)\s*([<>]=?)/g;
  const MIRRORED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" };
  // Each is the last width before the query begins or ends to hold. Its em is the browser's own.
  const widthsIn = (text) =>
    [...text.matchAll(FEATURE)].flatMap(([feature]) =>
      [...feature.matchAll(BOUND)].flatMap(([, prefix, after, size, unit, first, firstUnit, before]) => {
        const bound = (size ?? first) * ((unit ?? firstUnit) === "px" ? 1 : 16);
        const sign = { "min-": ">=", "max-": "<=" }[prefix] ?? after ?? MIRRORED[before];
        const [below, upTo] = [Math.ceil(bound) - 1, Math.floor(bound)];
        return sign === ">=" || sign === "<"
          ? [below]
          : sign === "<=" || sign === ">"
            ? [upTo]
            : [below, upTo];
      }),
    );
  const [media, containers] = [new Set(), new Set()];
  const unread = [];

  const addSheet = (sheet) => {
    for (const width of widthsIn(sheet.media.mediaText)) media.add(width);
    try {
      addRules(sheet.cssRules);
    } catch {
      unread.push(sheet.href); // It is from another origin.
    }
  };
  const addRules = (rules) => {
    for (const rule of rules) {
      if (rule.styleSheet) addSheet(rule.styleSheet);
      if (rule.conditionText)
        for (const width of widthsIn(rule.conditionText)) (rule.media ? media : containers).add(width);
      if (rule.cssRules?.length) addRules(rule.cssRules);
    }
  };
  const roots = [document];
  for (const root of roots) {
    [...root.styleSheets, ...root.adoptedStyleSheets].forEach(addSheet);
    for (const element of root.querySelectorAll("*"))
      if (tree.shadowOf(element)) roots.push(tree.shadowOf(element));
    for (const source of root.querySelectorAll("source[media]"))
      widthsIn(source.media).forEach((width) => media.add(width));
  }

  return {
    roots,
    unread,
    // Takes the texts of the `unread` stylesheets, and gives the widths of all media queries.
    widths(texts) {
      for (const text of texts) {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(text);
        addSheet(sheet);
      }
      return [...media];
    },
    // It changes whenever a container's width passes one that a query asks about.
    stateOf: (boxes) =>
      (containers.size ? boxes : [])
        .filter(({ isBlock, style }) => isBlock && style.containerType.includes("size"))
        .map(({ style, element }) => {
          const width = element.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
          return [...containers].reduce((sum, each) => sum + (width > each), 0);
        })
        .join(),
  };
}
