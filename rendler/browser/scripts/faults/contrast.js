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
  const isClose = (colour, behind) => {
    if (paint.distance(colour, behind) >= DISTANCE) return false;
    const [a, b] = [colour, behind].map(luminance);
    return Math.max(a / b, b / a) < RATIO;
  };
  const hex = (colour) =>
    `#${colour
      .slice(0, 3)
      .map((each) => Math.round(each).toString(16).padStart(2, "0"))
      .join("")}`;

  // What is under it without holding it, such as a shape or a photograph. The lowest comes first.
  const thingsUnder = (content) =>
    [...(meetings.get(content)?.keys() ?? [])]
      .filter((each) => each.kind !== "text" && paint.isAbove(content, each))
      .sort((a, b) => (paint.isAbove(a, b) ? 1 : -1));
  const isOnPicture = (box) => paint.fill(paint.groundOf(box)).hasImage;
  const hasGeneratedBackdrop = ({ element }) =>
    ["::before", "::after"].some((pseudo) => {
      const style = getComputedStyle(element, pseudo);
      const isLarge =
        style.content !== "none" && Math.min(parseFloat(style.width), parseFloat(style.height)) > 12;
      return isLarge && style.position !== "static" && style.opacity > 0.3 && paint.fillOf(style).paints;
    });

  for (const content of contents) {
    const { kind, box, size, words } = content;
    if (kind !== "text" || words.length < 2 || (size >= WATERMARK && !intent.hasAbove(box, "h1"))) continue;
    const paintOfText = box.isLabel ? box.style.fill : box.style.webkitTextFillColor;
    const ink = (box.ink ??= paint.parse(/^(none|url)/.test(paintOfText) ? "transparent" : paintOfText));
    // Words that are wholly transparent, or are being faded in, are meant to be so.
    if (!ink[3] || box.opacity < 0.9) continue;
    // It may have left the box whose colour it was meant to stand on.
    const ground = paint.groundOf(box);
    const holder =
      ground.parent?.parent &&
      ground.isBlock &&
      content.clip === ground.clip &&
      !rects.meet(content.rect, ground.rect)
        ? ground.parent
        : box;
    const under = thingsUnder(content);
    const shape = under.findLast(
      (each) => !each.kind && paint.isOpaque(each.box) && rects.shareIn(content.rect, each.rect) > 0.9,
    );
    const behind = paint.backdrop(
      shape && paint.isAbove(shape, { box: paint.groundOf(holder) }) ? shape.box : holder,
    );
    const colour = paint.over(ink, behind);
    // Only the pixels can tell what colour a picture has there.
    const hasImage = (each) => each.kind === "image" || paint.fill(each).hasImage;
    const isOnImage = !box.isLabel && (isOnPicture(holder) || under.some((each) => hasImage(each.box)));
    if (!isOnImage && !isClose(colour, behind)) continue;
    const area = content.lines.map((line) => rects.common(line, reach(content.clip, true))).find(rects.area);
    if (!area || intent.isOrnament(content) || intent.isInactive(box)) continue;
    if (!isOnImage && pathOf(box, paint.groundOf(box).parent).some(hasGeneratedBackdrop)) continue;
    const detail = `${hex(colour)} on ${isOnImage || box.isLabel ? "a picture" : hex(behind)}`;
    yield {
      suspicion: "faint",
      key: isOnImage ? [detail, paint.groundOf(box)] : [detail, box.name],
      box,
      detail,
      amount: isOnImage ? DISTANCE / 2 : DISTANCE - paint.distance(colour, behind),
      mark: content.rect,
      isInScreenshot: rects.shareIn(content.rect, reach(content.clip)) > 0.99,
      area,
      trials: () => [
        changes.hide(content),
        changes.colourText(box, luminance(colour) > 0.25 ? "black" : "white"),
      ],
    };
  }
})
