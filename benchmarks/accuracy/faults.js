// The faults, by kind and variant. `fits` says whether a visible element can have one.
// `apply` takes the element, a size from 0 to 2, and a number to choose by.
(dom) => {
  const { css, box, tag, style, ownTexts } = dom;
  const all = (...tests) => (element) => tests.every((test) => test(element));
  const isClear = (color) => /^rgba\(.*, 0\)$/.test(color);

  const hasText = (e) => ownTexts(e).length > 0 && !/^(TEXTAREA|OPTION)$/.test(tag(e));
  const hasFill = (e) => !isClear(css(e).backgroundColor);
  const hasBorder = (e) => ["Top", "Bottom"].some((s) => parseFloat(css(e)[`border${s}Width`]));
  const isReplaced = (e) => /^(IMG|SVG|INPUT|SELECT|TEXTAREA|BUTTON)$/.test(tag(e));
  const hasInk = (e) => isReplaced(e) || hasFill(e) || hasBorder(e) || !!e.innerText?.trim();
  const isPainted = (e) => hasFill(e) || hasBorder(e) || isReplaced(e);
  const isBox = (e) => isReplaced(e) || !/^(inline|contents|table-.*)$/.test(css(e).display);
  const isBlock = (e) => /^(block|flex|grid|list-item|table)$/.test(css(e).display);
  const isStatic = (e) => css(e).position === "static";
  const isGlyph = (e) => !e.innerText?.trim() && /^".+"/.test(css(e, "::before").content);
  const isSmall = (e) => Math.max(box(e).width, box(e).height) <= 40;
  const isIcon = (e) => isSmall(e) && (/^(IMG|SVG)$/.test(tag(e)) || isGlyph(e));
  const isTall = (e) => box(e).height >= 36;
  const isWide = (e) => box(e).width >= 60;
  const isImage = (e) =>
    tag(e) === "IMG" && e.naturalWidth > 0 && e.src.startsWith(location.origin) && !e.srcset;
  const isSoleUse = (e) => [...document.images].filter((each) => each.src === e.src).length === 1;
  const follows = (e) => {
    const above = e.previousElementSibling;
    const gap = above && box(e).top - box(above).bottom;
    return above && hasInk(above) && box(above).height >= 14 && gap >= -1 && gap <= 30;
  };
  const leads = (e) => e.nextElementSibling && follows(e.nextElementSibling);
  const rise = (e, size) =>
    box(e).top - box(e.previousElementSibling).bottom +
    Math.min(box(e.previousElementSibling).height, [14, 24, 48][size]);
  const lays = (pattern) => (e) => pattern.test(css(e).display) && e.children.length > 1;
  const px = (value) => `${Math.round(value)}px`;
  const plus = (e, property, amount) => px(parseFloat(css(e)[property]) + amount);

  const restyle = (fits, properties) => ({
    fits,
    apply: (element, size, pick) => style(element, properties(element, size, pick)),
  });
  const fixed = (fits, properties) => restyle(fits, () => properties);
  const exactly = (axis, length) => ({
    "box-sizing": "border-box",
    [axis]: px(length),
    [`min-${axis}`]: px(length),
    [`max-${axis}`]: px(length),
  });

  const HUES = [[200, 30, 30], [20, 130, 60], [30, 80, 210], [230, 150, 0], [140, 50, 170]];
  const hue = (pick) => `rgb(${HUES[pick % HUES.length]})`;
  const tint = (color, size, pick) =>
    `color-mix(in srgb, ${hue(pick)} ${[30, 60, 100][size]}%, ${color})`;

  const WORD = /\p{L}{3,}/gu;
  const wordsOf = (e) =>
    ownTexts(e).flatMap((text) => [...text.data.matchAll(WORD)].map((word) => [text, word]));
  const reword = (change) => ({
    fits: (e) => hasText(e) && wordsOf(e).length > 0,
    apply: (element, _, pick) => {
      const words = wordsOf(element);
      const [text, { 0: word, index }] = words[pick % words.length];
      const [head, tail] = [text.data.slice(0, index), text.data.slice(index + word.length)];
      dom.write(text, head + change(word) + tail);
    },
  });

  const SHIFTS = [10, 24, 60];
  return {
    missing: {
      removed: { fits: hasInk, apply: dom.remove },
      "display-none": fixed(hasInk, { display: "none" }),
    },
    invisible: {
      visibility: fixed(hasInk, { visibility: "hidden" }),
      opacity: fixed(hasInk, { opacity: "0" }),
      "clear-text": fixed(hasText, { color: "transparent" }),
    },
    moved: {
      margin: restyle(all(hasInk, isBox), (e, size) => ({
        "margin-left": plus(e, "marginLeft", SHIFTS[size]),
      })),
      transform: restyle(all(hasInk, isBox), (_, size, pick) => ({
        transform: `translate${pick % 2 ? "X" : "Y"}(${SHIFTS[size]}px)`,
      })),
      offset: restyle(all(hasInk, isStatic), (_, size, pick) => ({
        position: "relative",
        [pick % 2 ? "left" : "top"]: px(SHIFTS[size]),
      })),
    },
    overlapping: {
      margin: restyle(all(hasInk, isBlock, follows), (e, size) => ({
        "margin-top": plus(e, "marginTop", -rise(e, size)),
      })),
      offset: restyle(all(hasInk, isBlock, isStatic, follows), (e, size) => ({
        position: "relative",
        top: px(-rise(e, size)),
      })),
      "out-of-flow": fixed(all(hasInk, isBlock, isStatic, leads), { position: "absolute" }),
    },
    clipped: {
      height: restyle(all(hasInk, isBox, isTall), (e, size) => ({
        ...exactly("height", box(e).height * [0.7, 0.5, 0.3][size]),
        overflow: "hidden",
      })),
      width: restyle(all(hasText, isBox, isWide), (e, size) => ({
        ...exactly("width", box(e).width * [0.7, 0.5, 0.3][size]),
        overflow: "hidden",
        "white-space": "nowrap",
      })),
      "clip-path": restyle(all(hasInk, isBox), (_, size) => ({
        "clip-path": `inset(0 0 ${[35, 50, 65][size]}% 0)`,
      })),
    },
    resized: {
      narrower: restyle(all(hasInk, isBox, isWide), (e, size) =>
        exactly("width", box(e).width * [0.85, 0.7, 0.5][size]),
      ),
      wider: restyle(all(isPainted, isBox, (e) => box(e).width < 500), (e, size) =>
        exactly("width", box(e).width * [1.2, 1.5, 2][size]),
      ),
      taller: restyle(all(isPainted, isBox), (e, size) =>
        exactly("height", box(e).height + [16, 40, 90][size]),
      ),
      scaled: restyle(all(hasInk, isBox), (_, size) => ({ scale: `${[0.85, 1.3, 0.6][size]}` })),
    },
    recoloured: {
      text: restyle(hasText, (e, size, pick) => ({ color: tint(css(e).color, size, pick) })),
      background: restyle(hasFill, (e, size, pick) => ({
        "background-color": tint(css(e).backgroundColor, size, pick),
      })),
      "no-background": fixed(hasFill, { "background-color": "transparent" }),
    },
    "font-size": {
      larger: restyle(hasText, (e, size) => ({
        "font-size": px(parseFloat(css(e).fontSize) * [1.15, 1.35, 1.8][size]),
      })),
      smaller: restyle(hasText, (e, size) => ({
        "font-size": px(parseFloat(css(e).fontSize) * [0.87, 0.75, 0.6][size]),
      })),
    },
    sideways: {
      width: restyle(all(hasInk, isBlock), (e, size) =>
        exactly("width", innerWidth - box(e).left + [40, 150, 500][size]),
      ),
      margin: restyle(all(hasInk, isBlock, (e) => box(e).width > 500), (e, size) => ({
        "margin-right": px(box(e).right - innerWidth - [40, 150, 500][size]),
      })),
      "no-wrap": fixed(all(hasText, isBlock, isTall), { "white-space": "nowrap" }),
    },
    "broken-image": {
      "wrong-path": {
        fits: isImage,
        apply: (e) => dom.set(e, "src", e.src.replace(/\/(?=[^/]*$)/, "/v2/")),
      },
      // The server loses the file. Seeding stands in for that.
      "not-found": {
        fits: all(isImage, isSoleUse),
        file: (e) => e.src,
        apply: (e) => dom.set(e, "src", "/lost"),
      },
    },
    "lost-stylesheet": {
      "not-found": {
        among: () => [...document.querySelectorAll("link[rel=stylesheet]")],
        fits: (e) => e.sheet && e.href.startsWith(location.origin),
        file: (e) => e.href,
        apply: (e) => dom.set(e, "media", "not all"),
      },
    },
    word: {
      replaced: reword((word) => (word.length > 6 ? "undefined" : "null")),
      dropped: reword(() => ""),
      misspelt: reword((word) => word[0] + word[2] + word[1] + word.slice(3)),
    },
    icon: {
      removed: { fits: isIcon, apply: dom.remove },
      hidden: fixed(isIcon, { visibility: "hidden" }),
      "no-glyph": {
        fits: all(isIcon, isGlyph),
        apply: (e) => dom.styleBefore(e, "content: none;"),
      },
    },
    paint: {
      "border-colour": restyle(hasBorder, (_, __, pick) => ({ "border-color": hue(pick) })),
      "no-border": fixed(hasBorder, { "border-color": "transparent" }),
      shadow: restyle(all(isPainted, isBox), (_, size) => ({
        "box-shadow": `0 ${2 + 2 * size}px ${4 + 6 * size}px rgba(0, 0, 0, 0.5)`,
      })),
      gradient: restyle(hasFill, (_, size, pick) => ({
        "background-image": `linear-gradient(transparent, ${tint("transparent", size, pick)})`,
      })),
      underline: restyle(hasText, (e) => ({
        "text-decoration-line": css(e).textDecorationLine === "none" ? "underline" : "none",
      })),
      filter: restyle(hasInk, (_, size) => ({
        filter: ["grayscale(1)", "blur(1.5px)", "invert(1)"][size],
      })),
      radius: restyle(all(isPainted, isBox), (e) => ({
        "border-radius": parseFloat(css(e).borderTopLeftRadius) > 6 ? "0" : "18px",
      })),
      before: {
        fits: (e) => hasText(e) && css(e, "::before").content === "none",
        apply: (e, size, pick) =>
          dom.styleBefore(
            e,
            `content: ""; position: absolute; padding: ${4 + 3 * size}px;
             background: ${hue(pick)};`,
          ),
      },
      "svg-fill": {
        fits: (e) => tag(e) === "SVG",
        apply: (e, _, pick) => {
          for (const shape of e.querySelectorAll("*")) {
            const used = ["fill", "stroke"].filter((name) => css(shape)[name] !== "none");
            style(shape, Object.fromEntries(used.map((name) => [name, hue(pick)])));
          }
        },
      },
    },
    collapsed: {
      "to-block": fixed(lays(/flex|grid/), { display: "block" }),
      "to-column": fixed(lays(/flex/), { "flex-direction": "column" }),
      "one-track": fixed(lays(/grid/), { "grid-template-columns": "1fr" }),
      "no-float": fixed((e) => hasInk(e) && css(e).float !== "none", { float: "none" }),
    },
    "text-align": {
      centre: fixed(all(hasText, isBox), { "text-align": "center" }),
      right: fixed(all(hasText, isBox), { "text-align": "right" }),
    },
    "line-height": {
      looser: restyle(all(hasText, isBlock), (_, size) => ({
        "line-height": `${[2, 2.4, 3][size]}`,
      })),
      tighter: restyle(all(hasText, isBlock, isTall), (_, size) => ({
        "line-height": `${[1, 0.85, 0.7][size]}`,
      })),
    },
    padding: {
      more: restyle(all(hasInk, isBox), (e, size) => ({
        "padding-top": plus(e, "paddingTop", [8, 16, 32][size]),
        "padding-left": plus(e, "paddingLeft", [8, 16, 32][size]),
      })),
      none: fixed((e) => hasInk(e) && parseFloat(css(e).paddingLeft) >= 8, { padding: "0" }),
    },
    "z-order": {
      sunk: fixed((e) => hasInk(e) && !isStatic(e), { "z-index": "-1" }),
    },
    // These two give back the element to blame, since it is not the one that they were given.
    added: {
      twice: {
        fits: (e) => hasInk(e) && box(e).height < 300,
        apply: (e) => dom.addAfter(e, e.cloneNode(true)),
      },
      message: {
        fits: all(hasInk, isBlock),
        apply: (e) => dom.addAfter(e, dom.make("p", "", "Warning: undefined index on line 42")),
      },
    },
  };
}
