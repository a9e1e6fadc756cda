import Masonry from "masonry-layout";

addEventListener("load", () => {
  for (const wall of document.querySelectorAll(".wall")) new Masonry(wall, { percentPosition: true });
});
