// Follows watch.js where that comes after the page's own scripts, and so has missed what they did.
(() => {
  const QUIET_AFTER_LOAD = 1200; // ms, in place of the timers that it could not see
  const wait = () => setTimeout(() => {}, QUIET_AFTER_LOAD);
  document.readyState === "complete" ? wait() : addEventListener("load", wait);
  new IntersectionObserver(() => {}).observe(document.documentElement);
  window.alert = window.confirm = window.prompt = () => null;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { scrollbar-width: none !important; hyphens: manual !important }");
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
})();
