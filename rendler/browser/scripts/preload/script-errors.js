// Runs before the page's own scripts, and keeps the first sign that one of them has failed.
(() => {
  const { apply } = Reflect;
  let first = "";
  const note = (what, detail) => {
    try {
      first ||= `${what} ${detail}`;
    } catch {
      first = what; // Not all that is thrown can be made a string.
    }
  };
  const onError = ({ target, message }) => {
    if (target === window) note("a script threw", message);
    // Only this event reveals a wrong media type or a wrong integrity hash.
    else if (target.localName === "script") note("the browser could not run", target.src || "a module");
  };
  addEventListener("error", onError, true);
  addEventListener("unhandledrejection", ({ reason }) => note("a promise was rejected with", reason));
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
})()
