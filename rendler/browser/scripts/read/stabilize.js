// Makes a document or shadow root look the same in every browser and at every moment.
// Adds each image that did not load to `broken`, with its alt.
(root, { hide, failed, unanswered }, broken) => {
  const force = (element, property, value) =>
    element.style?.setProperty?.(property, value, "important");
  const styleOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element);

  // Puts a grey box in a broken image's place, of the size that its attributes ask for.
  const replaceBroken = (image) => {
    const [width, height] = ["width", "height"].map((name) => parseInt(image.getAttribute(name)));
    const side = image.getAttribute("alt") === "" ? 0 : 24;
    if (styleOf(image).display === "inline") force(image, "display", "inline-block");
    if (width && height && styleOf(image).aspectRatio.startsWith("auto")) {
      force(image, "aspect-ratio", `${width} / ${height}`);
    }
    const hatching = "repeating-linear-gradient(45deg, #ddd 0 8px, #eee 8px 16px)";
    const isBeacon = width <= 2 && height <= 2;
    force(image, "content", isBeacon ? "linear-gradient(transparent, transparent)" : hatching);
    if (!isBeacon) force(image, "background", hatching); // for its padding
    force(image, "contain", "size");
    force(image, "contain-intrinsic-size", `${width || side}px ${height || side}px`);
    // WebKit gives it no height in a column of a flex box.
    const isAuto = () => String(image.computedStyleMap?.().get("height")) === "auto";
    if (image.offsetWidth && !image.offsetHeight && isAuto()) force(image, "min-height", `${side}px`);
    broken.set(image, image.getAttribute("alt"));
    image.alt = "broken"; // Browsers give an image with an empty text no box.
  };

  // What scrolling drives is held as it is when its subject, below the first screen, is in the
  // middle of the window.
  const showAsInView = (animation) => {
    const { subject, source, axis } = animation.timeline ?? {};
    const isByWindow = subject && source === document.scrollingElement && /block|y/.test(axis);
    if (!isByWindow || subject.getBoundingClientRect().top < innerHeight) return;
    animation.pause();
    animation.currentTime = CSS.percent(50);
  };

  const stopAnimations = () => {
    for (const animation of root.getAnimations()) {
      if (animation.timeline !== (root.ownerDocument ?? root).timeline) showAsInView(animation);
      else if (animation.effect.getComputedTiming().endTime < Infinity && animation.playbackRate) {
        animation.finish();
      } else {
        animation.pause();
        animation.currentTime = 0;
      }
    }
  };

  for (const selector of hide) {
    for (const element of root.querySelectorAll(selector)) force(element, "display", "none");
  }
  // What failed to load is the same fault in every browser, but each has its own way to show it.
  for (const frame of root.querySelectorAll("iframe[src]")) {
    if (unanswered.includes(frame.src.split("#")[0])) force(frame, "visibility", "hidden");
  }
  for (const image of root.querySelectorAll("img")) {
    if (broken.has(image)) continue;
    const source = image.currentSrc || image.src;
    // In some versions of Firefox a valid SVG has no natural width either.
    const maybeValid = /\.svg\b|^data:image\/svg/.test(source) && !failed.includes(source);
    const takesRoom = image.alt || (image.hasAttribute("width") && image.hasAttribute("height"));
    if (source ? image.complete && !image.naturalWidth && !maybeValid : takesRoom) replaceBroken(image);
  }
  // Chromium takes a link with an empty address for a visited one.
  for (const link of root.querySelectorAll('a[href=""]')) link.setAttribute("href", link.href);
  for (const svg of root.querySelectorAll("svg")) {
    svg.pauseAnimations?.();
    svg.setCurrentTime?.(0);
  }
  if (root.activeElement) force(root.activeElement, "caret-color", "transparent");
  stopAnimations();
  // For a tall screenshot Chromium's window is 1 px wide for a moment. Media queries then start
  // animations anew.
  matchMedia("(max-width: 2px)").addEventListener("change", stopAnimations);
}
