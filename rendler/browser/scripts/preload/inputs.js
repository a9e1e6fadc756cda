// Records the nondeterministic calls that a page makes, for a later run with --changed-only.
// The names are those of `PageInput` in rendler/model/captures.py.
(() => {
  const { apply, construct } = Reflect;
  const { Proxy } = window;
  const UNSTEADY_HEADERS = /^(date|age|expires|last-modified|etag)$/i;
  const used = Object.create(null);

  const watch = (input, owner, name, { part = "value", when = () => true } = {}) => {
    const property = owner && Object.getOwnPropertyDescriptor(owner, name);
    if (typeof property?.[part] !== "function" || !property.configurable) return;
    const note = (given, receiver) => when(given, receiver) && (used[input] = true);
    const noting = new Proxy(property[part], {
      apply: (...call) => (note(call[2], call[1]), apply(...call)),
      construct: (...call) => (note(call[1]), construct(...call)),
    });
    Object.defineProperty(owner, name, { ...property, [part]: noting });
  };
  const getter = { part: "get" };

  watch("clock", Date, "now");
  watch("clock", window, "Date", { when: (given) => !given.length });
  Date.prototype.constructor = Date;
  watch("clock", Intl.DateTimeFormat.prototype, "format", getter);
  watch("clock", Intl.DateTimeFormat.prototype, "formatToParts");
  watch("clock", window.Temporal?.Now, "instant");

  watch("crypto", Crypto.prototype, "getRandomValues");
  watch("crypto", Crypto.prototype, "randomUUID");
  watch("crypto", window.SubtleCrypto?.prototype, "generateKey");

  watch("cookies", Document.prototype, "cookie", getter);
  watch("sets-cookies", Document.prototype, "cookie", { part: "set" });
  for (const name of ["get", "getAll"]) watch("cookies", window.CookieStore?.prototype, name);
  for (const name of ["set", "delete"]) watch("sets-cookies", window.CookieStore?.prototype, name);
  for (const name of ["localStorage", "sessionStorage", "indexedDB"]) watch("storage", window, name, getter);

  const isUnsteady = { when: (given) => UNSTEADY_HEADERS.test(given[0]) };
  watch("file-dates", Document.prototype, "lastModified", getter);
  watch("file-dates", Headers.prototype, "get", isUnsteady);
  watch("file-dates", XMLHttpRequest.prototype, "getResponseHeader", isUnsteady);

  // Any URL that the browser has resolved tells of the page's origin. `location` cannot be watched.
  for (const [type, ...names] of [
    [Document, "URL", "documentURI", "domain", "referrer", "currentScript"],
    [Node, "baseURI"],
    [HTMLAnchorElement, "href", "origin", "host", "hostname", "port"],
    [HTMLLinkElement, "href"],
    [HTMLImageElement, "src", "currentSrc"],
    [HTMLIFrameElement, "src"],
    [HTMLScriptElement, "src"],
    [HTMLFormElement, "action"],
    [Request, "url"],
    [Response, "url"],
    [XMLHttpRequest, "responseURL"],
    [PerformanceEntry, "name"],
    [MessageEvent, "origin"],
    [ErrorEvent, "filename"],
    [window.NavigationHistoryEntry, "url"],
  ]) {
    for (const name of names) watch("address", type?.prototype, name, getter);
  }
  watch("address", HTMLAnchorElement.prototype, "toString");
  watch("address", window, "origin", getter);
  watch("address", window, "getComputedStyle"); // Its `url()` values are resolved too.

  const isOfAFile = (_, sheet) => sheet.href || !sheet.ownerNode;
  for (const name of ["cssRules", "rules"]) {
    watch("rules", CSSStyleSheet.prototype, name, { ...getter, when: isOfAFile });
  }
  for (const name of ["insertRule", "deleteRule", "addRule", "removeRule"]) {
    watch("rules", CSSStyleSheet.prototype, name, { when: isOfAFile });
  }
  const mayBeCss = (url) => /css/.test(url?.url ?? url);
  watch("rules", window, "fetch", { when: (given) => mayBeCss(given[0]) });
  watch("rules", XMLHttpRequest.prototype, "open", { when: (given) => mayBeCss(given[1]) });

  // What passes over these is not among the page's resources.
  const connections = ["WebSocket", "WebTransport", "RTCPeerConnection", "EventSource"];
  for (const name of ["Worker", "SharedWorker", ...connections]) watch("connection", window, name);
  watch("connection", window.ServiceWorkerContainer?.prototype, "register");

  const names = () => {
    let found = "";
    for (const name in used) found += ` ${name}`;
    for (let at = 0; window[at]; at++) {
      try {
        found += window[at].__rendlerInputs.names();
      } catch {
        found += " foreign-frame";
      }
    }
    return found;
  };
  Object.defineProperty(window, "__rendlerInputs", { value: { names } });
})()
