// Buttons that may disclose something, though their markup does not say so. Many dialogs and tabs are
// made like that. It gives a few of each kind, and none whose name says that it does something else.
(tree, labels, shown, isKnown, { acting }) => {
  const [MOST, MOST_ROWS, MOST_IN_A_ROW] = [12, 2, 8];
  const BUTTON = "button, [role=button], input[type=button]";
  const OTHER = `input:not([type=button]), select, textarea, label, summary, :disabled, [aria-disabled=true],
    [aria-pressed], [aria-selected=true], [aria-expanded], [aria-current], [role=switch], [role=checkbox],
    [role=radio], [role=slider], [role=option], .active, form *, dialog *, [role=dialog] *, [aria-modal] *`;
  const CLASSES = /close|dismiss|carousel|slide|swiper|slick|arrow|scroll|theme|dark|copy|play|pagina/i;
  const ACTS = new RegExp(acting, "iu");
  const { attribute, matches } = tree;
  const hasHand = (element) => element && getComputedStyle(element).cursor === "pointer";
  const classesOf = (element) => (attribute(element, "class") ?? "").replace(/\S*:\S*/g, "");

  const isButton = (element) => {
    if (matches(element, BUTTON)) return true;
    if (matches(element, "a[href]"))
      return /^(#?$|javascript:)/.test(attribute(element, "href")) && hasActiveOne(element);
    const isOutermost = () =>
      hasHand(element) && (matches(element, "li") || !hasHand(tree.parentOf(element)));
    return matches(element, "a, li, div, span") && isOutermost() && !element.querySelector("a, button");
  };
  // Tabs stand in one.
  const rowOf = (element) => {
    const parent = tree.parentOf(element);
    return matches(parent, "li") ? tree.parentOf(parent) : parent;
  };
  const hasActiveOne = (element) => rowOf(element).querySelector(":scope > .active, :scope > * > .active");

  const [found, names, kinds] = [new Map(), new Set(), new Map()];
  for (const element of shown.keys()) {
    if (isKnown(element) || !isButton(element) || matches(element, OTHER)) continue;
    const label = labels.labelOf(element, shown);
    const classes = `${classesOf(element)} ${classesOf(tree.parentOf(element))}`;
    if (names.has(label) || CLASSES.test(classes) || labels.namesIn(element, shown).some((x) => ACTS.test(x)))
      continue;
    const [kind, row] = [`${tree.nameOf(element)} ${classes}`, rowOf(element)];
    const rows = kinds.get(kind) ?? [];
    if (rows.includes(row) ? rows.length >= MOST_IN_A_ROW : new Set(rows).size >= MOST_ROWS) continue;
    kinds.set(kind, [...rows, row]);
    names.add(label);
    if (found.set(element, {}).size >= MOST) break;
  }
  return found;
}
