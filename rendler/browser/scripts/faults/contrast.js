// Texts that have nearly the colour of what is behind them.
(function* ({ rects, layout, paint, intent, changes, meetings }) {
  const RATIO = 1.3; // of luminances, as in WCAG 2; #e0e0e0 on white has about that
  const DISTANCE = 48; // of 255; red on a green that is as bright can still be read
  const WATERMARK = 56; // px
  const { contents, reach, pathOf } = layout;

  const luminance = (colour) =>
    [0.2126, 0.7152, 0.0722].reduce(
      (sum, weight, at) => sum + weight * ((colour[at] / 255 + 0.055) / 1.055) ** 2.4,
      0.05,
    );
  const isClose = (ink, behind) => {
    const mixed = paint.over(ink, behind);
    if (paint.distance(mixed, behind) >= DISTANCE) return false;
    const [a, b] = [mixed, behind].map(luminance);
    return Math.max(a / b, b / a) < RATIO;
  };
  const hex = (colour) =>
    `#${colour
      .slice(0, 3)
      .map((each) => Math.round(each).toString(16).padStart(2, "0"))
      .join("")}`;
  const generatedFills = (box) =>
    (box.generatedFills ??= ["::before", "::after"]
      .map((pseudo) => getComputedStyle(box.element, pseudo))
      .filter(
        (style) => style.content !== "none" && /absolute|fixed/.test(style.position) && style.opacity > 0.3,
      )
      .map(paint.fillOf));

  for (const content of contents) {
    const { kind, box, size, words } = content;
    if (kind !== "text") continue;
    const ink = (box.ink ??= paint.parse(box.style.webkitTextFillColor));
    // Words that are wholly transparent, or are being faded in, are meant to be so.
    if (!ink[3] || box.opacity < 0.9 || !isClose(ink, paint.backdrop(box))) continue;
    const area = content.lines.map((line) => rects.common(line, reach(content.clip, true))).find(rects.area);
    if (!area || size >= WATERMARK || words.length < 2 || intent.isOrnament(content)) continue;
    // Its ancestors' colours are not all that may be behind it.
    const path = pathOf(box);
    const painted = path.slice(
      0,
      path.findIndex((each) => paint.fill(each).colour[3] > 0.9) + 1 || undefined,
    );
    const met = [...(meetings.get(content)?.keys() ?? [])].filter(
      (each) => each.kind !== "text" && !(each.box.pinned && paint.isAbove(each, content)),
    );
    const fills = [
      ...painted.map(paint.fill),
      ...painted.flatMap(generatedFills),
      ...met.map((each) => paint.fill(each.box)),
    ];
    const isOther = (colour) => !isClose(ink, paint.over(colour, paint.backdrop(box)));
    if (
      met.some((each) => each.kind === "image") ||
      fills.some(({ hasImage, stops }) => hasImage || (stops.length && stops.every(isOther)))
    )
      continue;
    if (fills.slice(painted.length).some(({ colour }) => isOther(colour))) continue;
    if (
      intent.hasAbove(box, ":disabled, [aria-disabled=true], [inert]") ||
      intent.isNamed(path.slice(0, 3), /disabled|spoiler|skeleton|placeholder/i)
    )
      continue;
    const behind = paint.backdrop(box);
    const detail = `${hex(paint.over(ink, behind))} on ${hex(behind)}`;
    yield {
      suspicion: "faint",
      key: [detail, box.name],
      box,
      detail,
      amount: DISTANCE - paint.distance(paint.over(ink, behind), behind),
      mark: content.rect,
      area,
      trials: () => [
        changes.hide(content),
        changes.colourText(box, luminance(behind) > 0.25 ? "black" : "white"),
      ],
    };
  }
})
