/* global Reveal */
Reveal.on("ready", () => {
  const { h, v } = Reveal.getIndices(document.querySelector("[data-start]").closest("section"));
  Reveal.slide(h, v);
});
