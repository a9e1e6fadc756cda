// Runs in Firefox's own window, and writes the pixels that its compositor has drawn for the page.
// WebDriver's screenshot is drawn anew by another painter, which gets filters and 3D wrong.
/* global gBrowser, IOUtils */
async (width, height, path) => {
  const { x, y } = gBrowser.selectedBrowser.getBoundingClientRect();
  const canvas = (globalThis.rendlerCanvas ??= document.createElement("canvas"));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true, alpha: false });
  // Without all three, the compositor is not asked.
  const { DRAWWINDOW_DRAW_CARET, DRAWWINDOW_DRAW_VIEW, DRAWWINDOW_USE_WIDGET_LAYERS } = context;
  const flags = DRAWWINDOW_DRAW_CARET | DRAWWINDOW_DRAW_VIEW | DRAWWINDOW_USE_WIDGET_LAYERS;
  context.drawWindow(window, x, y, width, height, "white", flags);
  const { buffer } = context.getImageData(0, 0, width, height).data;
  await IOUtils.write(path, new Uint8Array(buffer));
  buffer.transfer(0); // Its memory would be freed only when garbage is collected.
}
