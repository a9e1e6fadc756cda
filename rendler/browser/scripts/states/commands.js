// The commands of capture/acting.py. It runs isolated from the page's scripts, and gives the object
// that read/framing.js and faults/scan.js ask what the steps have brought about.
(reading, parts, options) => {
  const { tree, restyle } = reading;
  const fixed = reading.fixed(tree);
  const listShown = parts.shown(tree, fixed);
  const aim = parts.aim(tree, fixed);
  const newLabels = () => parts.labels(tree, reading.names(tree));
  const targets = [];
  let before = new Map(); // A document that a step has led to is all new.

  const inAllRoots = (selector, root = document) => [
    ...root.querySelectorAll(selector),
    ...[...root.querySelectorAll("*")].flatMap((x) =>
      tree.shadowOf(x) ? inAllRoots(selector, tree.shadowOf(x)) : [],
    ),
  ];
  const hide = () => {
    for (const each of options.hide.flatMap((selector) => inAllRoots(selector))) {
      each.style?.setProperty?.("display", "none", "important");
    }
  };
  // What scrolling to a control fades in is not what that control discloses.
  const endAnimations = () => {
    for (const each of document.getAnimations()) {
      const isTimed = each.timeline === document.timeline && each.playState === "running";
      if (isTimed && each.playbackRate && each.effect.getComputedTiming().endTime < Infinity) each.finish();
    }
  };
  // Frameworks put a tab's words into the elements of the last one.
  const newIn = (shown) => [...shown.keys()].filter((each) => before.get(each) !== shown.get(each));
  const findControls = (shown) => {
    const isMasked = (element) => options.mask.some((selector) => element.closest(selector));
    const found = parts.controls(parts, tree, newLabels(), shown, newIn(shown), options);
    return { ...found, controls: found.controls.filter(({ element }) => !isMasked(element)) };
  };

  // One that has lost what marks it as a control is still operated, to see what it does now.
  const findControl = (wanted, shown) => {
    const { controls, readsAsHarm, leadsAway } = findControls(shown);
    const named = controls.filter(({ label }) => label === wanted.label)[wanted.nth];
    if (named?.action === wanted.action) return named.element;
    const labels = newLabels();
    const alike = newIn(shown).filter((each) => tree.nameOf(each) === wanted.tag);
    const sameLabel = alike.filter((each) => labels.labelOf(each, shown) === wanted.label);
    const isInPlace = (each) => labels.pathOf(each) === wanted.path;
    const element =
      (wanted.has_other_labels ? alike : sameLabel).find(isInPlace) ??
      named?.element ??
      sameLabel[wanted.nth];
    const isSafe = (each) => !readsAsHarm(each) && !leadsAway(each) && !(each.form && each.type === "submit");
    return element && (wanted.action === "hover" || isSafe(element)) ? element : null;
  };

  // On a Grid, timers and animation frames are the page's, whose clock stands still.
  const nextFrame = () => document.documentElement.animate(null, 1).finished.catch(() => {});
  const placeOf = (element) => JSON.stringify([scrollY, ...Object.values(tree.rectOf(element).toJSON())]);
  const roundPlace = (element) => placeOf(element).replace(/\.\d+/g, "");

  const act = {
    async point(element, { action, target, is_first_control: isFirstControl }) {
      const place = roundPlace(element);
      aim.reveal(element, isFirstControl);
      if (roundPlace(element) !== place) return { problem: "moving" }; // The page is yet to hear of it.
      await nextFrame();
      const { point, cover } = aim.pointIn(element);
      if (!point && cover) return { problem: "covered", cover: newLabels().markupName(cover) };
      if (!point) return { problem: "hidden" };
      const isDisabled = action === "click" && element.matches(":disabled, [aria-disabled=true]");
      const mayExpand = Boolean(target.tag) && tree.matches(element, "[aria-expanded=false]");
      return isDisabled ? { problem: "disabled" } : { point, may_expand: mayExpand };
    },
    field(element, { action, text }) {
      if (element.matches(":disabled")) return { problem: "disabled" };
      aim.reveal(element, false);
      const problem = parts.fields[action](element, text);
      return problem === "done" ? { is_done: true } : { problem };
    },
    scroll: (element) => (aim.scrollIntoView(element, "start"), {}),
    // Only panes are scrolled for it. The screenshot reaches any part of the page.
    capture(element) {
      const [left, top] = [scrollX, scrollY];
      aim.scrollIntoView(element, "nearest");
      scrollTo({ left, top, behavior: "instant" });
      acting.element = element;
      return {};
    },
  };
  const ACTS = { click: "point", hover: "point", focus: "field", fill: "field", select: "field" };

  const commands = {
    controls: () => (
      hide(),
      findControls(listShown()).controls.map((each) => ({ ...each, element: undefined }))
    ),
    // Finds a step's element, and does what needs no input device.
    async prepare(step) {
      hide();
      if (step.is_first_control) endAnimations();
      const shown = listShown();
      const matching = typeof step.target === "string" ? inAllRoots(step.target) : [];
      const holdsShown = (each) => tree.elementsIn(each).some((child) => shown.has(child));
      const isShown = (each) => shown.has(each) || (step.action !== "capture" && holdsShown(each));
      // A field may be hidden behind a drawing of it, and a skip link until it has the focus.
      const isThere = (each) =>
        step.action !== "wait-for" && step.action !== "capture" && each.checkVisibility();
      const element = step.target.tag
        ? findControl(step.target, shown)
        : (matching.find(isShown) ?? matching.find(isThere));
      if (!element) return { problem: matching.length ? "hidden" : "absent" };
      const labels = newLabels();
      const target = {
        tag: tree.nameOf(element),
        label: labels.namesIn(element, shown).length ? labels.labelOf(element, shown) : "",
      };
      const result = await act[ACTS[step.action] ?? step.action]?.(element, step);
      if (!result?.problem) {
        targets.push(element);
        if (step.target.tag) before = shown;
      }
      return { ...target, ...result };
    },
    begin: () => (hide(), void (before = listShown())),
    scrollTo: (top) => scrollTo({ top, behavior: "instant" }),
    isExpanded: async () => (await nextFrame(), tree.attribute(targets.at(-1), "aria-expanded") === "true"),
    isOverTarget: (point) => targets.some((each) => aim.holds(each, aim.elementAt(...point))),
    // Before the screenshot scrolls, which would take the pointer to other elements.
    release() {
      const PINNED = ["display", "visibility", "opacity", "transform", "max-height", "left", "top"];
      const pinned = acting.roots.map((each) => {
        const style = getComputedStyle(each);
        return [each, Object.fromEntries(PINNED.map((name) => [name, style.getPropertyValue(name)]))];
      });
      restyle(pinned);
      const sheet = new CSSStyleSheet();
      sheet.replaceSync("@layer { * { pointer-events: none !important } }");
      document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
      globalThis.rendlerDetach?.(); // from read/pinned.js
      globalThis.rendlerDetach = null;
    },
  };

  const acting = {
    targets,
    element: null,
    appeared: new Set(),
    roots: [], // the outermost of those
    noteAppeared() {
      const own = (each) => targets.length && aim.holds(targets.at(-1), each) && !each.textContent.trim();
      acting.appeared = new Set(newIn(listShown()).filter((each) => !own(each)));
      acting.roots = [...acting.appeared].filter((each) => !acting.appeared.has(tree.parentOf(each)));
    },
    ask: async (name, given) =>
      JSON.stringify((await commands[name](given)) ?? null, (_, value) => value?.toWellFormed?.() ?? value),
  };
  return acting;
}
