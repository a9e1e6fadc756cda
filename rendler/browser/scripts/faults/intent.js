// Signs that a page's author meant what would else be a fault.
(tree, rects, { boxes, pathOf }) => {
  const SLIDING = new RegExp(
    "carousel|slider|slides|swiper|slick|splide|glide|embla|flickity|owl-|" +
      "marquee|(?<!s)ticker|scroller|parallax",
    "i",
  );
  const FLOATING = new RegExp(
    "dialog|modal|popup|popover|tooltip|listbox|dropdown|drawer|off-?canvas|toast|snackbar|" +
      "cookie|consent|gdpr|lightbox|preloader|ribbon|badge",
    "i",
  );
  const OPENED =
    "dialog, [role=dialog], [role=menu], [aria-modal], [popover], details[open] > :not(summary), " +
    "[aria-expanded=true] + *";
  const CONSENT = /cookie|consent|gdpr/i;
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
    fillsWindow,
    isMoved,
    isPlaced,
    isPulled,
    isTurned,
    isNamed,
    hasAbove,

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
        pathOf(box).some(({ style }) => /blur\([1-9]/.test(style.filter)) ||
        pathOf(box)
          .slice(0, 2)
          .some(({ element }) => attribute(element, "aria-hidden") === "true")),

    isNamedCarousel: (some) => isNamed(some, SLIDING),

    isInactive: (box) =>
      hasAbove(box, ":disabled, [aria-disabled=true], [inert]") ||
      isNamed(pathOf(box).slice(0, 3), /disabled|spoiler|skeleton|placeholder/i) ||
      (box.name === "span" &&
        box.style.cursor === "pointer" &&
        box.style.color === box.style.backgroundColor),
  };
}
