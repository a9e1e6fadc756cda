// What a local browser is given by its flags or its own style sheet.
(() => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { scrollbar-width: none !important; hyphens: manual !important }");
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
})()
