// Runs first in the isolated world of an older Firefox, where `adoptedStyleSheets` cannot be read.
/* global XPCNativeWrapper */
() => {
  if (document.adoptedStyleSheets?.[Symbol.iterator]) return;
  for (const { prototype } of [Document, ShadowRoot]) {
    Object.defineProperty(prototype, "adoptedStyleSheets", {
      get() {
        const sheets = this.wrappedJSObject.adoptedStyleSheets;
        return Array.from({ length: sheets.length }, (_, at) => XPCNativeWrapper(sheets[at]));
      },
      set(sheets) {
        this.wrappedJSObject.adoptedStyleSheets = window.Array.of(...sheets);
      },
    });
  }
}
