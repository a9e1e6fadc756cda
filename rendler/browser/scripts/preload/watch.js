// Runs before the page's own scripts. It sets up `parts`, the other scripts of this folder, and
// gives settle.py its commands: to move the clock on, and to say whether the page still changes.
// It keeps its own copies of the built-ins that it needs, since pages replace them.
(parts, settings) => {
  if (window.__rendler) return; // WebKit runs this again after document.open().
  const LONGEST_CHANGE = 1500; // ms that one node may keep changing and still be waited for
  const LONGEST_REFRESH = 2000; // ms; a `<meta>` refresh within that is a redirect
  const UNSEEN_TIMERS = 10500; // ms
  const LOADS_CODE = "script[src], link, iframe";
  const { stringify } = JSON;
  const { abs, max, min } = Math;
  const native = { Promise, now: performance.now.bind(performance) };
  for (const name of ["setTimeout", "clearTimeout", "requestAnimationFrame", "cancelAnimationFrame"]) {
    native[name] = window[name].bind(window);
  }
  const nextFrame = () =>
    new native.Promise((resolve) => {
      native.requestAnimationFrame(() => native.setTimeout(resolve));
      native.setTimeout(resolve, 250);
    });

  const clock = parts.clock(settings, native, parts["next-task"](native), parts.webgl());
  parts.dates(settings, clock);
  if (settings.seed !== null) parts.random(settings);
  const pending = parts.pending(clock, native);
  const inView = parts["in-view"](settings, clock, nextFrame);
  const { freeze, mute } = parts.freeze(clock);
  parts.dialogs(settings);
  performance.setResourceTimingBufferSize(10000);
  // A tab may have shown other pages before.
  Object.defineProperty(History.prototype, "length", { get: () => 1 });

  const firstChange = new WeakMap();
  let changes = 0;
  let isUnsettled = false;
  let isLoadingCode = false;
  const observer = new MutationObserver((records) => {
    const time = native.now();
    changes++;
    for (const { target, addedNodes } of records) {
      if (!firstChange.has(target)) firstChange.set(target, time);
      isUnsettled ||= time - firstChange.get(target) < LONGEST_CHANGE;
      isLoadingCode ||= addedNodes[0]?.matches?.(LOADS_CODE);
    }
  });
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  const observeDocument = () => observer.observe(document, everything);
  addEventListener("DOMContentLoaded", observeDocument, true);
  addEventListener("scroll", () => changes++, true);
  const roots = [];
  parts["shadow-roots"]((root) => observer.observe((roots[roots.length] = root), everything));

  // Timers that were set before this script came can only be waited for.
  const readyAt = settings.isLate && document.scripts.length ? native.now() + UNSEEN_TIMERS : 0;

  let isLeaving = false;
  addEventListener("beforeunload", () => {
    isLeaving = true;
    pending.begin();
    native.setTimeout(() => (isLeaving = false), 1000); // It may be a download.
  });

  // Scripts wait for the end of transitions too, so those end on the virtual clock.
  const timed = new WeakSet();
  const fastForwardIn = (root) => {
    for (const lazy of root.querySelectorAll('[loading="lazy" i]')) lazy.loading = "eager";
    for (const animation of root.getAnimations()) {
      const isRunning = () => animation.playState === "running";
      if (timed.has(animation) || !isRunning() || animation.timeline !== document.timeline) continue;
      timed.add(animation);
      const length = animation.effect.getComputedTiming().endTime / abs(animation.playbackRate);
      const finish = () => timed.delete(animation) && isRunning() && animation.finish();
      if (length < Infinity) clock.after(length, finish);
    }
  };

  const fastForward = () => {
    fastForwardIn(document);
    for (let at = 0; at < roots.length; at++) fastForwardIn(roots[at]);
  };

  const refreshesSoon = () => {
    const meta = document.querySelector('meta[http-equiv="refresh" i]');
    const found = meta && /^\s*([\d.]+)\s*[;,]\s*\S/.exec(meta.content);
    return Boolean(found) && found[1] * 1000 <= LONGEST_REFRESH;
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

  let changesBefore = 0;
  let endedBefore = 0;
  let changesAtLastWidth = 0;
  // For this document alone. With `force`, the clock waits only for what begins from now on.
  const commands = {
    async advance({ force }) {
      if (!force && (document.readyState !== "complete" || pending.count)) return;
      const { begun } = pending;
      isLoadingCode = false;
      if (inView.isWanted()) await inView.scrollThrough();
      else if (clock.nextDue() !== null) await clock.advance(() => pending.begun > begun || isLoadingCode);
      else return;
      isUnsettled = false;
    },
    report() {
      observeDocument(); // This script may have come late, or document.open() dropped its listener.
      fastForward();
      inView.rest();
      const hasChanged = changes > changesBefore;
      const isWaiting = pending.count > 0 || pending.ended > endedBefore;
      const isBusy = isUnsettled || isWaiting || rewind();
      [changesBefore, endedBefore, isUnsettled] = [changes, pending.ended, false];
      clock.noteSlice(hasChanged);
      const next = inView.isWanted() ? clock.now() : clock.nextDue();
      const { unanswered } = pending;
      const rotators = clock.rotators();
      return { isBusy, hasChanged, next, time: clock.now(), last: clock.lastDue(), unanswered, rotators };
    },
    // After the window has got that width. Handlers often wait for a timer, and may then animate.
    async resized({ width }) {
      if (window !== top) return;
      for (let tries = 0; tries === 0 || (innerWidth !== width && tries < 100); tries++) await nextFrame();
      for (let least = 0, before = -1; changes !== before && least < 1000; least = 2 * least + 100) {
        before = changes;
        if (!(await clock.runNewTimers(least, changes !== changesAtLastWidth))) break;
        if (changes !== before) await nextFrame(); // for ResizeObservers
      }
      clock.forgetNewTimers();
      changesAtLastWidth = changes;
    },
    extend: clock.extend,
    holdScroll: inView.stop,
    flow: ({ flows }) => clock.flow(flows),
    freeze,
    mute,
  };
  const execute = async (command) => (await commands[command.name](command)) ?? null;
  const askFrames = parts.frames(native, execute);
  const everywhere = async (command) => (await execute(command), await askFrames(command), "");

  // Each poll costs the browser some milliseconds, so one that comes early waits a little.
  const loading = () =>
    new native.Promise((resolve) => {
      addEventListener("load", () => native.setTimeout(resolve), { once: true });
      native.setTimeout(resolve, 250);
    });

  const poll = async (options) => {
    if (document.readyState !== "complete" && !options.force) await loading();
    if (document.readyState === "loading") return "{}";
    fastForward();
    if (options.extends) await everywhere({ name: "extend", by: options.by });
    if (options.mayAdvance) await everywhere({ ...options, name: "advance" });
    await nextFrame();
    const all = commands.report();
    await askFrames({ name: "report" }, (frame) => {
      all.isBusy ||= frame.isBusy;
      all.hasChanged ||= frame.hasChanged;
      all.unanswered += frame.unanswered;
      all.time += frame.time;
      all.last = max(all.last, frame.last);
      if (frame.next !== null) all.next = min(all.next ?? Infinity, frame.next);
      all.rotators = { __proto__: null, ...all.rotators, ...frame.rotators };
    });
    all.isBusy ||= refreshesSoon();
    const isComplete = document.readyState === "complete" && native.now() >= readyAt;
    const isLoaded = isComplete && document.fonts.status !== "loading";
    const clocks = { time: clock.now(), progress: all.time };
    return stringify({ __proto__: null, ...all, ...clocks, isParsed: true, isLoaded, isLeaving });
  };

  Object.defineProperty(window, "__rendler", { value: { poll, everywhere } });
}
