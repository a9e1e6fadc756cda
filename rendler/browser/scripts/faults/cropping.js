// Whether a box is meant to cut what is in it. `path` leads from what is cut to that `clipper`.
({ rects, layout, intent }) => {
  const ARROW = /^([‹›<>«»←→❮❯◀▶⟨⟩]|next|prev(ious)?)$/i;
  const STEERING = /prev(?!iew)|(?<!_)next|(?<!n)arrow|dots?\b|chevron|(nav|tabs?)-more\b/i;
  const FOLDED = /collaps|expand|truncat|clamp|read-?more|show-?more|teaser|excerpt|accordion|spoiler/i;
  const UNFOLDS = /\b(more|expand|show all|see all|continue reading|mehr|plus|más|meer)\b/i;
  const NEAR = 100; // px from a carousel to its buttons
  const { scrollable, pathOf, paneOf, contentsIn } = layout;
  const { isNamed, hasAbove } = intent;

  const hasTransition = ({ style }, properties) =>
    /[1-9]/.test(style.transitionDuration) && properties.test(style.transitionProperty);
  const movesForEver = ({ element }) =>
    element.getAnimations().some((each) => each.effect.getComputedTiming().endTime === Infinity);

  // A script moves the whole page as the window scrolls, or a dialog has locked it.
  const isHeldPage = (clipper) =>
    intent.fillsWindow(clipper) &&
    (clipper.pinned ? scrollable > innerHeight / 2 : intent.veils.some(({ style }) => !(style.zIndex < 0)));

  const isCarousel = (path, clipper) => {
    const isTrack = ({ children, element, rect }) =>
      children && (element.scrollWidth > clipper.rect.width || rect.height > 1.5 * clipper.rect.height);
    const slides = (box) =>
      isTrack(box) && (intent.isMoved(box) || hasTransition(box, /all|transform|translate|left|margin/));
    // Slides that fill their window lie wholly beyond it, or wholly in it.
    const isSlide = ({ rect }) =>
      Math.abs(rect.width - clipper.rect.width) < 2 &&
      rects.shareIn(rect, clipper.rect) < 0.02 &&
      Math.abs(rect.top - clipper.rect.top) < 40;
    return (
      intent.isNamedCarousel([...path, ...pathOf(clipper).slice(0, 3)]) ||
      path.some((box) => isSlide(box) || slides(box) || movesForEver(box))
    );
  };

  const hasButtons = (clipper) =>
    contentsIn(clipper.parent).some(
      ({ box, words, rect }) =>
        rects.meet(rect, rects.grown(clipper.rect, NEAR)) &&
        (ARROW.test(words ?? "") ||
          isNamed(pathOf(box).slice(0, 3), STEERING) ||
          hasAbove(box, "[aria-label*=next i], [aria-label*=prev i]")),
    );
  // As a table's head or foot does.
  const followsPane = (clipper) =>
    contentsIn(pathOf(clipper).slice(0, 3).at(-1)).some(({ clip }) => {
      const pane = paneOf(clip);
      return pane?.scrollsX && Math.abs(pane.box.element.scrollWidth - clipper.element.scrollWidth) < 20;
    });
  const isScrolledByScript = (clipper, isSideways) => {
    const { element, style, rect } = clipper;
    if (style.scrollSnapType !== "none" || element.scrollLeft || element.scrollTop) return true;
    return (
      isSideways &&
      (clipper.isSteered ??= followsPane(clipper) || (rect.height < innerHeight && hasButtons(clipper)))
    );
  };

  // It ends in an ellipsis or fades out, or something unfolds it.
  const isShortened = (path, clipper, isSideways) => {
    if ([...path, clipper].some(({ style }) => style.webkitLineClamp > 0 || style.maskImage !== "none"))
      return true;
    // A cell of a calendar or a spreadsheet shows what fits.
    if (hasAbove(clipper, "[role=gridcell]")) return true;
    if (isSideways) return clipper.style.textOverflow !== "clip";
    const nearby = pathOf(clipper).slice(0, 2);
    const fades = (style) => style.content !== "none" && /gradient/.test(style.backgroundImage);
    const unfolds = (next) =>
      next.matches("[aria-expanded], :has(> [aria-expanded])") ||
      (next.textContent.length < 40 && UNFOLDS.test(next.textContent));
    const next = clipper.element.nextElementSibling;
    return (
      isNamed(nearby, FOLDED) ||
      hasTransition(clipper, clipper.style.maxHeight === "none" ? /height/ : /all|height/) ||
      nearby.some(({ element }) => fades(getComputedStyle(element, "::after"))) ||
      Boolean(next && unfolds(next))
    );
  };

  return (path, clipper, isSideways) => {
    if (isCarousel(path, clipper) || (!isSideways && isHeldPage(clipper))) return true;
    const isPage = !clipper.parent?.parent;
    return !isPage && (isScrolledByScript(clipper, isSideways) || isShortened(path, clipper, isSideways));
  };
}
