import Glide from "@glidejs/glide";
import feather from "feather-icons";

feather.replace();
for (const element of document.querySelectorAll(".glide")) {
  new Glide(element, { type: "carousel", perView: 3, gap: 20, breakpoints: { 700: { perView: 1 } } }).mount();
}
