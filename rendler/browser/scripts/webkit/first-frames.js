// WebKit has no switch to stop animated images. On a canvas it draws their first frame.
(() => {
  const replaced = new WeakSet();
  const showFirstFrame = ({ target: image }) => {
    if (!(image instanceof HTMLImageElement)) return;
    if (replaced.delete(image)) image.style.removeProperty("content");
    const { currentSrc, naturalWidth: width, naturalHeight: height } = image;
    if (!/\.(gif|apng)\b|^data:image\/gif/i.test(currentSrc) || width * height < 2) return;
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").drawImage(image, 0, 0, width, height);
    try {
      image.style.setProperty("content", `url("${canvas.toDataURL()}")`);
    } catch {
      return; // It is from another origin.
    }
    replaced.add(image);
    image.getBoundingClientRect(); // What loads during this script is free of the page's CSP.
  };
  document.addEventListener("load", showFirstFrame, true);
})();
