// Follows watch.js where that comes after the page's own scripts, and so has missed what they did.
(() => {
  new IntersectionObserver(() => {}).observe(document.documentElement);
  window.alert = window.confirm = window.prompt = () => null;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { scrollbar-width: none !important; hyphens: manual !important }");
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
})();
