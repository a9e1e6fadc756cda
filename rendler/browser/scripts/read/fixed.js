// Tells what `position: fixed` is fixed to: the window, unless an ancestor holds it and takes it
// along when the page scrolls (CSS Positioned Layout 3, 2.1).
(tree) => {
  const HOLDING = ["transform", "translate", "rotate", "scale", "perspective", "filter", "backdropFilter"];
  const holds = (style) =>
    !/^(inline|contents)$/.test(style.display) &&
    (HOLDING.some((name) => (style[name] || "none") !== "none") ||
      style.transformStyle === "preserve-3d" ||
      /transform|translate|rotate|scale|perspective|filter/.test(style.willChange) ||
      /paint|layout|content|strict/.test(style.contain));
  const isOnTop = (element) => Element.prototype.matches.call(element, ":modal, :popover-open");

  // Innermost first. With a `pseudo`, they are those of that part of the element.
  const stylesAround = (element, pseudo) => {
    const around = [];
    for (let each = element; each; each = isOnTop(each) ? null : tree.parentOf(each)) {
      if (pseudo || each !== element) around.push({ element: each, style: getComputedStyle(each) });
    }
    return around;
  };
  const isToWindow = (element, pseudo) =>
    !stylesAround(element, pseudo).some(
      // A filter on the root holds nothing (Filter Effects 1, 5).
      ({ element: each, style }) => (tree.parentOf(each) ? holds(style) : style.transform !== "none"),
    );

  return { holds, isOnTop, isToWindow, stylesAround };
}
