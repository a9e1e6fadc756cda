// For hidden.py. Slides are left out, since they are no menus, dialogs or tabs.
(() => {
  const SLIDES = "[class*=carousel], [class*=slider], [class*=swiper], [class*=slick], [class*=owl-]";
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const middleOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
  const isHit = (element, point) => element.contains(document.elementFromPoint(...point));
  const isVisible = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

  const onScreen = () => {
    const texts = new Set();
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const [text, parent, range] = [node.data.trim(), node.parentElement, new Range()];
      if (!/\p{L}{3}/u.test(text) || !isVisible(parent) || parent.closest(SLIDES)) continue;
      range.selectNode(node);
      const [line] = range.getClientRects();
      if (line?.width > 4 && isHit(parent, middleOf(line))) texts.add(text);
    }
    return [...texts];
  };
  const ofWholePage = async () => {
    const texts = [];
    for (let top = 0; top < Math.min(document.documentElement.scrollHeight, 20000); top += innerHeight / 2) {
      scrollTo({ top, behavior: "instant" });
      await pause(250);
      texts.push(...onScreen());
    }
    return texts;
  };

  const hasHand = (element) => element && getComputedStyle(element).cursor === "pointer";
  const leadsAway = (element) => /^(?!#|javascript:)./.test(element.closest("a")?.getAttribute("href") ?? "");
  const candidates = () => {
    const tries = new Map(); // Of elements that look alike, a few are enough.
    return [...document.querySelectorAll("body *")].filter((element) => {
      const isControl = element.matches("button, summary, [role=button], [role=tab]");
      if (!(isControl || (hasHand(element) && !hasHand(element.parentElement)))) return false;
      if (!isVisible(element) || element.closest(SLIDES)) return false;
      if (leadsAway(element) && !element.closest("nav, header")) return false;
      const kind = `${element.localName} ${element.className} ${element.parentElement.className}`;
      return tries.set(kind, (tries.get(kind) ?? 0) + 1).get(kind) <= 8;
    });
  };
  const reveal = async (number) => {
    const element = candidates()[number];
    element?.scrollIntoView({ block: "center", behavior: "instant" });
    await pause(100);
    const point = element && middleOf(element.getBoundingClientRect());
    return element && isHit(element, point) ? { point, mayClick: !leadsAway(element) } : null;
  };
  window.hiddenWords = { onScreen, ofWholePage, count: () => candidates().length, reveal };
})();
