import EmblaCarousel from "embla-carousel";
import { createIcons, icons } from "lucide";

createIcons({ icons });
for (const element of document.querySelectorAll(".embla")) EmblaCarousel(element, { loop: true });
