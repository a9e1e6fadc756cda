// The page's timers and animation frames, on a virtual clock. It stands still until `advance` skips
// from one timer to the next, or until `flow` lets it run in real time.
// `heldTimers` names timers that stay at their start, and the clock stops short of `stopsAt`.
({ heldTimers, stopsAt, isInteractive, isLate }, native, nextTask, finishDrawing) => {
  const LONGEST_TIMER = 10000; // ms; a longer one is a time-out, and fires only in real time
  const PERIOD = 11900; // the longest timer and its animation, ending just before a carousel's turn
  const SLICE = 1000; // `advance` stops at each multiple of this, so that requests are checked
  const FRAME = 17;
  const SLOW = 2000; // the shortest delay of a carousel, and the one that a poll is slowed to
  const BUDGET = 1500; // ms of real time for one callback, after which it runs on a coarse grid
  const COARSE = 20 * FRAME;
  const MOST_AT_ONCE = 100; // timers without time passing; from then on each takes 4 ms
  const { ceil, max, min } = Math;
  const { apply } = Reflect;
  const { toString } = Function.prototype;
  const { slice } = String.prototype;
  const { eval: evaluate, reportError } = window;

  let base = isLate ? native.now() : 0;
  let flowsSince = null;
  let end = PERIOD;
  let firedAtOnce = 0;
  let isFrozen = false;
  const now = () => base + (flowsSince === null ? 0 : native.now() - flowsSince);

  // Statistics for each kind of timer: those with the same callback and delay.
  const kinds = Object.create(null);
  for (const name of heldTimers) kinds[name] = { name, spent: 0, isHeld: true };
  const kindOf = (callback, delay) => {
    const name = `${delay} ${apply(slice, apply(toString, callback, []), [0, 200])}`.toWellFormed();
    return (kinds[name] ??= { name, spent: 0 });
  };

  // A ring in the order in which they are due. Pages replace the methods of arrays.
  const queue = { due: Infinity };
  queue.next = queue.previous = queue;
  const timers = Object.create(null);
  let lastId = 100000; // above those of the browser's own timers
  let current = null;
  let firedInSlice = Object.create(null);

  const dueOf = ({ delay, isFrame, repeats, kind }) => {
    const grid = kind.spent > BUDGET ? COARSE : isFrame ? FRAME : 0;
    const least = kind.polls ? SLOW : repeats || firedAtOnce > MOST_AT_ONCE ? 4 : 0;
    const due = now() + max(delay, least);
    return grid ? ceil(max(due, now() + 1) / grid) * grid : due;
  };
  const unqueue = (timer) => {
    if (timer.nativeId) native.clearTimeout(timer.nativeId);
    if (timer.next) [timer.previous.next, timer.next.previous] = [timer.next, timer.previous];
    timer.next = timer.nativeId = null;
  };
  const enqueue = (timer) => {
    if (timer.isParked) {
      if (flowsSince !== null) timer.nativeId = native.setTimeout(() => fire(timer), timer.delay);
      return;
    }
    timer.due = dueOf(timer);
    let before = queue.previous;
    while (before !== queue && before.due > timer.due) before = before.previous;
    timer.previous = before;
    timer.next = before.next;
    before.next = timer.next.previous = timer;
    if (before === queue) wake();
  };
  const add = (callback, delay, more) => {
    const run = typeof callback === "function" ? callback : () => evaluate(`${callback}`);
    const kind = kindOf(run, more.isFrame ? "frame" : delay);
    const isParked = kind.isHeld || delay > LONGEST_TIMER;
    enqueue((timers[++lastId] = { id: lastId, run, delay, kind, isParked, ...more }));
    return lastId;
  };
  const remove = (id) => {
    if (!timers[id]) return false;
    unqueue(timers[id]);
    return delete timers[id];
  };

  const fire = (timer) => {
    if (isFrozen) return;
    remove(timer.id);
    if (timer.repeats) enqueue((timers[timer.id] = timer));
    try {
      apply(timer.run, window, timer.isFrame ? [now()] : timer.given);
    } catch (error) {
      reportError(error);
    }
  };

  const fireUntil = async (limit, mustWait) => {
    while (!isFrozen && queue.next.due <= limit) {
      const timer = queue.next;
      if (timer.due > now()) {
        if (mustWait()) break;
        base += timer.due - now();
        firedAtOnce = 0;
      }
      const began = native.now();
      firedAtOnce++;
      current = firedInSlice[timer.kind.name] = timer.kind;
      fire(timer);
      if (timer.isFrame) finishDrawing();
      const returned = native.now();
      await nextTask();
      current = null;
      // What follows the callback may be its framework's work, or the browser's own.
      timer.kind.spent += returned - began + (native.now() - returned) / 8;
    }
  };
  let running = null;
  const runUntil = async (limit, mustWait) => {
    while (running) await running;
    await (running = (async () => {
      await nextTask();
      await fireUntil(limit, mustWait);
    })());
    running = null;
    wake();
  };

  // Timers that are due fire by themselves.
  let alarm;
  const wake = () => {
    const wait = queue.next.due - now();
    if (running || isFrozen || wait === Infinity || (wait > 0 && flowsSince === null)) return;
    native.clearTimeout(alarm);
    alarm = native.setTimeout(() => running || runUntil(now(), () => true), ceil(wait));
  };

  const flow = (flows) => {
    base = ceil(now());
    flowsSince = flows || isInteractive ? native.now() : null;
    for (const id in timers) {
      if (!timers[id].isParked) continue;
      unqueue(timers[id]);
      enqueue(timers[id]);
    }
    wake();
  };
  if (isInteractive) flow(true);

  const delayOf = (value) => max(0, value | 0);
  window.setTimeout = (callback, delay, ...given) => add(callback, delayOf(delay), { given });
  window.setInterval = (callback, delay, ...given) =>
    add(callback, delayOf(delay), { given, repeats: true });
  window.requestAnimationFrame = (callback) => add(callback, 0, { isFrame: true });
  window.clearTimeout = window.clearInterval = (id) => void (remove(id) || native.clearTimeout(id));
  window.cancelAnimationFrame = (id) => void (remove(id) || native.cancelAnimationFrame(id));
  if (window.webkitRequestAnimationFrame) {
    window.webkitRequestAnimationFrame = window.requestAnimationFrame;
    window.webkitCancelAnimationFrame = window.cancelAnimationFrame;
  }
  if (window.requestIdleCallback) {
    window.cancelIdleCallback = window.clearTimeout;
    window.requestIdleCallback = (callback) => {
      const run = () => {
        const until = native.now() + 50;
        callback({ didTimeout: false, timeRemaining: () => max(0, until - native.now()) });
      };
      return add(run, FRAME, { given: [] });
    };
  }

  const limit = () => min(end, (stopsAt ?? Infinity) - 1);
  let knownId = lastId;
  let reads = 0;
  let readAt = 0;
  return {
    now,
    flow,
    // The time as the page reads it. It creeps on, so that a busy-wait loop ends.
    read() {
      if (readAt !== base) reads = 0;
      if (++reads > 100000 && reads % 100 === 0) base++;
      readAt = base;
      return now();
    },
    tick: () => void base++,
    after: (delay, callback) => add(callback, delay, { given: [] }),
    // Moves the clock's end later, for the timers that scrolling or the like may set: by that many ms
    // from now, or so far that all of them run.
    extend({ by } = {}) {
      end = by ? now() + by : ceil((now() + LONGEST_TIMER) / PERIOD) * PERIOD;
      if (by && queue.next !== queue) add(() => {}, by, { given: [] });
    },
    nextDue: () => (queue.next.due <= limit() ? queue.next.due : null),
    lastDue: () => (queue.previous === queue ? 0 : queue.previous.due),
    advance(mustWait) {
      firedInSlice = Object.create(null);
      return runUntil(min(limit(), ceil((queue.next.due + 1) / SLICE) * SLICE - 1), mustWait);
    },
    advanceOneFrame: () => runUntil(min(limit(), now() + FRAME), () => false),
    // Runs the short timers that are new since the last call, for at least `least` ms. Says if any
    // were. With `orFrames`, animation frames that were asked for earlier count too.
    async runNewTimers(least, orFrames) {
      let until = 0;
      for (let timer = queue.next; timer !== queue; timer = timer.next) {
        const isWanted = timer.id > knownId ? timer.delay <= SLICE : orFrames && timer.isFrame;
        if (isWanted) until = max(timer.due, now() + least);
      }
      knownId = lastId;
      if (until) await runUntil(min(until, (stopsAt ?? Infinity) - 1), () => false);
      return until > 0;
    },
    forgetNewTimers: () => void (knownId = lastId),
    // These two are about the timer that is firing.
    noteRequest: () => void (current && (current.requests = true)),
    notePoll: () => void (current && (current.polls = true)),
    noteSlice(hasChanged) {
      for (const name in firedInSlice) kinds[name].changesPage = hasChanged;
      firedInSlice = Object.create(null);
    },
    // Slow timers that go on changing the page without asking for data, as a carousel's does.
    rotators() {
      const names = { __proto__: null };
      for (let timer = queue.next; timer !== queue; timer = timer.next) {
        const { name, changesPage, requests } = timer.kind;
        if (timer.delay >= SLOW && changesPage && !requests) names[name] = true;
      }
      return names;
    },
    freeze: () => void (isFrozen = true),
  };
}
