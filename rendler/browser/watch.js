// Runs before the page's own scripts, and watches for signs that the page is still changing.
// It keeps its own copies of the built-ins that it needs, since pages replace them.
(() => {
  const LONGEST_TIMER = 2000; // ms; a later one is a carousel or a time-out, not page set-up
  const LONGEST_CHAIN = 3; // timers set by timers, past which it is a poll or an animation
  const LONGEST_FIDGET = 1500; // ms that one node may keep changing and still be waited for

  const { setTimeout, setInterval, clearTimeout, requestAnimationFrame, Promise } = window;
  const { apply } = Reflect;
  const now = performance.now.bind(performance);
  const timers = new Set();
  const firstChange = new WeakMap();
  let chain = 0;
  let changed = false;
  let frozen = false;
  let reactsToScroll = false;

  const watched = (schedule) =>
    function (callback, delay, ...rest) {
      if (typeof callback !== "function") return apply(schedule, window, arguments);
      const link = chain + 1;
      const run = function () {
        timers.delete(id);
        if (frozen) return;
        chain = link;
        try {
          return apply(callback, this, arguments);
        } finally {
          chain = 0;
        }
      };
      const id = apply(schedule, window, [run, delay, ...rest]);
      if (!(delay > LONGEST_TIMER) && link <= LONGEST_CHAIN) timers.add(id);
      return id;
    };
  window.setTimeout = watched(setTimeout);
  window.setInterval = watched(setInterval);
  window.clearTimeout = window.clearInterval = (id) => {
    timers.delete(id);
    clearTimeout(id);
  };

  window.requestAnimationFrame = (callback) =>
    requestAnimationFrame((time) => frozen || callback(time));

  const observer = new MutationObserver((records) => {
    const time = now();
    for (const { target } of records) {
      if (!firstChange.has(target)) firstChange.set(target, time);
      changed ||= time - firstChange.get(target) < LONGEST_FIDGET;
    }
  });
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  const observeDocument = () => observer.observe(document, everything);
  document.addEventListener("DOMContentLoaded", observeDocument);
  if (document.readyState !== "loading") observeDocument(); // On a Grid, this script comes late.

  const roots = [document];
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function () {
    const root = apply(attachShadow, this, arguments);
    roots[roots.length] = root;
    observer.observe(root, everything);
    return root;
  };

  const { observe } = IntersectionObserver.prototype;
  IntersectionObserver.prototype.observe = function () {
    reactsToScroll = true;
    return apply(observe, this, arguments);
  };

  // A browser may tell of a request late, or of its end before the page has heard of it. So for a
  // moment it is waited for here too, unless it is a poll.
  const asked = Object.create(null);
  const awaitRequest = (name) => {
    if ((asked[name] = (asked[name] ?? 0) + 1) > LONGEST_CHAIN) return () => {};
    const request = {};
    const forget = () => void (changed = timers.delete(request) || changed);
    timers.add(request);
    setTimeout(forget, LONGEST_TIMER / 2);
    return forget;
  };

  // Chromium reports no end for a request whose body nobody reads, so a copy of each is read.
  const { fetch, WritableStream } = window;
  window.fetch = async function (target) {
    const forget = awaitRequest(target?.url ?? target);
    try {
      const response = await apply(fetch, window, arguments);
      response.clone().body?.pipeTo(new WritableStream()).then(forget, forget) ?? forget();
      return response;
    } catch (error) {
      forget();
      throw error;
    }
  };
  const { open: openRequest } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (_, url) {
    this.addEventListener("loadend", awaitRequest(url), { once: true });
    return apply(openRequest, this, arguments);
  };

  // A worker that has been asked something is waited for as a timer is.
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function () {
    if (chain < LONGEST_CHAIN && !timers.has(this)) {
      const forget = () => timers.delete(this);
      timers.add(this);
      this.addEventListener("message", forget, { once: true });
      setTimeout(forget, LONGEST_TIMER / 2);
    }
    return apply(postMessage, this, arguments);
  };

  // A tab may have shown other pages before.
  Object.defineProperty(History.prototype, "length", { get: () => 1 });

  // These would block the page, or take the focus from it.
  window.print = () => {};
  window.open = () => null;

  // A question is declined. A loop that insists gets its way, and one that never ends is broken.
  const [INSISTENT, ENDLESS] = [1000, 100000];
  let questions = 0;
  for (const [name, no, yes] of [["alert"], ["confirm", false, true], ["prompt", null, "1"]]) {
    const ask = window[name];
    window[name] = function () {
      if (++questions > ENDLESS) throw new Error("Too many dialogs");
      const isToAPerson = questions < 10 && navigator.userActivation?.isActive;
      return isToAPerson ? apply(ask, window, arguments) : questions > INSISTENT ? yes : no;
    };
  }

  const nextFrame = () =>
    new Promise((resolve) => {
      requestAnimationFrame(() => setTimeout(resolve));
      setTimeout(resolve, 250);
    });

  const scrollable = () => (document.scrollingElement ?? document.documentElement).scrollHeight - innerHeight;

  // Shows each screen once to a page that loads things as they come into view.
  const scrollThrough = async () => {
    const SCREENS = 50;
    reactsToScroll = false;
    for (let screen = 1; screen <= SCREENS && (screen - 1) * innerHeight < scrollable(); screen++) {
      scrollTo({ top: screen * innerHeight, behavior: "instant" });
      await nextFrame();
    }
    scrollTo({ top: 0, behavior: "instant" });
  };

  const refreshesSoon = () => {
    const meta = document.querySelector('meta[http-equiv="refresh" i]');
    const parts = meta && /^\s*([\d.]+)\s*[;,]\s*\S/.exec(meta.content);
    return Boolean(parts) && parts[1] * 1000 <= LONGEST_TIMER;
  };

  // Shows each video's first frame, and says whether one is still on its way there.
  const rewind = () => {
    let isSeeking = false;
    for (const video of document.querySelectorAll("video")) {
      if (!video.paused || video.currentTime > 0) {
        video.pause();
        video.currentTime = 0;
      }
      isSeeking ||= video.seeking || (video.autoplay && video.networkState === 2 && video.readyState < 2);
    }
    return isSeeking;
  };

  const hurry = () => {
    for (let at = 0; at < roots.length; at++) {
      for (const lazy of roots[at].querySelectorAll('[loading="lazy" i]')) lazy.loading = "eager";
    }
  };

  // A frame from another origin cannot be asked, so only its requests are waited for.
  const isBusy = () => {
    hurry();
    let busy = changed || timers.size > 0;
    changed = false;
    for (let at = 0; window[at]; at++) {
      try {
        busy = window[at].__rendlerIsBusy() || busy;
      } catch {}
    }
    return busy;
  };
  Object.defineProperty(window, "__rendlerIsBusy", { value: isBusy });

  // Each look costs the browser some milliseconds, so one that comes early waits a little.
  const loading = () =>
    new Promise((resolve) => {
      addEventListener("load", () => setTimeout(resolve), { once: true });
      setTimeout(resolve, 250);
    });

  let scrolled = false;
  const look = async () => {
    if (document.readyState !== "complete") await loading();
    if (document.readyState === "loading") return "parsing";
    hurry();
    if (reactsToScroll && !scrolled && document.readyState === "complete" && scrollable() > 0) {
      scrolled = true;
      await scrollThrough();
    }
    await nextFrame();
    const busy = isBusy() || rewind() || refreshesSoon();
    if (document.readyState !== "complete" || document.fonts.status === "loading") return "loading";
    return busy ? "busy" : "quiet";
  };

  Object.defineProperty(window, "__rendlerLook", { value: look });

  // From then on nothing moves, so the picture shows what the VDOM says. To take a tall picture,
  // Chromium resizes the window for a moment: the page must neither hear of it nor ease back.
  const { CSSStyleSheet, matchMedia } = window;
  const hush = (event) => frozen && event.stopImmediatePropagation();
  addEventListener("resize", hush, true);
  window.matchMedia = function () {
    const query = apply(matchMedia, window, arguments);
    query.addEventListener("change", hush);
    return query;
  };
  for (const name of ["ResizeObserver", "IntersectionObserver"]) {
    window[name] = class extends window[name] {
      constructor(callback, ...rest) {
        const unlessFrozen = function () {
          if (!frozen) apply(callback, this, arguments);
        };
        super(unlessFrozen, ...rest);
      }
    };
  }
  const freeze = () => {
    frozen = true;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("@layer { *, ::before, ::after { transition: none !important } }");
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  };
  Object.defineProperty(window, "__rendlerFreeze", { value: freeze });
})();
