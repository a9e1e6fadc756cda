// Runs among the page's scripts before --explore acts, and keeps the page from being left and its
// forms from being submitted. net/read_only.py stops what gets past this.
(() => {
  const stop = (event) => (event.preventDefault(), event.stopImmediatePropagation());
  addEventListener("submit", stop, true);
  HTMLFormElement.prototype.submit = () => {};
  for (const name of ["back", "forward", "go"]) History.prototype[name] = () => {};
  // Last of all, since scripts ignore a click whose default is prevented.
  addEventListener("click", (event) => {
    const link = event.composedPath().find((each) => each.matches?.("a[href]"));
    if (link && !/^\s*(#|javascript:)/i.test(link.getAttribute("href"))) event.preventDefault();
  });
  window.navigation?.addEventListener("navigate", (event) => {
    const { sameDocument, url } = event.destination;
    if (!sameDocument && url !== "about:blank") event.preventDefault(); // reset-tab.js goes there.
  });
  for (const type of ["pagehide", "unload", "visibilitychange"]) addEventListener(type, stop, true);
  return "";
})()
