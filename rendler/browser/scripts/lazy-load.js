// Triggers the lazy content that preload/in-view.js misses by scrolling the window: that of scroll
// containers, and images that wait for a scroll event. Says whether there was any.
async (scrollers) => {
  const SCREENS = 50;
  const WAITING = ["src", "srcset", "lazy-src", "original"].map((name) => `img[data-${name}]`).join();
  const isWaiting = (image) => image.naturalWidth <= 1 || image.currentSrc.startsWith("data:");
  const liesBelow = (image) => image.getBoundingClientRect().top > innerHeight;
  const images = [...document.querySelectorAll(WAITING)];
  if (!scrollers.length && !images.some((each) => isWaiting(each) && liesBelow(each))) return false;

  const nextFrame = () =>
    new Promise((resolve) => {
      requestAnimationFrame(() => setTimeout(resolve));
      // On a Grid, timers and animation frames are the page's, whose clock stands still.
      document.documentElement.animate(null, 250).finished.then(resolve, resolve);
    });

  const elements = scrollers.map(({ path }) => path.at(-1));
  const fixed = elements.filter((each) => getComputedStyle(each).position === "fixed");
  const styles = fixed.map((each) => each.style.cssText);
  for (const { style } of fixed) style.setProperty("position", "absolute", "important");
  const stops = new Set([...elements, document.scrollingElement ?? document.documentElement]);
  for (const element of stops) {
    const step = Math.min(element.clientHeight, innerHeight);
    const rest = () => element.scrollHeight - element.clientHeight;
    for (let screen = 1; screen <= SCREENS && (screen - 1) * step < rest(); screen++) {
      element.scrollTo({ top: screen * step, behavior: "instant" });
      await nextFrame();
      dispatchEvent(new Event("rendler-screen")); // for in-view.js
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
  for (const element of stops) element.scrollTo({ top: 0, behavior: "instant" });
  fixed.forEach(({ style }, at) => (style.cssText = styles[at]));
  await nextFrame();
  return true;
}
