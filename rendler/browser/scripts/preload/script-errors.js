// Runs before the page's own scripts, and keeps the first sign that one of them has failed, and the
// errors that they did not catch.
(() => {
  const { apply } = Reflect;
  const { stringify } = JSON;
  const MOST = 10;
  const uncaught = { __proto__: null };
  let first = "";
  let kept = 0;
  const keep = (thrown, url, line, column) => {
    let message = "an object";
    try {
      message = `${thrown}`.slice(0, 10000).toWellFormed();
    } catch {
      // Not all that is thrown can be made a string.
    }
    const place = /^https?:/.test(url) ? { url: `${url}`, line: line | 0, column: column | 0 } : {};
    // That is a notice of the browser's, which any resizing can bring about.
    if (!uncaught[message] && !/^ResizeObserver loop/.test(message) && kept++ < MOST) {
      uncaught[message] = stringify({ __proto__: null, message, ...place });
    }
    return message;
  };
  const note = (what, detail) => {
    try {
      first ||= `${what} ${detail}`;
    } catch {
      first = what; // Not all that is thrown can be made a string.
    }
  };
  const onError = ({ target, message, filename, lineno, colno }) => {
    if (target === window) note("a script threw", keep(message, filename, lineno, colno));
    // Only this event reveals a wrong media type or a wrong integrity hash.
    else if (target.localName === "script") note("the browser could not run", target.src || "a module");
  };
  addEventListener("error", onError, true);
  const { exec } = RegExp.prototype;
  addEventListener("unhandledrejection", ({ reason }) => {
    // The event has no place, but an error's stack begins with one.
    const stack = reason instanceof Error ? `${reason.stack}` : "";
    const place = apply(exec, /(https?:[^\s)]+):(\d+):(\d+)\)?$/m, [stack]) ?? [];
    note("a promise was rejected with", keep(reason, place[1], place[2], place[3]));
  });
  addEventListener("securitypolicyviolation", ({ effectiveDirective, disposition, blockedURI }) => {
    if (disposition === "enforce" && effectiveDirective.startsWith("script-src")) {
      note("its Content-Security-Policy refused the script", blockedURI);
    }
  });
  // Frameworks catch what a component throws, and only log it.
  console.error = new Proxy(console.error, {
    apply: (log, self, given) => (note("a script logged", given[0]), apply(log, self, given)),
  });
  Object.defineProperty(window, "__rendlerScriptError", { get: () => first });
  const listed = () => {
    let text = "";
    for (const message in uncaught) text += `${text && ","}${uncaught[message]}`;
    return `[${text}]`;
  };
  Object.defineProperty(window, "__rendlerScriptErrors", { get: listed });
})()
