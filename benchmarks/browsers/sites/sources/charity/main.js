import GLightbox from "glightbox";

GLightbox();
const observer = new IntersectionObserver((entries) => {
  for (const entry of entries) if (entry.isIntersecting) entry.target.classList.add("seen");
});
for (const element of document.querySelectorAll(".reveal")) observer.observe(element);
