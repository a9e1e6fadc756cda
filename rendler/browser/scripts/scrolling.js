// Scrolls to a place, and says where it has got to.
(left, top) => {
  if (left || top) {
    globalThis.rendlerDetach?.(); // from read.js
    globalThis.rendlerDetach = null;
  }
  scrollTo({ left, top, behavior: "instant" });
  return JSON.stringify([Math.round(scrollX), Math.round(scrollY)]);
}
