// What seeding asks of a loaded page.
(parts) => {
  const dom = parts.dom();
  const faults = parts.faults(dom);
  const { css, tag, stepsTo } = dom;
  const root = document.documentElement;
  const boxOf = (element) => {
    const { x, y, width, height } = dom.box(element);
    return [x + scrollX, y + scrollY, width, height].map(Math.round);
  };
  const isInSight = (element) => {
    const own = dom.box(element);
    for (let above = element.parentElement; above !== document.body; above = above.parentElement) {
      if (css(above).overflow === "visible") continue;
      const { top, right, bottom, left } = dom.box(above);
      if (own.top >= bottom || own.bottom <= top || own.left >= right || own.right <= left) {
        return false;
      }
    }
    return true;
  };
  const visible = [...window.elementsAtLoad].filter((element) => {
    if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    const [x, y, width, height] = boxOf(element);
    const isOnPage = x >= 0 && y >= 0 && x < innerWidth && y < root.scrollHeight;
    return isOnPage && width >= 6 && height >= 6 && !element.ownerSVGElement && isInSight(element);
  });
  const spot = (element) => ({ steps: stepsTo(element), box: boxOf(element) });
  const isBlock = (element) => css(element).display === "block";
  const sheetLinks = faults["lost-stylesheet"]["not-found"].among;

  const rest = async () => {
    const loads = [...document.images].filter((image) => !image.complete);
    await Promise.race([
      Promise.allSettled(loads.map((image) => image.decode())),
      new Promise((done) => setTimeout(done, 300)),
    ]);
    for (const animation of document.getAnimations()) {
      if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
      else Object.assign(animation, { playbackRate: 0, currentTime: 0 });
    }
    document.activeElement?.style.setProperty("caret-color", "transparent");
    return { width: root.scrollWidth, height: root.scrollHeight, elements: visible.length };
  };
  const layoutOf = (elements) =>
    JSON.stringify(elements.map((e) => [dom.box(e), css(e).color, css(e).backgroundColor]));

  return {
    rest,
    variants: (kind) => Object.keys(faults[kind]),
    candidates: (kind, variant) => {
      const { among, fits, file } = faults[kind][variant];
      const describe = (element) => ({
        ...(among ? { steps: null, box: [0, 0, innerWidth, innerHeight] } : spot(element)),
        file: file ? decodeURIComponent(new URL(file(element)).pathname) : null,
      });
      // A fault of the whole page's frame would make any finding the right one.
      const parts = () => visible.filter((each) => each.isConnected && dom.box(each).height <= 700);
      return (among ?? parts)().filter(fits).map(describe);
    },
    locate: (steps) => (dom.follow(steps) ? boxOf(dom.follow(steps)) : null),
    apply: ({ kind, variant, size, pick, target, file }) => {
      const element = target
        ? dom.follow(target)
        : sheetLinks().find((link) => decodeURIComponent(new URL(link.href).pathname) === file);
      if (!element || !faults[kind][variant].fits(element)) return null;
      const added = faults[kind][variant].apply(element, size, pick);
      if (added) return { before: null, after: stepsTo(added) };
      return { before: target, after: element.isConnected ? target : null };
    },
    tryPanel: (steps, background) => {
      if (!dom.follow(steps)) return null;
      const panel = dom.addAfter(dom.follow(steps), dom.panel());
      panel.style.background = background;
      return boxOf(panel);
    },
    undo: dom.undo,
    texts: () =>
      visible.filter((e) => dom.ownTexts(e).some((text) => text.data.trim().length > 8)).map(spot),
    blocks: () =>
      visible
        .filter((e) => isBlock(e) && isBlock(e.parentElement) && dom.box(e).width >= 220)
        .filter((e) => /^(static|relative)$/.test(css(e).position) && css(e).float === "none")
        .map(spot),
    containers: () =>
      visible
        .filter((e) => isBlock(e) && /^(DIV|SECTION|MAIN|ARTICLE|FORM|DD|NAV|FOOTER)$/.test(tag(e)))
        .filter((e) => e.children.length && !e.querySelector("iframe, canvas, video, object"))
        .map(spot),
    wrapsWithoutHarm: (steps) => {
      const container = dom.follow(steps);
      const members = [container, ...container.querySelectorAll("*")];
      const before = layoutOf(members);
      dom.wrapChildren(container);
      const after = layoutOf(members);
      dom.undo();
      return before === after;
    },
    classes: () => [...new Set([...window.elementsAtLoad].flatMap((e) => [...e.classList]))],
    // The words of page.js are no classes of the page.
    inlineScripts: () =>
      [...document.scripts].map((e) => e.text).filter((text) => !text.includes("elementsAtLoad")),
    inlineSheets: () => [...document.querySelectorAll("style")].map((e) => e.textContent),
  };
}
