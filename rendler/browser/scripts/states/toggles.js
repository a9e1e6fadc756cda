// The controls that disclose something when they are clicked, each with that content if it is there.
(tree, shown) => {
  const FRAMEWORKS = `[popovertarget], [commandfor], [data-bs-toggle], [data-toggle], [data-coreui-toggle],
    [data-mdb-toggle], [data-open], [uk-toggle], [data-uk-toggle], [data-modal-toggle], [data-modal-target],
    [data-dropdown-toggle], [data-collapse-toggle], [data-drawer-show], [data-hs-overlay], [data-ui],
    [data-micromodal-trigger], [data-a11y-dialog-show], [onclick*="showModal" i], [data-action*="#toggle"]`;
  const POINTING = [
    ...["aria-controls", "popovertarget", "commandfor", "data-bs-target", "data-target", "data-open"],
    ...["data-modal-target", "data-dropdown-toggle", "data-collapse-toggle", "data-hs-overlay", "href"],
  ];
  const BUTTON = "button, a, summary, label, input[type=button], [role=button], [role=tab], [onclick]";
  const FIELD = "select, textarea, input:not([type=button], [role=combobox][readonly])";
  const IS_OPEN = `[role=tab][aria-selected=true], details[open] > summary, :disabled,
    [aria-disabled=true], [data-bs-dismiss], [data-dismiss], [popovertargetaction=hide]`;
  const DISCLOSES = `[aria-expanded], [aria-haspopup]:not([aria-haspopup=false]), [role=tab], summary`;
  const SCRIPTED = ["@click", "x-on:click", "onclick"];
  const NAMED_SO = /burger|toggle|dropdown|accordion|collaps|(menu|nav|modal)[-_]*(btn|button|open|trigger)/i;
  const { attribute, matches } = tree;
  const isOnShow = (element) =>
    shown.has(element) || tree.elementsIn(element).some((each) => shown.has(each));

  const pointedAt = (element) => {
    for (const value of POINTING.map((name) => attribute(element, name)).filter(Boolean)) {
      const id = value.split(" ")[0].replace(/^#/, "");
      const found = id && Node.prototype.getRootNode.call(element).getElementById(id);
      if (found) return found;
    }
    return null;
  };
  const contentOf = (element) => {
    if (matches(element, "details > summary")) return element.parentElement;
    const next = element.nextElementSibling;
    return pointedAt(element) ?? (next && !isOnShow(next) && next.textContent.trim() ? next : null);
  };
  // Pages often leave `aria-expanded` true on a closed menu, so what it points at has the last word.
  const isExpanded = (element) => {
    if (!matches(element, "[aria-expanded=true]")) return false;
    const content = pointedAt(element);
    return !content || isOnShow(content);
  };
  // A label is a toggle if its box is hidden, as in menus and tabs that are made of CSS alone.
  const isCheckboxHack = (element) => {
    const box = matches(element, "label[for]") && element.control;
    const isNamedSo = () => /nav|menu|drawer|modal|tab|toc/i.test(`${box.id} ${box.name} ${box.className}`);
    return box && /checkbox|radio/.test(box.type) && !box.checked && !shown.has(box) && isNamedSo();
  };

  // Without markup that says so.
  const seemsToDisclose = (element, content) => {
    if (matches(element, "label, [aria-pressed], [role=switch]")) return isCheckboxHack(element);
    const names = `${attribute(element, "class")} ${attribute(element, "id")}`.replace(/\S*:\S*/g, "");
    if (!matches(element, BUTTON)) {
      const isOuter = () => !element.querySelector(BUTTON) && !element.closest(BUTTON);
      return NAMED_SO.test(names) && getComputedStyle(element).cursor === "pointer" && isOuter();
    }
    const scripts = SCRIPTED.map((name) => attribute(element, name) ?? "").join(" ");
    const isFloating = content && (matches(content, "dialog") || content !== element.nextElementSibling);
    if (isFloating || /open|show|toggle|expand|tab/i.test(scripts)) return true;
    if (/theme|dark|(?<!transition-)colou?r|dropdown-item/i.test(names)) return false;
    const isBeforeContent = content && matches(element, "button, [role=button]");
    return isBeforeContent || NAMED_SO.test(names);
  };

  const found = new Map();
  for (const element of shown.keys()) {
    const mayBeOne = tree.hasAttributes(element) || matches(element, BUTTON);
    if (!mayBeOne || matches(element, `form, details, ${FIELD}, ${IS_OPEN}`) || isExpanded(element)) continue;
    if (element.form && /submit|reset/.test(element.type)) continue;
    const content = contentOf(element);
    const isMarked = matches(element, `${DISCLOSES}, ${FRAMEWORKS}`);
    const isShownAlready = content && isOnShow(content) && !matches(element, DISCLOSES);
    const isInAnother = () => found.has(tree.parentOf(element)) && !isMarked;
    const holdsLinks = () => [...element.querySelectorAll("a[href]")].some((each) => shown.has(each));
    if (
      !isShownAlready &&
      (isMarked || seemsToDisclose(element, content)) &&
      !isInAnother() &&
      (matches(element, "summary, [role=tab]") || !holdsLinks())
    ) {
      found.set(element, { content, isFrameworks: matches(element, FRAMEWORKS) });
    }
  }
  return found;
}
