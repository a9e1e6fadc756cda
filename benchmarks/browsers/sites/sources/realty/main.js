import "./jquery.js";
import "owl.carousel";
import noUiSlider from "nouislider";

window.jQuery(".owl-carousel").owlCarousel({ items: 1, loop: true });
const price = document.getElementById("price");
if (price) noUiSlider.create(price, { start: [30, 70], connect: true, range: { min: 0, max: 100 } });
