// An element's attributes for the Visual DOM, and what its children need to know of it.
(tree, fixed, paintOf, missingGlyph, namesOf, { masked, broken }) => {
  const LONGEST_DATA_URL = 200;
  const SECRET = /password|one-time-code|cc-(number|csc)/i;
  const CONTROLS = new Set(["input", "textarea", "select", "option", "button"]);
  const REPLACED = new Set(["img", "svg", "canvas", "video", "iframe", "embed", "object"]);
  const EMBEDDING = new Set(["audio", "video", "progress", "meter", "embed", "object", "iframe"]);
  const TRANSPARENT = "rgba(0, 0, 0, 0)";
  const { attribute } = tree;
  const { round, max, min } = Math;
  const INITIAL = {
    margin: "0px", padding: "0px", lineHeight: "normal", textTransform: "none", columns: 0,
    direction: "ltr", ellipsis: 0, effects: "",
  };
  const FAR = 1e8;

  // Its start and length tell one embedded image from another well enough.
  const address = (url) =>
    url.startsWith("data:") && url.length > LONGEST_DATA_URL
      ? `${url.slice(0, LONGEST_DATA_URL)}…(${url.length})`
      : url;

  // Colours from other spaces, such as oklch(), are written as the sRGB that is painted.
  const converted = new Map();
  let context;
  const rgb = (color) => {
    if (color.startsWith("rgb")) return color;
    if (!converted.has(color)) {
      context ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
      context.clearRect(0, 0, 1, 1);
      context.fillStyle = color;
      context.fillRect(0, 0, 1, 1);
      const { data } = context.getImageData(0, 0, 1, 1);
      const [channels, alpha] = [`${data[0]}, ${data[1]}, ${data[2]}`, round(data[3] / 2.55) / 100];
      converted.set(color, alpha < 1 ? `rgba(${channels}, ${alpha})` : `rgb(${channels})`);
    }
    return converted.get(color);
  };

  const NO_CLIP = { left: -FAR, top: -FAR, right: FAR, bottom: FAR, text: "" };
  const narrowed = (clip, [left, top, right, bottom]) => {
    [left, top] = [max(clip.left, round(left)), max(clip.top, round(top))];
    [right, bottom] = [min(clip.right, round(right)), min(clip.bottom, round(bottom))];
    const text = `${left} ${top} ${max(right - left, 0)} ${max(bottom - top, 0)}`;
    return { left, top, right, bottom, text };
  };
  const withinOverflow = (clip, style, overflow, { x, y, w, h }) => {
    const edge = (side) => parseFloat(style[`border${side}Width`]) || 0;
    const [across, down = across] = overflow.split(" ").map((way) => way !== "visible");
    return narrowed(clip, [
      across ? x + edge("Left") : -FAR,
      down ? y + edge("Top") : -FAR,
      across ? x + w - edge("Right") : FAR,
      down ? y + h - edge("Bottom") : FAR,
    ]);
  };
  const withinClipRect = (clip, rect, { x, y, w, h }) => {
    const [top, right, bottom, left] = rect.match(/auto|-?[\d.]+/g).map(Number);
    const or = (value, auto) => (Number.isNaN(value) ? auto : value);
    return narrowed(clip, [x + or(left, 0), y + or(top, 0), x + or(right, w), y + or(bottom, h)]);
  };

  const withinInset = (clip, shape, { x, y, w, h }) => {
    const [top, right = top, bottom = top, left = right] = shape.slice(6, -1).split(" round ")[0].split(" ");
    const of = (length, whole) => (parseFloat(length) || 0) * (length.endsWith("%") ? whole / 100 : 1);
    return narrowed(clip, [x + of(left, w), y + of(top, h), x + w - of(right, w), y + h - of(bottom, h)]);
  };

  const ownKeys = (element, name) => {
    if (!tree.hasAttributes(element)) return null;
    const own = {
      id: attribute(element, "id"),
      className: attribute(element, "class"),
      href: null,
      alt: null,
      name: null,
      target: null,
      src: null,
      title: attribute(element, "title"),
    };
    const shows = name === "img" || tree.isFrame(name);
    if (shows || name === "a" || CONTROLS.has(name)) own.name = attribute(element, "name");
    if (name === "a") {
      const href = element.href?.baseVal ?? element.href; // The first is SVG's, and not resolved.
      own.href = href ? address(href) : null;
      own.target = attribute(element, "target");
    } else if (shows) {
      own.alt = broken.has(element) ? broken.get(element) : attribute(element, "alt");
      own.src = address(element.currentSrc || element.src || "") || null;
    }
    return own;
  };

  const valueOf = (element, style) => {
    const hint = `${element.type} ${attribute(element, "autocomplete")}`;
    const isDotted = (style.webkitTextSecurity || "none") !== "none";
    return SECRET.test(hint) || isDotted ? "" : String(element.value ?? "");
  };

  // Buttons and fields keep the browser's own look only while the page leaves their border alone.
  const isNative = (element, name, style) => {
    if (name === "audio" || name === "video") return element.controls;
    if (name === "embed" || name === "object" || name === "iframe") {
      return /pdf$/i.test(element.type ?? "") || /\.pdf([?#]|$)/i.test(element.src ?? element.data);
    }
    if (name === "option") return false;
    if (/^(color|date|file|month|time|week)/.test(element.type)) return true;
    if (style.appearance === "none") return false;
    const isBoxed = name === "input" ? /^(checkbox|radio|range)$/.test(element.type) : name !== "button";
    return isBoxed || /^(inset|outset)$/.test(style.borderStyle);
  };

  const effectsOf = ({ maskImage, mixBlendMode, backfaceVisibility }) =>
    (maskImage === "none" ? "" : "mask ") +
    (mixBlendMode === "normal" ? "" : "blend ") +
    (backfaceVisibility === "visible" ? "" : "backface ");

  const missingIcon = (node, paint) => {
    const [, pseudo, content] = /(::\w+): "(.*)/.exec(paint) ?? [];
    return pseudo ? missingGlyph(content, getComputedStyle(node, pseudo)) : null;
  };

  // A selector counts siblings in the real DOM, where some that the dump leaves out still stand.
  const count = (parent, name, isKept) => {
    const counts = (parent.counts ??= new Map());
    const seen = counts.get(name) ?? counts.set(name, { all: 0, kept: 0 }).get(name);
    seen.all++;
    seen.kept += isKept;
    return seen.all === seen.kept ? 0 : seen.all;
  };

  const element = (node, name, style, display, box, nth, parent) => {
    const { position } = style;
    const isInline = display === "inline" && !REPLACED.has(name);
    const hasNoEdge = isInline || /^(contents|table-(row|header|footer))/.test(display);
    let overflow = hasNoEdge ? "visible" : style.overflow;
    if (!hasNoEdge && overflow === "visible" && /paint|content|strict/.test(style.contain)) {
      overflow = "clip";
    }
    // Overflow does not clip what is positioned against something further out (CSS 2.1, 11.1.1).
    const escapes = position === "absolute" || position === "fixed";
    let clip = escapes ? parent[position] : parent.inner;
    const isOnTop = escapes && fixed.isOnTop(node);
    if (isOnTop) clip = NO_CLIP;
    if (position === "fixed" && fixed.isToWindow(node)) clip = narrowed(clip, parent.window);
    // These two do clip all that is in the element, however it is positioned.
    const rect = escapes ? style.clip : "auto";
    const clipPath = isInline ? "none" : style.clipPath;
    const cut = (area) => {
      if (rect.startsWith("rect")) area = withinClipRect(area, rect, box);
      return clipPath.startsWith("inset(") ? withinInset(area, clipPath, box) : area;
    };
    clip = cut(clip);
    const isViewports = name === "body" && parent.takesOverflow;
    const clips = overflow !== "visible" && !isViewports && name !== "img";
    const inner = clips ? withinOverflow(clip, style, overflow, box) : clip;
    const holdsFixed = inner !== parent.fixed && fixed.holds(style);

    const isControl = CONTROLS.has(name);
    const mayBeNative = isControl || EMBEDDING.has(name);
    const opacity = (isOnTop ? 1 : parent.opacity) * style.opacity;
    const takesIndex = position !== "static" || /flex|grid/.test(parent.keys?.display);
    const zIndex = isOnTop ? 2 ** 31 - 1 : takesIndex ? style.zIndex : "auto";
    const backgroundColor = rgb(style.backgroundColor);
    const hasBackground = backgroundColor !== TRANSPARENT;
    const isPlain = isInline && !hasBackground;
    const isEmpty = !tree.firstChild(node);
    const above = parent.keys ?? INITIAL;
    const hasColumns = !isInline && (style.columnCount !== "auto" || style.columnWidth !== "auto");
    const paint = paintOf(node, name, style, display, isPlain, hasBackground, isEmpty, clipPath);
    const isShortened = clips && (style.textOverflow !== "clip" || style.webkitLineClamp > 0);
    const names = namesOf(node);
    return {
      box,
      own: ownKeys(node, name),
      keys: {
        fontFamily: style.fontFamily,
        fontSize: style.fontSize,
        fontStyle: style.fontStyle,
        fontWeight: style.fontWeight,
        color: rgb(style.color),
        backgroundColor,
        display,
        position,
        zIndex: zIndex === "auto" ? zIndex : round(zIndex),
        float: isInline ? "none" : style.cssFloat,
        visibility: style.visibility,
        pointerEvents: style.pointerEvents,
        opacity: round(opacity * 100),
        overflow: clips ? overflow : "visible",
        clip: clip.text,
        margin: isInline ? above.margin : style.margin,
        padding: isInline ? above.padding : style.padding,
        lineHeight: isInline ? above.lineHeight : style.lineHeight,
        textTransform: isInline ? above.textTransform : style.textTransform,
        columns: hasColumns ? 1 : above.columns,
        direction: isInline ? above.direction : style.direction,
        ellipsis: clips ? Number(isShortened) : above.ellipsis,
        paint,
        effects: isInline ? above.effects : effectsOf(style).trimEnd(),
        native: above.native || (mayBeNative && isNative(node, name, style)) ? 1 : 0,
        loaded: broken.has(node) ? 0 : 1,
        type: name === "input" ? String(node.type) : "",
        value: isControl ? valueOf(node, style) : "",
        checked: isControl && (node.checked || node.selected) ? 1 : 0,
        masked: parent.keys?.masked || masked.has(node) ? 1 : 0,
        shadow: tree.shadowOf(node) ? 1 : 0,
        nth,
        role: names.role,
        ariaLabel: names.ariaLabel,
        hook: names.hook,
        hookCount: names.hookCount,
      },
      // Only elements without children have these, so none inherits them.
      leafKeys: isEmpty && {
        missingGlyph: missingIcon(node, paint),
        hiddenWidth: (name === "input" && node.scrollWidth - node.clientWidth) || null,
      },
      opacity,
      inner,
      absolute: position !== "static" || holdsFixed ? inner : cut(parent.absolute),
      fixed: holdsFixed ? inner : cut(parent.fixed),
      window: parent.window,
      skipsContent: display !== "inline" && style.contentVisibility === "hidden",
      style,
      counts: null,
      values: null,
      isHolder: false,
    };
  };

  const root = (view, x, y) => {
    const style = view.getComputedStyle(view.document.documentElement);
    return {
      opacity: Number(style?.opacity || 1),
      inner: NO_CLIP,
      absolute: NO_CLIP,
      fixed: NO_CLIP,
      window: [x, y, x + view.innerWidth, y + view.innerHeight],
      // The root's overflow, or else the body's, is the viewport's (CSS Overflow 3).
      takesOverflow: style?.overflow === "visible",
    };
  };

  return { address, count, element, missingGlyph, root };
}
