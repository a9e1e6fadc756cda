// Runs before the page's own scripts. `__rendlerLeave` clears the page's state from a tab, if it can.
(() => {
  const { apply, construct } = Reflect;
  let isWipeable = true;
  let isLeaving = false;

  // Stores that take time to empty, and workers, which can reach them unseen.
  const unwipeable = (target, how) =>
    new Proxy(target, { [how.name]: (...given) => ((isWipeable = false), how(...given)) });
  for (const [owner, name] of [
    [window.IDBFactory?.prototype, "open"],
    [window.CacheStorage?.prototype, "open"],
    [window.ServiceWorkerContainer?.prototype, "register"],
    [window.StorageManager?.prototype, "getDirectory"],
    [window.StorageBucketManager?.prototype, "open"],
    [window, "webkitRequestFileSystem"],
    [Document.prototype, "open"], // It drops the listeners below.
  ]) {
    if (owner?.[name]) owner[name] = unwipeable(owner[name], apply);
  }
  for (const name of ["Worker", "SharedWorker"]) {
    if (window[name]) window[name] = unwipeable(window[name], construct);
  }

  const { clear } = Storage.prototype;
  const wipe = () => {
    for (const store of [localStorage, sessionStorage]) apply(clear, store, []);
    window.name = "";
  };
  // The page gets no event when it is left, or it could store something then.
  for (const type of ["beforeunload", "pagehide", "visibilitychange", "unload"]) {
    const suppress = (event) => isLeaving && (event.stopImmediatePropagation(), wipe());
    addEventListener(type, suppress, true);
  }

  const leave = () => {
    if (!isWipeable || window[0]) return "dirty";
    wipe();
    isLeaving = true;
    // Sent there by the browser, Firefox would change to another process, and back for the next page.
    location.replace("about:blank");
    // Whether such a font is used depends on whether it is in the cache.
    const dependsOnCache = (font) => font.display === "optional" || font.display === "fallback";
    return [...document.fonts].some(dependsOnCache) ? "uncached" : "clean";
  };
  Object.defineProperty(window, "__rendlerLeave", { value: leave });
})();
