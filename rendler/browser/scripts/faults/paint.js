// What a box paints, and which of two is painted on top.
({ pathOf }, fixed, failed) => {
  const colours = new Map();
  let context;
  // As red, green, blue and an alpha from 0 to 1.
  const parse = (text) => {
    if (!colours.has(text)) {
      let parts = text.startsWith("rgb") && text.match(/[\d.]+/g).map(Number);
      if (!parts) {
        context ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
        context.clearRect(0, 0, 1, 1);
        context.fillStyle = text;
        context.fillRect(0, 0, 1, 1);
        parts = Array.from(context.getImageData(0, 0, 1, 1).data, (each, at) => (at < 3 ? each : each / 255));
      }
      colours.set(text, [...parts, 1].slice(0, 4));
    }
    return colours.get(text);
  };
  const over = (top, under) => [0, 1, 2].map((at) => top[at] * top[3] + under[at] * (1 - top[3])).concat(1);
  const distance = (a, b) => Math.max(...[0, 1, 2].map((at) => Math.abs(a[at] - b[at])));

  // `stops` are the colours of its gradients. An image that did not load is none.
  const fillOf = (style) => {
    const image = style.backgroundImage;
    const colour = parse(style.backgroundColor);
    if (image === "none") return { colour, stops: [], hasImage: false, paints: colour[3] > 0 };
    const hasImage = [...image.matchAll(/url\("(.*?)"\)/g)].some(([, url]) => !failed.includes(url));
    const stops = hasImage ? [] : (image.match(/\b(rgba?|(ok)?l(ab|ch)|color)\([^()]*\)/g) ?? []).map(parse);
    return { colour, stops, hasImage, paints: hasImage || stops.length > 0 || colour[3] > 0 };
  };
  const fill = (box) => (box.fill ??= fillOf(box.style));
  const isOpaque = (box) => {
    const { colour, stops, hasImage } = fill(box);
    const isSolid = colour[3] > 0.9 || hasImage || (stops.length > 0 && stops.every((each) => each[3] > 0.9));
    return (
      isSolid &&
      box.opacity > 0.9 &&
      box.style.visibility === "visible" &&
      box.style.backgroundClip !== "text"
    );
  };
  // These two go by a box's ancestors alone: the nearest that hides all below it, and the colour
  // behind what is in the box. A gradient counts with the mean of its colours.
  const groundOf = (box) => {
    const unknown = [];
    let each = box;
    for (; !each.ground && each.parent && !isOpaque(each); each = each.parent) unknown.push(each);
    for (const inner of [...unknown, each]) inner.ground = each.ground ?? each;
    return box.ground;
  };
  const backdrop = (box) => {
    const unknown = [];
    for (let each = box; each && !each.behind; each = each.parent) unknown.push(each);
    for (const each of unknown.reverse()) {
      const { colour, stops } = fill(each);
      const isDark = !each.parent && /^(only )?dark( only)?$/.test(each.style.colorScheme);
      const plain = over(colour, each.parent?.behind ?? (isDark ? [18, 18, 18] : [255, 255, 255]));
      const shades =
        stops.length && each.style.backgroundClip !== "text"
          ? stops.map((stop) => over(stop, plain))
          : [plain];
      each.behind = plain.map((_, at) => shades.reduce((sum, shade) => sum + shade[at], 0) / shades.length);
    }
    return box.behind;
  };

  // Its place in the order of painting, as numbers to compare in turn (CSS 2.1, appendix E).
  const [BLOCK, FLOAT, INLINE] = [-0.8, -0.6, -0.4];
  const levelOf = (box) => {
    let [context, own] = [[], []];
    for (const { style, position, parent, display, order, element } of pathOf(box).reverse().slice(1)) {
      const isItem = /flex|grid/.test(parent.display);
      const hasIndex = style.zIndex !== "auto" && (position !== "static" || isItem);
      const stacks = /fixed|sticky/.test(position) || style.opacity < 1 || style.isolation === "isolate";
      if (fixed.isOnTop(element)) own = context = [Infinity, order];
      else if (hasIndex || stacks || fixed.holds(style))
        own = context = [...context, hasIndex ? +style.zIndex : 0, order];
      else if (position !== "static") own = [...context, 0, order];
      else if (isItem || display.startsWith("inline-")) own = [...own, INLINE, order];
      else if (style.cssFloat !== "none") own = [...own, FLOAT, order];
    }
    return own;
  };
  // Each is one of the contents, or `{box}` for a box's background.
  const isAbove = (one, other) => {
    const [a, b] = [one, other].map(({ box, kind }) => {
      const level = (box.level ??= levelOf(box));
      const isLowest = level.at(-1) === box.order || !box.parent?.parent;
      return [...level, kind ? INLINE : isLowest ? -Infinity : BLOCK, box.order];
    });
    const at = a.findIndex((step, index) => step !== b[index]);
    return at >= 0 && (at >= b.length || a[at] > b[at]);
  };

  return { parse, over, distance, fill, fillOf, isOpaque, groundOf, backdrop, isAbove };
}
