import Splide from "@splidejs/splide";

for (const element of document.querySelectorAll(".splide")) {
  new Splide(element, { type: "loop", perPage: 4, gap: 20, breakpoints: { 800: { perPage: 2 } } }).mount();
}
