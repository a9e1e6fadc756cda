// The files that these documents and shadow roots ask for, but would not use in this window:
// stylesheets that do not apply, and files that are only preloaded. In doubt, a file is used.
(roots, failed) => {
  if (!failed.length) return []; // They matter only beside a failure.
  const [idle, used] = [new Set(), new Set()];
  const note = (url, isUsed) => (isUsed ? used : idle).add(url.split("#")[0]);
  // A query that can never hold, such as "only x", is there for a script to take away.
  const CAN_HOLD = /\(|\b(print|speech|aural|braille|embossed|handheld|projection|tty|tv)\b/i;
  const applies = (media, view) => view.matchMedia(media).matches || !CAN_HOLD.test(media);
  // Such as onload="this.media = 'all'", which does not run for a file that has failed.
  const SWITCH = /onload|.media|async|defer|lazy|swap/;
  const faces = [];
  let hasUnseenImports = false;

  const readRules = (sheet, isUsed, view) => {
    if (!sheet || failed.includes(sheet.href)) return;
    try {
      for (const rule of sheet.cssRules) {
        if (rule.type === CSSRule.FONT_FACE_RULE) faces.push(rule.style);
        if (rule.type !== CSSRule.IMPORT_RULE) continue;
        const holds = isUsed && applies(rule.media.mediaText, view);
        note(new URL(rule.href, sheet.href ?? view.document.baseURI).href, holds);
        readRules(rule.styleSheet, holds, view);
      }
    } catch {
      hasUnseenImports = true; // It is of another origin.
    }
  };

  for (const root of roots) {
    const { defaultView: view, fonts } = root.ownerDocument ?? root;
    if (!view) continue;
    const all = (selector) => [...root.querySelectorAll(selector)];
    const withoutScripts = all("noscript").map((each) => each.textContent).join();
    const isSwitchedOn = (owner) =>
      owner.getAttributeNames().some((name) => SWITCH.test(name)) ||
      (owner.href && withoutScripts.includes(owner.getAttribute("href")));
    const owners = all("style, link[rel~=stylesheet i][href]");
    // A script chooses an alternate sheet by disabling the others that have a title.
    const hasChosen = owners.some(({ title, disabled }) => title && disabled);
    for (const owner of owners) {
      const isOff = owner.disabled || (owner.relList?.contains("alternate") && !hasChosen);
      const isUsed = (!isOff && applies(owner.media, view)) || isSwitchedOn(owner);
      if (owner.href) note(owner.href, isUsed);
      readRules(owner.sheet, isUsed, view);
    }
    for (const { src } of all("script[src]")) if (src) note(src, true);
    // WebKit forgets that a face has failed when the stylesheets change.
    const isOfUsedFamily = ({ href }) =>
      failed.includes(href) &&
      faces
        .filter((face) => face.getPropertyValue("src").includes(href.split("/").pop()))
        .map((face) => face.getPropertyValue("font-family").replaceAll('"', ""))
        .some((name) => all("*").some((each) => view.getComputedStyle(each).fontFamily.includes(name)));
    const preloads = all("link[rel~=preload i][href]").filter(({ as }) => /^(style|font|script)$/.test(as));
    for (const link of preloads) {
      const mayBeAskedFor = {
        style: hasUnseenImports,
        font: [...fonts].some(({ status }) => status === "error") || isOfUsedFamily(link),
        script: link.crossOrigin !== null, // as an import's preload has
      }[link.as];
      note(link.href, mayBeAskedFor || isSwitchedOn(link));
    }
  }
  return [...idle].filter((url) => !used.has(url));
}
