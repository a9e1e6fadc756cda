// Says what the page is still loading, and whether an animation ends within `milliseconds`.
async (roots, milliseconds) => {
  const images = roots
    .flatMap((root) => [...root.querySelectorAll("img")])
    .filter((image) => !image.complete && image.getClientRects().length);
  const lazy = images.filter((image) => image.loading === "lazy");
  for (const image of lazy) image.loading = "eager";
  // No timer, since a test may have stopped the page's clock.
  await document.documentElement.animate(null, 35).finished;
  for (const image of lazy) image.loading = "lazy";

  const documents = roots.filter((root) => root.nodeType === Node.DOCUMENT_NODE);
  const image = images.find((each) => !each.complete);
  const font = documents.flatMap(({ fonts }) => [...fonts]).find(({ status }) => status === "loading");
  const page = documents.find(({ readyState }) => readyState !== "complete");
  const awaited = image?.src || (font && `the font ${font.family}`) || (page && `all of ${page.URL}`);
  const endsSoon = ({ playState, playbackRate, currentTime, effect }) =>
    playState === "running" &&
    milliseconds > 0 &&
    (effect.getComputedTiming().endTime - currentTime) / playbackRate < milliseconds;
  return JSON.stringify([awaited ?? "", roots.some((root) => root.getAnimations().some(endsSoon))]);
}
