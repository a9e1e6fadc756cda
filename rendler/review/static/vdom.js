// The VDOM viewer has another origin, so it passes on the keys that are pressed in it.
"use strict";

addEventListener("message", ({ source, data: { key, repeat } }) => {
  const frame = document.activeElement;
  if (source && source === frame.contentWindow) {
    frame.dispatchEvent(new KeyboardEvent("keydown", { key, repeat, bubbles: true }));
  }
});
