// Whether one thing is meant to lie on another. Each is one of the contents, or a painted box, with
// the `path` of boxes that leads to it from the nearest box that holds both.
({ rects, layout, paint, intent }) => {
  const LOGO = 130; // px: the most height of a picture that is no backdrop
  const ICON = 48; // px
  const NEAR = 3; // boxes of a path, within one component
  const STACKED = 0.85; // the share that two boxes have in common if they take turns in one place
  const { pathOf, contentsIn } = layout;

  const isIn = (a, b) => rects.shareIn(a.rect, b.rect) > 0.7;
  const isPut = ({ path }) =>
    path.some((box) => intent.isPlaced(box) || rects.SIDES.some((side) => intent.isPulled(box, side)));
  const isField = ({ kind, box, path }) => kind === "control" && box.name !== "button" && path.length <= NEAR;

  // A floating label, an icon or a button.
  const isSetIntoField = (field, other) =>
    isField(field) && (other.kind === "text" ? isPut(other) || isPut(field) : isIn(other, field));

  const isBadge = (under, above) =>
    (under.kind !== "text" || under.words.length < 3) &&
    above.path.some((box) => intent.isPlaced(box) && Math.max(box.rect.width, box.rect.height) <= ICON);

  // The knob of a switch, or one of a stack of avatars.
  const isWidget = (under, above) => {
    const [lower, upper] = [under, above].map(({ path, box }) => path.at(-1) ?? box);
    const fits = ({ rect }, width) => rect.width <= width && rect.height <= ICON;
    const isStack = [lower, upper].every((box) => fits(box, ICON) && (box.kind || paint.fill(box).paints));
    return (
      (isPut(under) || isPut(above)) &&
      (isStack || (fits(upper.parent, 2 * ICON) && paint.fill(upper.parent).paints))
    );
  };

  // Such as one that copies it. Long lines run on under it.
  const isButtonOnCode = (under, above) =>
    isPut(above) &&
    (intent.hasAbove(under.box, "pre") ||
      Boolean(
        layout.paneOf(under.clip)?.scrollsX && layout.paneOf(above.clip) !== layout.paneOf(under.clip),
      ));

  // A caption, or anything on a picture that is large or has been put behind it.
  const isOnBackdrop = (under, above) => {
    if (under.kind !== "image") return false;
    const isCaption = contentsIn(above.path.at(-1) ?? above.box).every((each) => isIn(each, under));
    const isLogo = intent.isNamed(under.path, /logo|brand/i) || under.path.some(({ name }) => name === "a");
    const isLarge = under.rect.height > LOGO;
    return isCaption || (isPut(under) && (isLarge || !isLogo)) || (isPut(above) && isLarge);
  };

  // Slides, the sides of a card, or a text and its copy that serves as a shadow.
  const takesTurns = (under, above) => {
    const offset = Math.hypot(under.rect.left - above.rect.left, under.rect.top - above.rect.top);
    if (above.kind === "text") return under.words === above.words && offset < under.size / 2;
    const isEmpty = !above.kind && !paint.fill(above.box).hasImage && !contentsIn(above.box).length;
    const isAlike = (a, b) => Math.min(rects.shareIn(a, b), rects.shareIn(b, a)) > STACKED;
    const holders = pathOf(under.box).slice(0, -2);
    return !isEmpty && above.path.some(({ rect }) => holders.some((box) => isAlike(rect, box.rect)));
  };

  const isCarouselsButton = (under, above) =>
    isPut(above) && intent.hasAbove(above.box, "button, a") && intent.isNamedCarousel(pathOf(under.box));

  // Before any scrolling, one that sticks to the top is still where the flow has put it.
  const isAtRest = ({ position, style }) =>
    position === "sticky" && [style.right, style.bottom, style.left].every((each) => each === "auto");
  // Scrolling brings out what is under a pinned box, unless that is a header or a sidebar, or
  // a bar at the foot of the window and the page is at its end.
  const canBeScrolledApart = (under, above) => {
    const [lower, upper] = [under, above].map(({ box: { pinned } }) =>
      pinned && !isAtRest(pinned) ? pinned : null,
    );
    if (lower === upper) return false;
    if (lower || upper.position === "sticky" || under.kind === "image") return true;
    if (intent.veils.some((box) => paint.isAbove({ box }, under))) return true;
    if (above.isAtEnd) return false;
    const { top, left, right, width, height } = upper.rect;
    const isHeader = top < 2 && height < innerHeight / 2 && width > innerWidth / 2;
    const isSidebar =
      (left < 2 || right > innerWidth - 2) && height > 0.8 * innerHeight && width < innerWidth / 2;
    return !isHeader && !(isSidebar && rects.shareIn(under.rect, { ...upper.rect, bottom: Infinity }) < 0.9);
  };

  return (under, above) =>
    canBeScrolledApart(under, above) ||
    [under, above].some(
      (each) => intent.isFloating(each.path) || intent.isOrnament(each) || intent.isTurned(each.box),
    ) ||
    isSetIntoField(under, above) ||
    isSetIntoField(above, under) ||
    [isBadge, isWidget, isButtonOnCode, isOnBackdrop, takesTurns, isCarouselsButton].some((test) =>
      test(under, above),
    );
}
