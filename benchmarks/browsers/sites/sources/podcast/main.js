import Flickity from "flickity";

for (const element of document.querySelectorAll(".shelf")) {
  new Flickity(element, { cellAlign: "left", contain: true });
}
