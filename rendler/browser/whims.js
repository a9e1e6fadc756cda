// Runs before the page's own scripts, and notes what else than its answers the page may depend on.
(() => {
  const MOST_CALLS = 200; // of one function. A stack is slow to get, and loops ask again and again.
  const FRAMES = 3;
  const { apply, construct } = Reflect;
  const { Error, Proxy } = window;
  const { stringify } = JSON;
  const { userAgent } = navigator;
  const whims = Object.create(null);
  const calls = Object.create(null);
  let talks = false;

  // A whim is a place in the page's scripts that asks for the time, for chance or for cookies.
  // An inline script is known by its text, so that it is the same place on every page that has it.
  const note = (name) => {
    if ((calls[name] = (calls[name] ?? 0) + 1) > MOST_CALLS) return;
    const places = `${new Error().stack}`.match(/https?:\S+/g) ?? [];
    const script = document.currentScript;
    const inline = script && !script.src && script.text;
    const own = `${location.href.split("#")[0]}:`;
    const known = (place) => (inline && place.startsWith(own) ? inline : place);
    whims[`at ${places.slice(0, FRAMES).map(known)}`.toWellFormed()] = true;
  };
  const noting = (target, hook) => {
    const heed = (given) => {
      try {
        hook(given);
      } catch {} // The page may have replaced what the hook uses.
    };
    return new Proxy(target, {
      apply: (...call) => (heed([]), apply(...call)),
      construct: (...call) => (heed(call[1]), construct(...call)),
    });
  };
  const watch = (owner, name, hook) => {
    const property = owner && Object.getOwnPropertyDescriptor(owner, name);
    const part = property?.get ? "get" : "value";
    if (typeof property?.[part] !== "function" || !property.configurable) return;
    Object.defineProperty(owner, name, { ...property, [part]: noting(property[part], hook) });
  };

  for (const [owner, ...names] of [
    [Math, "random"],
    [Crypto.prototype, "getRandomValues", "randomUUID"],
    [Date, "now"],
    [Intl.DateTimeFormat.prototype, "format", "formatToParts"],
    [window.Temporal?.Now, "instant", "plainDateISO", "plainDateTimeISO", "plainTimeISO", "zonedDateTimeISO"],
    [Document.prototype, "cookie", "lastModified"],
    [window, "setInterval", "requestAnimationFrame"],
  ]) {
    for (const name of names) watch(owner, name, () => note(name));
  }
  watch(window, "Date", (given) => given.length || note("Date"));
  Date.prototype.constructor = Date;

  // What passes over these is not among the page's resources.
  const noteTalk = () => (talks = true);
  for (const name of ["Worker", "SharedWorker", "WebSocket", "WebTransport", "RTCPeerConnection"]) {
    watch(window, name, noteTalk);
  }
  watch(window.ServiceWorkerContainer?.prototype, "register", noteTalk);

  // Null if they cannot be known, as with a frame from another origin.
  const all = () => {
    let found = talks ? null : Object.keys(whims);
    for (let at = 0; found && window[at]; at++) {
      try {
        found = [...found, ...window[at].__rendlerWhims.all()];
      } catch {
        found = null;
      }
    }
    return found;
  };
  const tell = () => `[${stringify(userAgent)}, ${stringify(all()?.sort().join("\n") ?? null)}]`;
  Object.defineProperty(window, "__rendlerWhims", { value: { all, tell } });
})();
