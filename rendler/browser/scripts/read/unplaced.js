// The failed files that would show in a document or shadow root, and that no `src` in the VDOM names.
(root, failed) => {
  if (!failed.length) return [];
  const HOLDERS = "video[poster], input[type=image i], object[data], embed[src], image, use";
  const BEACON = 2; // px
  // Its box says little: a failed object has none, whatever size it asks for.
  const wouldShow = (element) =>
    (element.ownerSVGElement ?? element).checkVisibility?.({ visibilityProperty: true }) &&
    !["width", "height"].every((side) => Number(element.getAttribute(side) ?? NaN) <= BEACON);
  const addressOf = (element) => {
    const address = element.poster ?? element.data ?? element.src ?? element.href?.baseVal;
    return URL.parse?.(address, element.baseURI)?.href.split("#")[0];
  };
  const held = [...root.querySelectorAll(HOLDERS)].filter(wouldShow).map(addressOf);
  const styled = (root.defaultView?.performance.getEntriesByType("resource") ?? [])
    .filter(({ initiatorType }) => initiatorType === "css")
    .map(({ name }) => name);
  return [...held, ...styled].filter((url) => failed.includes(url));
}
