// The controls that --explore may operate, in document order. Only the elements in `among` count.
(parts, tree, labels, shown, among, options) => {
  const MOST = 2000;
  const SITE_WIDE = "header, nav, footer, aside, [role=banner], [role=navigation]";
  const OWN = "main, article, [role=main]";
  const HARM = new RegExp(options.harmful, "iu");
  const toggles = parts.toggles(tree, shown);
  const hovers = matchMedia("(hover: none)").matches ? new Map() : parts.hovers(tree, labels, shown);
  const isKnown = (element) => [element, tree.parentOf(element)].some((x) => toggles.has(x) || hovers.has(x));
  // In what has been disclosed, a plain button is often the one that confirms.
  const guesses =
    among.length < shown.size ? new Map() : parts.guesses(tree, labels, shown, isKnown, options);

  const leadsAway = (element) => {
    const href = element.closest("a[href]")?.getAttribute("href").trim();
    return Boolean(href) && !/^(#(?![/!].)|javascript:)/i.test(href);
  };
  // A question is the heading of an answer. An icon says what it does only by its classes.
  const readsAsHarm = (element) => {
    const markup = labels.wordsOf(element, shown)
      ? []
      : [element, ...element.querySelectorAll("i, svg, span")];
    const names = markup.map((each) => `${each.id} ${tree.attribute(each, "class")}`);
    return [...labels.namesIn(element, shown), ...names].some(
      (name) => !/[?？]$/.test(name) && HARM.test(name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ")),
    );
  };
  const actionOf = (element) => {
    if (guesses.has(element)) return leadsAway(element) ? null : "click";
    if (!toggles.has(element)) {
      const holdsToggle = tree.elementsIn(element).some((each) => toggles.has(each) && !leadsAway(each));
      return hovers.has(element) && !holdsToggle ? "hover" : null;
    }
    const toggle = tree.attribute(element, "data-bs-toggle") ?? tree.attribute(element, "data-toggle");
    if (toggle === "tooltip") return "hover";
    if (!leadsAway(element) || toggles.get(element).isFrameworks) return "click";
    const isMenu = element.matches("[aria-haspopup], [aria-expanded]");
    return isMenu && !hovers.has(tree.parentOf(element)) ? "hover" : null;
  };
  const keyOf = (element, nth) => {
    const content = labels.tidy((toggles.get(element) ?? hovers.get(element))?.content?.textContent);
    const isSiteWide = !element.closest(OWN) && (element.closest(SITE_WIDE) || document.querySelector(OWN));
    return content || (isSiteWide ? `${nth}` : `${nth} ${location.href.slice(location.origin.length)}`);
  };

  const controls = [];
  const counts = new Map();
  for (const element of among) {
    const action = [toggles, hovers, guesses].some((each) => each.has(element)) && actionOf(element);
    if (!action || (action === "click" && readsAsHarm(element))) continue;
    const label = labels.labelOf(element, shown);
    const nth = counts.set(label, (counts.get(label) ?? -1) + 1).get(label);
    const [tag, key] = [tree.nameOf(element), `${label} ${keyOf(element, nth)}`];
    const path = labels.pathOf(element);
    if (
      controls.push({ element, label, nth, tag, path, action, key, is_guess: guesses.has(element) }) >= MOST
    )
      break;
  }
  return { controls, readsAsHarm, leadsAway };
}
