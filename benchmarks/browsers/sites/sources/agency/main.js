import AOS from "aos";
import Swiper from "swiper/bundle";

addEventListener("load", () => {
  document.querySelector(".preloader").classList.add("done");
  AOS.init({ once: true, duration: 600 });
});
addEventListener("scroll", () => document.querySelector(".navbar").classList.toggle("stuck", scrollY > 60));
new Swiper(".swiper", {
  loop: true,
  slidesPerView: 1.2,
  spaceBetween: 24,
  breakpoints: { 900: { slidesPerView: 3 } },
  pagination: { el: ".swiper-pagination" },
  navigation: { nextEl: ".swiper-button-next", prevEl: ".swiper-button-prev" },
});
