// The red, green and blue behind a page without a background. A dark colour scheme makes them dark.
() => {
  const probe = document.createElement("rendler-canvas");
  if (!probe.style) return null;
  probe.style.cssText = "display: none !important; background-color: Canvas !important";
  document.documentElement.append(probe);
  const channels = getComputedStyle(probe).backgroundColor.match(/\d+/g);
  probe.remove();
  return channels?.slice(0, 3).map(Number) ?? null;
}
