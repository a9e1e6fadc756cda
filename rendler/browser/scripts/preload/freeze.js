// After `freeze` nothing moves, so that the screenshot shows what the VDOM says.
// For a tall screenshot the window is scrolled, or resized for a moment: the page must get no event
// for that, nor for the pointer that it moves under, and run no transition.
// `mute` keeps those events from it for a while.
(clock) => {
  const { apply } = Reflect;
  const { CSSStyleSheet, matchMedia } = window;
  let isFrozen = false;

  const suppress = (event) => isFrozen && event.stopImmediatePropagation();
  const moves = ["move", "over", "out", "enter", "leave"].flatMap((x) => [`mouse${x}`, `pointer${x}`]);
  for (const type of ["resize", "scroll", "scrollend", ...moves]) addEventListener(type, suppress, true);
  window.matchMedia = function () {
    const query = apply(matchMedia, window, arguments);
    query.addEventListener("change", suppress);
    return query;
  };
  for (const name of ["ResizeObserver", "IntersectionObserver"]) {
    window[name] = class extends window[name] {
      constructor(callback, ...rest) {
        const unlessFrozen = function () {
          if (!isFrozen) apply(callback, this, arguments);
        };
        super(unlessFrozen, ...rest);
      }
    };
  }
  const freeze = () => {
    isFrozen = true;
    clock.freeze();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("@layer { *, ::before, ::after { transition: none !important } }");
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  };
  return { freeze, mute: ({ isMuted }) => void (isFrozen = isMuted) };
}
