// What a page's head says, as `Head` in browser/faults/evidence.py.
() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const sheets = all("link[rel~=stylesheet i]");
  const isIdle = ({ media, relList }) =>
    relList.contains("alternate") || /^(only )?(print|speech)$/i.test(media.trim());
  return {
    viewport_tag: all("meta[name=viewport i]").at(-1)?.content ?? null,
    font_families: getComputedStyle(document.querySelector("p") ?? document.documentElement).fontFamily,
    idle: sheets.filter(isIdle).map(({ href }) => href),
    strictly_typed: [
      ...(document.compatMode === "CSS1Compat" ? sheets : []),
      ...all("script[type=module i][src]"),
    ].map(({ href, src }) => href ?? src),
  };
}
