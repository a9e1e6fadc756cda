// Runs in Firefox's own window, and makes it large enough to draw the whole of a tab.
// It never shrinks, since other tabs have other sizes.
async (width, height) => {
  while (innerWidth < width || innerHeight < height) {
    resizeBy(Math.max(width - innerWidth, 0), Math.max(height - innerHeight, 0));
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}
