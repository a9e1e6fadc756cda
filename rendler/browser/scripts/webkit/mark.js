// Shows a mark of this colour in the window's corner, or with null takes it away. Says whether it
// shows. WebKit tells nobody when a change has reached the screen, but one can see the mark do so.
async (color) => {
  const make = (name) => document.createElementNS("http://www.w3.org/1999/xhtml", name);
  if (!globalThis.rendlerMark) {
    // In there, the page's styles and observers do not reach it.
    const host = make("rendler-mark");
    host.style.cssText = "all: initial !important; display: contents !important";
    globalThis.rendlerMark = host.attachShadow({ mode: "closed" }).appendChild(make("div"));
    globalThis.rendlerMark.popover = "manual"; // above dialogs, and free of the root's filter
    document.documentElement.append(host);
  }
  const mark = globalThis.rendlerMark;
  mark.style.cssText = `all: initial; display: ${color ? "block" : "none"}; position: fixed;
    top: 0; left: 0; width: 8px; height: 8px; z-index: 2147483647; background: ${color}`;
  if (mark.isConnected) mark.togglePopover?.(Boolean(color));
  await null; // An observer of the page's may remove it.
  return mark.offsetWidth > 0;
}
