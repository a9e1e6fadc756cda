// Signs that a page's author meant what would else be a fault.
(tree, rects, { boxes, scrollable, pathOf, paneOf, contentsIn }) => {
  const SLIDING =
    /carousel|slider|slides|swiper|slick|splide|glide|embla|flickity|owl-|marquee|ticker|scroller|parallax/i;
  const FLOATING = new RegExp(
    "dialog|modal|popup|popover|tooltip|listbox|dropdown|drawer|off-?canvas|toast|snackbar|" +
      "cookie|consent|gdpr|lightbox|preloader|ribbon|badge",
    "i",
  );
  const OPENED =
    "dialog, [role=dialog], [role=menu], [aria-modal], [popover], details[open] > :not(summary), " +
    "[aria-expanded=true] + *";
  const ARROW = /^([‹›<>«»←→❮❯◀▶⟨⟩]|next|prev(ious)?)$/i;
  const CONSENT = /cookie|consent|gdpr/i;
  const FOLDED = /collaps|expand|truncat|clamp|read-?more|show-?more|teaser|excerpt|accordion|spoiler/i;
  const UNFOLDS = /\b(more|expand|show all|see all|continue reading|mehr|plus|más|meer)\b/i;
  const { attribute } = tree;

  const namesOf = (box) =>
    (box.names ??= [
      box.name,
      ...["id", "class", "role", "aria-roledescription"].map((name) => attribute(box.element, name)),
    ].join(" "));
  // Classes on the root and the body tell of the page's state or its libraries.
  const isNamed = (boxes, pattern) => boxes.some((box) => box.parent?.parent && pattern.test(namesOf(box)));
  const hasAbove = (box, selector) =>
    pathOf(box).some(({ element }) => Element.prototype.matches.call(element, selector));
  const isMoved = ({ style, isBlock }) =>
    isBlock &&
    (!/^(none|matrix\(1, 0, 0, 1, 0, 0\))$/.test(style.transform) ||
      [style.translate, style.scale].some((each) => each !== "none"));
  const animates = ({ element, style }, properties) =>
    (/[1-9]/.test(style.transitionDuration) && properties.test(style.transitionProperty)) ||
    element.getAnimations().some((each) => each.effect.getComputedTiming().endTime === Infinity);

  // Its box is then larger than what it paints.
  const isTurned = (box) =>
    pathOf(box).some((each) => {
      const { transform, rotate, writingMode } = each.style;
      const skews = () =>
        !/^(none|matrix\([^,]+, 0, 0,)/.test(transform) &&
        Math.abs(new DOMMatrix(transform).b) + Math.abs(new DOMMatrix(transform).c) > 0.02;
      return (each.isTurned ??=
        skews() || !/^(none|0deg)$/.test(rotate) || !writingMode.startsWith("horizontal"));
    });

  // It has been put where it is, and not left there by the flow.
  const isPlaced = (box) => {
    const { position, style } = box;
    const isOffset =
      position === "relative" && [style.top, style.left].some((each) => Math.abs(parseFloat(each)) > 3);
    return position === "absolute" || position === "fixed" || isOffset || isMoved(box);
  };
  const isPulled = ({ style }, side) => parseFloat(style.getPropertyValue(`margin-${side}`)) < -3;

  const hasButtonsBeside = (box) =>
    contentsIn(box.parent ?? box).some(
      ({ box: each, words }) =>
        ARROW.test(words ?? "") ||
        isNamed(pathOf(each).slice(0, 3), /prev(?!iew)|next|arrow|dots?\b|chevron|-more\b/i) ||
        hasAbove(each, "[aria-label*=next i], [aria-label*=prev i]"),
    );
  // As a table's head or foot does, by a script.
  const followsPane = (box) =>
    contentsIn(pathOf(box).slice(0, 3).at(-1)).some(({ clip }) => {
      const pane = paneOf(clip);
      return pane?.scrollsX && Math.abs(pane.box.element.scrollWidth - box.element.scrollWidth) < 20;
    });

  const fillsWindow = ({ rect }) => rects.shareIn(rects.of(0, 0, innerWidth, innerHeight), rect) > 0.95;
  const veils = boxes.filter(
    (box) =>
      box.position === "fixed" &&
      fillsWindow(box) &&
      box.style.visibility === "visible" &&
      box.style.backgroundColor !== "rgba(0, 0, 0, 0)",
  );
  // A tooltip or a menu hangs on the outside of what it belongs to.
  const hangsOn = ({ rect, parent, position }) =>
    position === "absolute" &&
    parent.position !== "static" &&
    Math.min(parent.rect.width, parent.rect.height) > 8 &&
    parent.rect.height < 80 &&
    rects.shareIn(rect, parent.rect) < 0.1 &&
    rects.meet(rects.grown(rect, 40), parent.rect);

  return {
    veils, // what dims the page behind a dialog or a drawer
    isPlaced,
    isPulled,
    isTurned,
    isNamed,
    hasAbove,

    // A carousel or a ticker: `path` leads from what is cut to the box that cuts it.
    isSliding(path, clipper) {
      const isTrack = (box) =>
        box.element.scrollWidth > clipper.rect.width || box.rect.height > 1.5 * clipper.rect.height;
      const slides = (box) =>
        isTrack(box) && (isMoved(box) || animates(box, /all|transform|translate|left|margin/));
      // Slides that fill their window lie wholly beyond it, or wholly in it.
      const isSlide = ({ rect }) =>
        Math.abs(rect.width - clipper.rect.width) < 2 &&
        rects.shareIn(rect, clipper.rect) < 0.02 &&
        Math.abs(rect.top - clipper.rect.top) < 40;
      const isPage = !clipper.parent?.parent;
      return (
        // A script moves the whole page as the window scrolls, or a dialog has locked it.
        (fillsWindow(clipper) && (clipper.pinned ? scrollable > innerHeight / 2 : veils.length > 0)) ||
        isNamed([...path, ...pathOf(clipper).slice(0, 3)], SLIDING) ||
        path.some((box) => isSlide(box) || slides(box) || animates(box, /^$/)) ||
        (!isPage &&
          (clipper.style.scrollSnapType !== "none" ||
            clipper.element.scrollLeft !== 0 ||
            clipper.element.scrollTop > 0 ||
            (clipper.isSteered ??=
              followsPane(clipper) || (clipper.rect.height < innerHeight && hasButtonsBeside(clipper)))))
      );
    },

    // It ends in an ellipsis or fades out, or something unfolds it.
    isShortened(path, clipper, isSideways) {
      const fades = (style) => style.content !== "none" && /gradient/.test(style.backgroundImage);
      if ([...path, clipper].some(({ style }) => style.webkitLineClamp > 0 || style.maskImage !== "none"))
        return true;
      // A cell of a calendar or a spreadsheet shows what fits.
      if (hasAbove(clipper, "[role=gridcell]")) return true;
      if (isSideways) return clipper.style.textOverflow !== "clip";
      const nearby = pathOf(clipper)
        .slice(0, 2)
        .filter((box) => box.parent?.parent || box === clipper);
      const next = clipper.element.nextElementSibling;
      return (
        isNamed(nearby, FOLDED) ||
        animates(clipper, /all|height/) ||
        nearby.some(({ element }) => fades(getComputedStyle(element, "::after"))) ||
        Boolean(
          next &&
          (next.matches("[aria-expanded], :has(> [aria-expanded])") ||
            (next.textContent.length < 40 && UNFOLDS.test(next.textContent))),
        )
      );
    },

    // A dialog, an open menu, a cookie banner or a badge: `path` leads to it from its layer.
    isFloating: (path) =>
      path.filter(isPlaced).some((box) => {
        const { element } = box;
        const isConsent = () => element.textContent.length < 2000 && CONSENT.test(element.textContent);
        return (
          isNamed(pathOf(box).slice(0, 2), FLOATING) || hasAbove(box, OPENED) || hangsOn(box) || isConsent()
        );
      }),

    // A watermark, a blurred teaser, a large quotation mark or a letter that serves as an icon.
    isOrnament: ({ kind, words, size, box }) =>
      kind === "text" &&
      (!/[\p{L}\p{N}]/u.test(words) ||
        (size >= 56 && box.opacity < 0.5) ||
        pathOf(box).some(({ style }) => style.filter.includes("blur")) ||
        pathOf(box)
          .slice(0, 2)
          .some(({ element }) => attribute(element, "aria-hidden") === "true")),

    isInCarousel: (box) => isNamed(pathOf(box), SLIDING),

    isInactive: (box) =>
      hasAbove(box, ":disabled, [aria-disabled=true], [inert]") ||
      isNamed(pathOf(box).slice(0, 3), /disabled|spoiler|skeleton|placeholder/i) ||
      (box.name === "span" &&
        box.style.cursor === "pointer" &&
        box.style.color === box.style.backgroundColor),
  };
}
