// Scrolls once through a page that loads or draws things as they come into view.
// The screenshot shows all screens at once. So the page is not notified that this scrolling has taken an
// element out of view again, or it might clear a chart or hide a section.
({ isLate }, clock, nextFrame) => {
  const SCREENS = 50;
  const MARKER = 100; // px: the most height of the element at an endless list's end
  const { apply } = Reflect;
  const seen = new WeakSet();
  let targets = null; // a linked list, as is `withheld`
  let rounds = 0;
  let isScrolling = false;
  let withheld = null;

  const topOf = (element) => element.getBoundingClientRect().top + scrollY;
  const Observer = IntersectionObserver;
  window.IntersectionObserver = class extends Observer {
    constructor(callback, ...rest) {
      const deliver = (entries) => entries.length && apply(callback, this, [entries, this]);
      const isDelivered = (entry) => {
        const { target, isIntersecting, boundingClientRect } = entry;
        if (isIntersecting) seen.add(target);
        if (isIntersecting || !isScrolling || !seen.has(target)) return true;
        if (boundingClientRect.height < MARKER) {
          withheld = { target, top: topOf(target), deliver: () => deliver([entry]), next: withheld };
        }
        return false;
      };
      super((entries) => deliver(entries.filter(isDelivered)), ...rest);
    }

    observe(target) {
      targets = { target, next: targets };
      return super.observe(target);
    }
  };

  // lazy-load.js scrolls too, from its isolated world.
  addEventListener("rendler-screen", () => ((isScrolling = true), clock.advanceOneFrame()));

  const scrollable = () => (document.scrollingElement ?? document.documentElement).scrollHeight - innerHeight;
  const hasMissedOne = () => {
    for (let each = targets; each; each = each.next) {
      const box = !seen.has(each.target) && each.target.getBoundingClientRect();
      const isBelow = box && box.top > innerHeight && box.top < SCREENS * innerHeight;
      if (isBelow && box.right >= 0 && box.left < innerWidth) return true;
    }
    return false;
  };
  // A second round is for what timers have added. There is no third: an endless list never has enough.
  const isWanted = () =>
    window === top &&
    (rounds ? rounds < 2 && clock.nextDue() === null && hasMissedOne() : isLate || targets) &&
    scrollable() > 0;
  return {
    isWanted,
    stop: () => void (rounds = Infinity),
    async scrollThrough() {
      rounds++;
      clock.extend();
      isScrolling = true;
      // An observer with a margin has blind bands between the screens, which the second round covers.
      const first = 1 / rounds;
      for (let screen = first; screen <= SCREENS && (screen - 1) * innerHeight < scrollable(); screen++) {
        scrollTo({ top: screen * innerHeight, behavior: "instant" });
        await nextFrame();
        await clock.advanceOneFrame();
      }
      scrollTo({ top: 0, behavior: "instant" });
      await nextFrame(); // Observers are called only after the frame.
    },
    // After a frame at the top. A list that has grown must be notified that its end is out of view, or it
    // would go on loading.
    rest() {
      isScrolling = false;
      for (let each = withheld; each; each = each.next) {
        if (each.isDelivered || topOf(each.target) - each.top < MARKER) continue;
        each.isDelivered = true;
        each.deliver();
      }
    },
  };
}
